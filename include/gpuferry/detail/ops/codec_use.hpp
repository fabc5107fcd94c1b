#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>

#include <gpuferry/detail/exec/choose_compression.hpp>
#include <gpuferry/detail/exec/coded_pipeline.hpp>
#include <gpuferry/detail/ops/flow.hpp>
#include <gpuferry/detail/ops/kernel_use.hpp>

// What all the operations that compress acquire and report.
namespace GPUFERRY_NAMESPACE::detail {

/// The options, with what the settings say of kernels.
[[nodiscard]] inline copy_options with_settings(copy_options options,
                                                const process_state& state) noexcept {
  if (options.kernels == kernels::automatic) {
    options.kernels = state.kernel_use;
  }
  return options;
}

/// For a kernel that crosses a link itself.
[[nodiscard]] inline launch_limits limits_over_link(kernel::coding way, double link_rate,
                                                    priority level, const process_state& state) {
  return {within_settings(sms_for_codec(link_rate), state), level, way == kernel::coding::encode};
}

/// For each of the `ends` of a pipeline whose kernels work in one GPU's scratch. They take all the
/// SMs that they may: a program loses less to a short kernel on many than to a long one on few.
[[nodiscard]] inline codec_limits limits_in_scratch(priority level, const process_state& state,
                                                    unsigned ends = 1) noexcept {
  constexpr unsigned fewest_for_two_streams = 8;
  const unsigned allowed = state.max_sms;
  const unsigned own = allowed == 0 ? 0 : std::max(allowed / ends, 1U);
  const bool two = own == 0 || own >= fewest_for_two_streams;
  return {{two ? own / 2 : own, level}, two};
}

/// Scratch that the context reaches: `bytes`, or else enough to be of use, or null.
[[nodiscard]] inline const chunk_run* scratch_for_codec(std::size_t bytes, const cuda_context& gpu,
                                                        workspace& work, bool for_peers = false) {
  const chunk_run* const found = work.scratch(bytes, gpu, for_peers);
  const bool serves = found != nullptr &&
                      found->bytes() >= std::min(bytes, tuning::shortest_useful_scratch) &&
                      (&gpu == &found->context() || is_mapped_in(gpu, found->data()));
  return serves ? found : nullptr;
}

/// Marks a route as compressed. The sentence says how.
[[gnu::cold]] inline void explain_compressed(explanation& result, const char* how, unsigned sms,
                                             const chunk_plan& chunking, bool capturing) {
  result.engine = engine::kernel;
  result.compressed = true;
  result.sms = sms;
  result.blocks_caller =
      result.blocks_caller || (!capturing && 3 * chunking.count() > tuning::stream_queue_depth);
  result.reason += format("%s It uses at most %u SM%s.", how, sms, sms == 1 ? "" : "s");
}

}  // namespace GPUFERRY_NAMESPACE::detail
