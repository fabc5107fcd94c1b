#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>

#include <gpuferry/detail/ops/planned_transfer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

[[gnu::cold]] inline void log_route(std::size_t bytes, const std::string& from,
                                    const std::string& to, const explanation& route) {
  static_cast<void>(std::fprintf(stderr, "gpuferry: %zu bytes from %s to %s by %s. %s\n", bytes,
                                 from.c_str(), to.c_str(), to_string(route.path),
                                 route.reason.c_str()));
}

/// Puts a planned transfer into words.
class explainer {
 public:
  explicit explainer(const planned_transfer& copy) noexcept
      : copy_{copy}, plan_{copy.plan}, inputs_{copy.inputs} {}

  [[gnu::cold, gnu::noinline]] void fill_in(explanation& result) const {
    const bool no_table = lacks_table();
    const bool has_link = inputs_.link != link_status::unknown;
    result.path = plan_.path;
    result.engine = plan_.engine();
    result.via = copy_.stripes ? copy_.stripes->helpers() : std::vector<int>{};
    result.sms = plan_.uses_kernel ? sms_used() : 0;
    result.blocks_caller =
        (plan_.blocks_caller && !inputs_.stream_is_idle) ||
        (!inputs_.capturing && queue_entries(no_table) > tuning::stream_queue_depth);
    result.reason =
        format("%s%s%s.%s%s%s%s%s", plan_.reason, has_link ? ": " : "",
               has_link ? state_of_link() : "", plan_.remark,
               no_table || plan_.staging_is_short
                   ? " Pinned staging memory is short (see GPUFERRY_PINNED_BUDGET), so the "
                     "steps are smaller than is best."
                   : "",
               lacks_registration()
                   ? " This platform cannot register host memory, so host_registration has no "
                     "effect, and pinned memory comes from cudaHostAlloc."
                   : "",
               lacks_value_waits()
                   ? " This platform has no stream value waits, so host functions keep the stream "
                     "and the workers in step, which is slower."
                   : "",
               stands_in_for_pool(copy_.dst) || stands_in_for_pool(copy_.src)
                   ? " This GPU has no memory pools, so its pool buffers come from cudaMalloc."
                   : "");
    if (result.sms != 0) {
      result.reason += format(" It uses at most %u SM%s.", result.sms, result.sms == 1 ? "" : "s");
    }
    result.reason +=
        inputs_.stream_is_idle ? " The stream is idle, so the snapshot is an ordinary upload." : "";
    result.reason += remark_on_timing();
    result.reason += remark_on_priority();
    if (inputs_.options.compression != compression::none) {
      result.reason += copy_.why_not_compressed;
    }
  }

  [[gnu::cold, gnu::noinline]] void log() const {
    explanation result;
    fill_in(result);
    log_route(copy_.src.bytes, location_of(copy_.src), location_of(copy_.dst), result);
  }

 private:
  static constexpr std::size_t few_tiles = kernel::inline_arguments::capacity;

  [[nodiscard]] std::size_t tiles() const noexcept {
    return plan_.uses_kernel && copy_.layout ? copy_.layout->tiles_to_write() : 0;
  }

  [[nodiscard]] bool lacks_table() const {
    return tiles() > few_tiles &&
           !host_written{copy_.state.staging, table_bytes_for(tiles(), copy_.limits),
                         copy_.working_context(), fill_kind::table};
  }

  [[nodiscard]] std::size_t queue_entries(bool no_table) const noexcept {
    const std::size_t bytes = copy_.src.bytes;
    std::size_t entries =
        3 * (plan_.chunking.count() + (copy_.stripes ? copy_.stripes->rounds() : 0)) +
        (no_table ? tiles() / few_tiles : 0) +
        (plan_.executor == executor::repack ? plan_.reordered_copies : 0);
    if (const std::size_t chunk = copy_.background_chunk();
        chunk != 0 && (!plan_.uses_kernel || plan_.uses_scratch)) {
      entries += 2 * (bytes / chunk);
    }
    if (const layout_stats* stats = inputs_.scattered;
        stats != nullptr && !plan_.uses_kernel &&
        gpu_sees_pieces(plan_, copy_.dst, copy_.src, *stats)) {
      const bool batched = inputs_.has_batch_call && copy_.batches != batching::off &&
                           bytes / stats->pieces >= tuning::kernel_against_batch_call.piece_bytes;
      const std::size_t copies =
          plan_.reordered_copies != 0 ? plan_.reordered_copies : stats->driver_copies;
      entries += copies / (batched ? tuning::batched_pieces_per_queue_entry : 1);
    }
    return entries;
  }

  [[nodiscard]] std::string remark_on_timing() const {
    const link_rates timed = copy_.crosses_gpus()
                                 ? copy_.state.peers.timer.known(copy_.src.device, copy_.dst.device)
                                 : link_rates{};
    if (timed.direct == 0) {
      return {};
    }
    const char* why_kept = "";
    if (plan_.path == path::peer && timed.direct < timed.through_host) {
      why_kept = inputs_.host_sharers > 1 && !inputs_.link_is_slow
                     ? " The link is kept, since GPUs share their links to the host."
                     : " The link has the lower latency.";
    }
    return format(" The link was timed at %.1f GB/s, and the way through the host at %.1f GB/s.%s",
                  timed.direct / 1e9, timed.through_host / 1e9, why_kept);
  }

  [[nodiscard]] const char* state_of_link() const noexcept {
    const bool avoided = plan_.path == path::host_staged || plan_.path == path::relay;
    return avoided && (inputs_.link_is_slow || inputs_.relay_is_quicker)
               ? "the direct link is slower for a copy of this size"
               : to_string(inputs_.link);
  }

  [[nodiscard]] unsigned sms_used() const {
    const launch_grid grid = launch_grid::of(copy_.load().threads, copy_.limits.max_sms);
    const unsigned at_once = copy_.stripes ? copy_.stripes->kernels_on_one_gpu() : 1;
    return std::min(at_once * grid.blocks, copy_.working_context().sm_count);
  }

  [[nodiscard]] const char* remark_on_priority() const {
    const priority level = inputs_.options.priority;
    if (level == priority::normal || (plan_.uses_kernel && !plan_.uses_scratch) ||
        (copy_.dst.on_host() && copy_.src.on_host())) {
      return "";
    }
    if (level == priority::urgent) {
      return " Though urgent, it may queue behind other streams' copies.";
    }
    if (copy_.background_chunk() == 0) {
      return " The driver stages it in small chunks, whatever its priority.";
    }
    probe_value_waits(copy_.working_context());
    if (copy_.working_context().lacks_value_waits) {
      return " This platform has no stream memory operations, so a background copy holds the copy "
             "engine as any other does.";
    }
    return copy_.src.bytes > copy_.background_chunk()
               ? " It lets other streams' copies through between its chunks."
               : "";
  }

  [[nodiscard]] bool lacks_registration() const {
    if (plan_.needs_staging() || (copy_.dst.on_host() != copy_.src.on_host() &&
                                  (copy_.dst.is_pageable() || copy_.src.is_pageable()))) {
      const int device = copy_.working_context().device;
      return context_table::is_in_use(device) &&
             copy_.state.contexts.primary(device).lacks_registration;
    }
    return false;
  }

  [[nodiscard]] bool lacks_value_waits() const {
    if (!plan_.needs_workers()) {
      return false;
    }
    probe_value_waits(copy_.working_context());
    return copy_.working_context().lacks_value_waits;
  }

  [[nodiscard]] static bool stands_in_for_pool(const operand& side) noexcept {
    return side.owner != nullptr && side.owner->stands_in_for_pool();
  }

  const planned_transfer& copy_;
  const copy_plan& plan_;
  const plan_inputs& inputs_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
