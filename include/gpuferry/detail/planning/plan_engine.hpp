#pragma once

#include <cstddef>

#include <gpuferry/detail/planning/plan.hpp>

namespace gpuferry::detail {

/// Whether a kernel would beat the copy engine at moving `bytes` scattered so.
[[nodiscard]] inline bool kernel_is_quicker(const scatter& shape, std::size_t bytes,
                                            const tuning::crossover& tuned) noexcept {
  const std::size_t average = bytes / shape.pieces;
  const bool many_small_copies =
      shape.driver_copies >= tuned.fewest_pieces &&
      bytes / shape.driver_copies < tuned.piece_bytes &&
      (shape.word >= 4 || bytes / shape.driver_copies < tuned.odd_piece_bytes);
  return many_small_copies || (shape.rows && shape.pieces >= tuned.fewest_rows &&
                               average / shape.word < tuned.row_words);
}

/// Whether the GPU has pieces to move, rather than whole chunks or nothing.
[[nodiscard]] inline bool gpu_sees_pieces(const plan& way, const operand& dst, const operand& src,
                                          const scatter& shape) noexcept {
  switch (way.executor) {
    case executor::driver:
    case executor::peer_call:
      return !dst.is_pageable() && !src.is_pageable() && !(dst.on_host() && src.on_host());
    case executor::staged_pageable:
      return !(src.on_host() ? shape.dst_contiguous : shape.src_contiguous);
    case executor::staged_peer:
      return true;
    default:
      return false;
  }
}

/// Plans a transfer that is not contiguous: its path as for any other, then what moves the pieces.
/// The operands' `bytes` are those of all the pieces together.
[[nodiscard, gnu::noinline]] inline plan make_scattered_plan(const operand& dst, const operand& src,
                                                             const situation& now) {
  const scatter& shape = *now.scattered;
  plan way = make_plan(dst, src, now);
  if (!gpu_sees_pieces(way, dst, src, shape)) {
    return way;
  }
  const bool staged = way.needs_ring();
  const tuning::crossover& tuned = src.on_host() || way.executor == executor::staged_peer
                                       ? tuning::kernel_up
                                   : dst.on_host() ? tuning::kernel_down
                                                   : tuning::kernel_on_gpu;
  if (now.options.kernels != kernels::prefer && !kernel_is_quicker(shape, src.bytes, tuned)) {
    way.engine_reason = " The copy engine is quickest for so few or so large pieces.";
    return way;
  }
  const char* obstacle = now.options.kernels == kernels::never
                             ? " Kernels are ruled out by the options."
                             : now.kernel_obstacle;
  if (obstacle == nullptr) {
    way.uses_kernel = true;
    way.engine_reason = " A kernel moves the GPU's pieces.";
    return way;
  }
  const bool packing_helps =
      (src.on_host() && shape.dst_contiguous) || (dst.on_host() && shape.src_contiguous);
  if (!staged && packing_helps && now.can_stage && !now.capturing &&
      now.options.path == path::automatic && shape.driver_copies >= tuning::pinned_packed_from) {
    way = plan_workers(src, dst.temporary || src.temporary);
  }
  way.engine_reason = obstacle;
  return way;
}

}  // namespace gpuferry::detail
