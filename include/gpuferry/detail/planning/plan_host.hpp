#pragma once

#include <cstddef>

#include <gpuferry/detail/planning/plan.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline bool returns_early(const operand& dst, const operand& src,
                                        const situation& now) noexcept {
  return now.options.pageable == pageable::async && !dst.temporary && !src.temporary;
}

[[nodiscard, gnu::noinline]] inline plan plan_on_host(const operand& dst, const operand& src,
                                                      const situation& now) {
  if (now.options.path != path::automatic && now.options.path != path::local) {
    refuse_path(now.options.path, "both operands are host memory");
  }
  if (now.capturing) {
    return {path::local, executor::driver, "A graph copies from host to host through the driver"};
  }
  if (returns_early(dst, src, now) && now.can_stage) {
    plan later{path::local, executor::host_later,
               "Worker threads copy from host to host when the stream gets there"};
    later.shape = chunking::whole(1);  // Only the ring's counters are used.
    return later;
  }
  return {path::local, executor::host_now, "The CPU copies from host to host", true};
}

[[nodiscard]] inline plan plan_workers(const operand& src, bool blocks_caller) noexcept {
  plan staged{path::host_staged, executor::staged_pageable,
              "Worker threads move the host's side through a pinned ring", blocks_caller};
  staged.shape = shape_for(src.bytes, src.on_host() ? tuning::upload : tuning::download);
  return staged;
}

/// Whether pageable pieces are small enough for the driver's batch call to upload them quickly.
[[nodiscard]] inline bool is_small_upload(std::size_t bytes, const scatter& shape) noexcept {
  return !shape.rows && bytes / shape.pieces <= tuning::small_upload_piece;
}

/// Whether the workers beat the driver's own staging of pageable memory.
[[nodiscard]] inline bool workers_are_quicker(const operand& src, const scatter* shape) noexcept {
  const bool up = src.on_host();
  if (src.bytes >= (up ? tuning::staged_upload_from : tuning::staged_download_from)) {
    return true;
  }
  if (shape == nullptr) {
    return false;
  }
  const std::size_t most_uploads = is_small_upload(src.bytes, *shape)
                                       ? tuning::packed_small_uploads_from
                                       : tuning::packed_upload_from;
  const bool whole_lines = up && shape->word == 16 && src.bytes / shape->pieces >= 64;
  return shape->driver_copies >= (up ? most_uploads : tuning::packed_download_from) ||
         shape->pieces >=
             (whole_lines ? tuning::packed_whole_lines_from : tuning::packed_rows_from) ||
         (shape->pieces >= tuning::packed_upload_from && src.bytes >= tuning::packed_bytes_from);
}

[[nodiscard]] inline plan plan_pageable(const operand& dst, const operand& src,
                                        const situation& now) {
  const path forced = now.options.path;
  const bool upload = src.on_host();
  const bool partly_pinned = (upload ? src : dst).kind == memory_kind::partly_pinned;
  const bool early = returns_early(dst, src, now);
  const bool needs_stream_order = early || now.async_copy_pending || partly_pinned;
  const bool large = workers_are_quicker(src, now.scattered);

  if (now.capturing) {
    if (forced == path::host_staged) {
      refuse_path(forced, "a graph cannot replay the worker threads; use pinned memory");
    }
    return {path::uva, executor::driver, "A graph reaches pageable memory through the driver"};
  }
  const bool wants_staging =
      forced == path::host_staged || (forced == path::automatic && (large || needs_stream_order));
  if (wants_staging && now.can_stage) {
    return plan_workers(src, !early);
  }
  if (forced == path::host_staged) {
    refuse_path(forced, "no pinned staging memory or worker thread is available");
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
      partly_pinned || now.gpu_reaches_pageable || !(upload ? dst : src).on_device();
  return {path::uva, executor::driver, reason, true, needs_stream_order, may_outlast_call};
}

}  // namespace gpuferry::detail
