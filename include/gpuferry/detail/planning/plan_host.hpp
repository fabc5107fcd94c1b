#pragma once

#include <cstddef>

#include <gpuferry/detail/planning/plan.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline bool returns_early(const operand& dst, const operand& src,
                                        const plan_inputs& inputs) noexcept {
  return inputs.options.pageable == pageable::async && !dst.temporary && !src.temporary;
}

[[nodiscard, gnu::noinline]] inline plan plan_on_host(const operand& dst, const operand& src,
                                                      const plan_inputs& inputs) {
  if (inputs.options.path != path::automatic && inputs.options.path != path::local) {
    throw_unavailable_path(inputs.options.path, "both operands are host memory");
  }
  if (inputs.capturing) {
    return {path::local, executor::driver, "A graph copies from host to host through the driver"};
  }
  if (returns_early(dst, src, inputs) && inputs.can_stage) {
    plan later{path::local, executor::host_later,
               "Worker threads copy from host to host when the stream gets there"};
    later.chunking = chunk_plan::whole(1);  // Only the ring's counters are used.
    return later;
  }
  return {path::local, executor::host_now, "The CPU copies from host to host", true};
}

[[nodiscard]] inline plan plan_workers(const operand& src, bool blocks_caller) noexcept {
  plan staged{path::host_staged, executor::staged_pageable,
              "Worker threads move the host's side through a pinned ring", blocks_caller};
  staged.chunking = chunking_for(src.bytes, src.on_host() ? tuning::upload : tuning::download);
  return staged;
}

/// Whether pageable pieces are small enough for the driver's batch call to upload them quickly.
[[nodiscard]] inline bool is_small_upload(std::size_t bytes, const layout_stats& stats) noexcept {
  return !stats.rows && bytes / stats.pieces <= tuning::small_upload_piece;
}

/// Whether the workers beat the driver's own staging of pageable memory.
[[nodiscard]] inline bool workers_are_quicker(const operand& src,
                                              const layout_stats* stats) noexcept {
  const bool up = src.on_host();
  if (src.bytes >= (up ? tuning::staged_upload_from : tuning::staged_download_from)) {
    return true;
  }
  if (stats == nullptr) {
    return false;
  }
  const std::size_t max_uploads = is_small_upload(src.bytes, *stats)
                                      ? tuning::packed_small_uploads_from
                                      : tuning::packed_upload_from;
  const bool whole_lines = up && stats->word == 16 && src.bytes / stats->pieces >= 64;
  return stats->driver_copies >= (up ? max_uploads : tuning::packed_download_from) ||
         stats->pieces >=
             (whole_lines ? tuning::packed_whole_lines_from : tuning::packed_rows_from) ||
         (stats->pieces >= tuning::packed_upload_from && src.bytes >= tuning::packed_bytes_from);
}

[[nodiscard]] inline plan plan_pageable(const operand& dst, const operand& src,
                                        const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool upload = src.on_host();
  const bool partly_pinned = (upload ? src : dst).kind == memory_kind::partly_pinned;
  const bool early = returns_early(dst, src, inputs);
  const bool needs_stream_order = early || inputs.async_copy_pending || partly_pinned;
  const bool large = workers_are_quicker(src, inputs.scattered);

  if (inputs.capturing) {
    if (forced == path::host_staged) {
      throw_unavailable_path(forced, "a graph cannot replay the worker threads; use pinned memory");
    }
    return {path::uva, executor::driver, "A graph reaches pageable memory through the driver"};
  }
  const bool wants_staging =
      forced == path::host_staged || (forced == path::automatic && (large || needs_stream_order));
  if (wants_staging && inputs.can_stage) {
    return plan_workers(src, !early);
  }
  if (forced == path::host_staged) {
    throw_unavailable_path(forced, "no pinned staging memory or worker thread is available");
  }
  const char* reason = "A small pageable copy is quickest through the driver's own staging";
  if (wants_staging) {
    reason =
        "No pinned staging memory or worker thread is available (see GPUFERRY_PINNED_BUDGET), so "
        "the driver stages the pageable memory slowly";
  } else if (forced == path::uva) {
    reason = "The path was forced, so the driver stages the pageable memory";
  }
  // A driver that has to stage pageable memory is done with it on return; a sync would cost 15%.
  const bool may_outlast_call =
      partly_pinned || inputs.gpu_reaches_pageable || !(upload ? dst : src).on_device();
  return {path::uva, executor::driver, reason, true, needs_stream_order, may_outlast_call};
}

}  // namespace gpuferry::detail
