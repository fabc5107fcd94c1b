#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/arguments/scatter.hpp>
#include <gpuferry/detail/host/chunking.hpp>
#include <gpuferry/detail/message.hpp>
#include <gpuferry/detail/planning/link_verdict.hpp>
#include <gpuferry/detail/planning/measurements.hpp>
#include <gpuferry/detail/tuning.hpp>
#include <gpuferry/options.hpp>

namespace gpuferry::detail {

/// All that the choice of a path depends on, beside the operands.
struct plan_inputs {
  copy_options options;
  bool capturing = false;
  link_status link = link_status::unknown;  ///< Between two GPUs.
  bool async_copy_pending = false;          ///< On the pageable operand's memory.
  bool gpu_reaches_pageable = false;
  bool can_stage = true;  ///< A ring, and workers if needed, can be had.
  const layout_stats* scattered = nullptr;
  const char* kernel_obstacle = nullptr;    ///< Why no kernel can run, as a sentence.
  const char* striping_obstacle = nullptr;  ///< Why helpers cannot be used, as a clause.
  bool driver_may_stage = false;            ///< No link can be in its way, and the memory is plain.
  measurements::times measured{};           ///< By calibration, for this pair and size.
};

enum class executor {
  driver,           ///< One copy call, with its addresses resolved by the driver.
  peer_call,        ///< cuMemcpyPeerAsync.
  staged_pageable,  ///< Workers and the copy engine share a ring.
  staged_peer,      ///< Two copy engines share a ring.
  striped,          ///< Over relays, or over several routes at once.
  bounce,           ///< GPU to GPU through pageable memory, on the calling thread.
  host_now,         ///< Host to host, once the stream has drained.
  host_later,       ///< Host to host by the workers, in stream order.
};

struct plan {
  gpuferry::path path;
  detail::executor executor;
  const char* reason;
  bool blocks_caller = false;
  bool drain_first = false;   ///< The driver may read pageable memory ahead of the stream.
  bool drain_after = false;   ///< The memory is the caller's again only once the stream is empty.
  chunk_plan chunking{0, 1};  ///< For the executors that need a ring.
  bool uses_kernel = false;
  const char* remark = "";

  [[nodiscard]] bool needs_ring() const noexcept { return chunking.total != 0; }
  [[nodiscard]] bool needs_workers() const noexcept {
    return executor == executor::staged_pageable || executor == executor::host_later;
  }

  [[nodiscard]] gpuferry::engine engine() const noexcept {
    if (needs_workers() || executor == executor::host_now) {
      return gpuferry::engine::workers;
    }
    return uses_kernel ? gpuferry::engine::kernel : gpuferry::engine::copy_engine;
  }
};

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_unavailable_path(path forced,
                                                                          const char* why) {
  throw_invalid_argument("path::%s cannot be taken: %s", to_string(forced), why);
}

[[nodiscard]] inline chunk_plan chunking_for(std::size_t bytes,
                                             const tuning::pipeline& tuned) noexcept {
  const std::size_t chunk =
      std::clamp(std::bit_floor(bytes / tuned.chunks), tuned.smallest_chunk, tuned.largest_chunk);
  return {bytes, chunk, std::min(tuned.ring / chunk, tuned.max_slots)};
}

}  // namespace gpuferry::detail
