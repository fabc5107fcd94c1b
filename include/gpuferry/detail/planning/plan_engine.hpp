#pragma once

#include <cstddef>

#include <gpuferry/detail/planning/make_plan.hpp>

namespace gpuferry::detail {

/// The link that a GPU's part of a transfer crosses.
enum class leg { up, down, on_gpu };

[[nodiscard]] inline bool kernel_beats_copies(const scatter& shape, std::size_t bytes,
                                              leg way) noexcept {
  const tuning::crossover& over_link = way == leg::up ? tuning::kernel_up : tuning::kernel_down;
  const tuning::crossover& tuned = way == leg::on_gpu ? tuning::kernel_on_gpu : over_link;
  return shape.driver_copies >= tuned.fewest_pieces &&
         bytes / shape.driver_copies <
             (shape.word >= 4 ? tuned.piece_bytes : tuned.odd_piece_bytes);
}

[[nodiscard]] inline bool kernel_beats_2d_copies(const scatter& shape, std::size_t bytes, leg way,
                                                 bool host_is_contiguous) noexcept {
  const std::size_t row = bytes / shape.pieces;
  const bool narrow = row / shape.word <= tuning::kernel_row_words;
  if (way == leg::on_gpu) {
    return narrow || shape.word >= 8 || bytes / shape.word <= tuning::kernel_narrow_words_on_gpu;
  }
  return narrow && shape.pieces >= tuning::kernel_rows_from &&
         (host_is_contiguous ? row <= tuning::kernel_row_bytes
                             : way == leg::up && row <= tuning::kernel_strided_host_row_bytes);
}

/// Whether a kernel would beat the copy engine at the GPU's part of this plan.
[[nodiscard]] inline bool kernel_is_quicker(const plan& chosen, const operand& dst,
                                            const operand& src, const scatter& shape) noexcept {
  leg way = dst.on_host() ? leg::down : leg::on_gpu;
  if (src.on_host() || chosen.executor == executor::staged_peer) {
    way = leg::up;
  }
  const bool host_is_contiguous =
      chosen.needs_ring() || (way == leg::up ? shape.src_contiguous : shape.dst_contiguous);
  return kernel_beats_copies(shape, src.bytes, way) ||
         (shape.rows && kernel_beats_2d_copies(shape, src.bytes, way, host_is_contiguous));
}

/// Whether the GPU has pieces to move, rather than whole chunks or nothing.
[[nodiscard]] inline bool gpu_sees_pieces(const plan& chosen, const operand& dst,
                                          const operand& src, const scatter& shape) noexcept {
  switch (chosen.executor) {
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
  plan chosen = make_plan(dst, src, now);
  if (!gpu_sees_pieces(chosen, dst, src, shape)) {
    return chosen;
  }
  const bool staged = chosen.needs_ring();
  if (now.options.kernels != kernels::prefer && !kernel_is_quicker(chosen, dst, src, shape)) {
    chosen.remark = " The copy engine is quickest for so few or so large pieces.";
    return chosen;
  }
  const char* obstacle = now.options.kernels == kernels::never
                             ? " Kernels are ruled out by the options."
                             : now.kernel_obstacle;
  if (obstacle == nullptr) {
    chosen.uses_kernel = true;
    chosen.remark = " A kernel moves the GPU's pieces.";
    return chosen;
  }
  const bool packing_helps =
      (src.on_host() && shape.dst_contiguous) || (dst.on_host() && shape.src_contiguous);
  if (!staged && packing_helps && now.can_stage && !now.capturing &&
      now.options.path == path::automatic && shape.driver_copies >= tuning::pinned_packed_from) {
    chosen = plan_workers(src, dst.temporary || src.temporary);
    chosen.drain_after = dst.temporary && !dst.on_host();
  }
  chosen.remark = obstacle;
  return chosen;
}

}  // namespace gpuferry::detail
