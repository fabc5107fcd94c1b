#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/plan/choose_path.hpp>
#include <gpuferry/detail/plan/driver_order.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The link that a GPU's part of a transfer crosses.
enum class copy_direction { up, down, on_gpu };

[[nodiscard]] inline bool is_past(const tuning::crossover& tuned, const layout_stats& stats,
                                  std::size_t bytes) noexcept {
  return stats.driver_copies >= tuned.fewest_pieces &&
         bytes / stats.driver_copies <
             (stats.word >= 4 ? tuned.piece_bytes : tuned.odd_piece_bytes);
}

[[nodiscard]] inline bool kernel_beats_copies(const layout_stats& stats, std::size_t bytes,
                                              copy_direction direction,
                                              bool has_batch_call) noexcept {
  const tuning::crossover& over_link = has_batch_call && !stats.rows
                                           ? tuning::kernel_against_batch_call
                                           : tuning::kernel_over_host_link;
  return is_past(direction == copy_direction::on_gpu ? tuning::kernel_on_gpu : over_link, stats,
                 bytes);
}

[[nodiscard]] inline bool kernel_beats_2d_copies(const layout_stats& stats, std::size_t bytes,
                                                 copy_direction direction,
                                                 bool host_is_contiguous) noexcept {
  if (direction == copy_direction::on_gpu) {
    return true;
  }
  const std::size_t row = bytes / stats.pieces;
  const bool narrow = row / stats.word <= tuning::kernel_row_words;
  return narrow && stats.pieces >= tuning::kernel_rows_from &&
         (host_is_contiguous
              ? row <= tuning::kernel_row_bytes
              : direction == copy_direction::up && row <= tuning::kernel_strided_host_row_bytes);
}

[[nodiscard]] inline bool kernel_is_quicker(const layout_stats& stats, std::size_t bytes,
                                            copy_direction direction, bool has_batch_call,
                                            bool host_is_contiguous) noexcept {
  return stats.permuted || kernel_beats_copies(stats, bytes, direction, has_batch_call) ||
         (stats.rows && kernel_beats_2d_copies(stats, bytes, direction, host_is_contiguous));
}

/// Whether a kernel would beat the copy engine at the GPU's part of this plan.
[[nodiscard]] inline bool kernel_is_quicker(const copy_plan& chosen, const operand& dst,
                                            const operand& src,
                                            const plan_inputs& inputs) noexcept {
  const layout_stats& stats = *inputs.scattered;
  copy_direction direction = dst.on_host() ? copy_direction::down : copy_direction::on_gpu;
  if (src.on_host() || (chosen.executor == executor::gpu_pipeline && !chosen.needs_schedule())) {
    direction = copy_direction::up;
  }
  const bool host_is_contiguous =
      chosen.needs_staging() ||
      (direction == copy_direction::up ? stats.src_contiguous : stats.dst_contiguous);
  return kernel_is_quicker(stats, src.bytes, direction,
                           inputs.has_batch_call && !chosen.needs_schedule(), host_is_contiguous);
}

/// Whether a kernel could do the GPU's part of the plan.
[[nodiscard]] inline bool suits_kernel(const copy_plan& chosen, const operand& dst,
                                       const operand& src) noexcept {
  switch (chosen.executor) {
    case executor::driver_copy:
    case executor::peer_copy:
      return !dst.is_pageable() && !src.is_pageable() && !(dst.on_host() && src.on_host());
    case executor::worker_pipeline:
    case executor::snapshot:
    case executor::captured_staging:
    case executor::gpu_pipeline:
      return true;
    default:
      return false;
  }
}

/// Whether the GPU has pieces to move, rather than whole chunks or nothing.
[[nodiscard]] inline bool gpu_sees_pieces(const copy_plan& chosen, const operand& dst,
                                          const operand& src, const layout_stats& stats) noexcept {
  return suits_kernel(chosen, dst, src) &&
         (!chosen.stages_host_side() ||
          !(src.on_host() ? stats.dst_contiguous : stats.src_contiguous));
}

/// Why the plan can have no kernel, as a sentence; or null.
[[nodiscard]] inline const char* obstacle_to_kernel(const plan_inputs& inputs) noexcept {
  if (inputs.options.kernels != kernels::never) {
    return inputs.kernel_obstacle;
  }
  return inputs.kernels_by_settings ? kernel_obstacle::settings : kernel_obstacle::options;
}

/// Whether the copy engine moves one side of some boxes at nearly the link's rate.
[[nodiscard]] inline bool suits_engine(const layout_stats& stats, bool dst,
                                       std::size_t bytes) noexcept {
  return stats.run_of(dst, bytes) >= tuning::scratch_host_run &&
         (dst ? stats.dst_plane : stats.src_plane) >= tuning::scratch_host_plane;
}

/// Whether the host's end of the link is one range: the operand, or staging.
[[nodiscard]] inline bool host_is_one_range(const copy_plan& chosen, const operand& dst,
                                            const layout_stats& stats) noexcept {
  return chosen.needs_staging() || (dst.on_host() ? stats.dst_contiguous : stats.src_contiguous);
}

/// Whether the copy engine should cross the host's link in the host's order, and leave the kernel
/// to reorder the data on the GPU.
[[nodiscard]] inline bool scratch_is_quicker(const copy_plan& chosen, const operand& dst,
                                             const operand& src,
                                             const layout_stats& stats) noexcept {
  if (stats.src_run == 0 || chosen.needs_schedule() || dst.on_host() == src.on_host() ||
      dst.on_device() == src.on_device()) {
    return false;
  }
  const bool long_runs = suits_engine(stats, dst.on_host(), src.bytes) &&
                         (stats.permuted || src.bytes / stats.pieces < tuning::narrow_scratch_row);
  return (host_is_one_range(chosen, dst, stats) || long_runs) &&
         src.bytes >= (stats.permuted ? tuning::permuted_scratch_from
                                      : tuning::scratch_words_from * stats.word);
}

/// For a plan that suits scratch: whether that also beats the copy engine's own 2D copies.
[[nodiscard]] inline bool scratch_beats_engine(const copy_plan& chosen, const operand& dst,
                                               const operand& src,
                                               const plan_inputs& inputs) noexcept {
  const layout_stats& stats = *inputs.scattered;
  return inputs.can_have_scratch && obstacle_to_kernel(inputs) == nullptr &&
         host_is_one_range(chosen, dst, stats) &&
         (is_past(tuning::kernel_with_scratch, stats, src.bytes) ||
          src.bytes / stats.pieces < tuning::scratch_gpu_row);
}

/// Gives the plan of an urgent copy a kernel, if it can have one.
[[gnu::cold, gnu::noinline]] inline void plan_urgent(copy_plan& chosen, const operand& dst,
                                                     const operand& src,
                                                     const plan_inputs& inputs) noexcept {
  const char* const obstacle = obstacle_to_kernel(inputs);
  chosen.uses_kernel = obstacle == nullptr && suits_kernel(chosen, dst, src);
  if (chosen.uses_kernel) {
    chosen.remark = chosen.stages_host_side() ? remark::urgent_gpu_side : remark::urgent;
  } else if (obstacle != nullptr) {
    chosen.remark = obstacle;
  }
}

/// How many SMs keep a link busy. Threads with less in flight, as for narrow rows, take more.
[[nodiscard]] inline unsigned sms_for_link(double link_rate, std::size_t bytes_in_flight) noexcept {
  const std::size_t slowdown =
      tuning::full_flight / std::clamp(bytes_in_flight, tuning::least_flight, tuning::full_flight);
  return static_cast<unsigned>(ceil_div(static_cast<std::size_t>(link_rate) * slowdown,
                                        static_cast<std::size_t>(tuning::rate_per_sm)));
}

/// Whether the CPU is quicker than the GPU at the pinned side of the plan.
[[nodiscard]] inline bool packing_is_quicker(const copy_plan& chosen, const operand& dst,
                                             const operand& src,
                                             const plan_inputs& inputs) noexcept {
  const layout_stats& stats = *inputs.scattered;
  const std::size_t run = stats.run_of(true, src.bytes);
  const bool short_writes = stats.rows && dst.kind == memory_kind::pinned && src.on_device() &&
                            run < tuning::unpacked_pinned_run &&
                            src.bytes / run >= tuning::unpacked_pinned_runs_from &&
                            inputs.options.kernels != kernels::prefer;
  return (short_writes || stats.only_for_cpu) && !dst.is_pageable() && !src.is_pageable() &&
         !chosen.uses_kernel && inputs.options.path == path::automatic && inputs.can_stage &&
         !inputs.capturing;
}

/// The same for a copy that would like a kernel and can have none.
[[nodiscard]] inline bool packing_replaces_kernel(const operand& dst, const operand& src,
                                                  const plan_inputs& inputs) noexcept {
  const layout_stats& stats = *inputs.scattered;
  return ((src.on_host() && stats.dst_contiguous) || (dst.on_host() && stats.src_contiguous)) &&
         inputs.can_stage && inputs.options.path == path::automatic &&
         (inputs.capturing ? calls_dominate(src, inputs)
                           : stats.driver_copies >= tuning::pinned_packed_from);
}

/// Has the CPU pack or unpack pinned memory.
[[nodiscard]] inline copy_plan plan_packing(const operand& dst, const operand& src,
                                            const plan_inputs& inputs) noexcept {
  if (inputs.capturing) {
    return plan_captured_staging(src, inputs, reason::captured_packing);
  }
  copy_plan packed = plan_workers(src, inputs, dst.temporary || src.temporary);
  packed.drain_after = dst.temporary && !dst.on_host();
  return packed;
}

/// Plans a transfer that is not contiguous: its path as for any other, then what moves the pieces.
/// The operands' `bytes` are those of all the pieces together.
[[nodiscard, gnu::noinline]] inline copy_plan make_scattered_plan(const operand& dst,
                                                                  const operand& src,
                                                                  const plan_inputs& inputs) {
  const layout_stats& stats = *inputs.scattered;
  copy_plan chosen = make_plan(dst, src, inputs);
  if (inputs.options.priority == priority::urgent) {
    plan_urgent(chosen, dst, src, inputs);
  }
  if (packing_is_quicker(chosen, dst, src, inputs)) {
    chosen = plan_packing(dst, src, inputs);
    chosen.reason = reason::short_pinned_runs;
  }
  if (chosen.uses_kernel || stats.only_for_cpu || !gpu_sees_pieces(chosen, dst, src, stats)) {
    return chosen;
  }
  const bool staged = chosen.needs_staging();
  const bool wants_scratch = scratch_is_quicker(chosen, dst, src, stats);
  const bool saves_copies = wants_scratch && scratch_beats_engine(chosen, dst, src, inputs);
  if (inputs.options.kernels != kernels::prefer && !saves_copies &&
      !kernel_is_quicker(chosen, dst, src, inputs)) {
    if (inputs.options.priority != priority::urgent) {
      chosen.remark = stats.rows ? remark::rows_by_engine : remark::pieces_by_engine;
    }
    return chosen;
  }
  const char* const obstacle = obstacle_to_kernel(inputs);
  if (obstacle == nullptr) {
    chosen.uses_kernel = true;
    chosen.remark = stats.permuted ? remark::permutes : remark::pieces_by_kernel;
    if (wants_scratch) {
      chosen.uses_scratch = inputs.can_have_scratch;
      chosen.remark = chosen.uses_scratch ? remark::scratch : remark::no_scratch;
    }
    return chosen;
  }
  if (!staged && packing_replaces_kernel(dst, src, inputs)) {
    chosen = plan_packing(dst, src, inputs);
  }
  chosen.remark = obstacle;
  return chosen;
}

/// Whether the plan leaves the driver so many rows of boxes that another way may be quicker.
[[nodiscard]] inline bool floods_driver(const copy_plan& chosen, const operand& dst,
                                        const operand& src, const plan_inputs& inputs) noexcept {
  const layout_stats& stats = *inputs.scattered;
  return stats.rows && !chosen.uses_kernel && !(dst.on_host() && src.on_host()) &&
         (!chosen.stages_host_side() || gpu_sees_pieces(chosen, dst, src, stats)) &&
         calls_dominate(src, inputs);
}

/// For such a plan: the way that takes few copies, with the boxes in the driver's order.
[[nodiscard, gnu::cold, gnu::noinline]] inline copy_plan plan_few_copies(
    const copy_plan& flooding, const driver_copies& copies, const operand& dst, const operand& src,
    const plan_inputs& inputs) noexcept {
  copy_plan chosen = flooding;
  const bool may_stage = inputs.can_stage && (inputs.options.path == path::automatic ||
                                              inputs.options.path == path::host_staged);
  if (may_stage && !chosen.needs_staging() && dst.on_host() != src.on_host() &&
      !dst.is_pageable() && !src.is_pageable() && copies.packed < copies.direct) {
    chosen = plan_packing(dst, src, inputs);
  }
  chosen.reordered_copies = chosen.stages_host_side() ? copies.packed : copies.direct;
  if (may_stage && !src.on_host() && copies.repacked < chosen.reordered_copies / 2 &&
      calls_dominate(chosen.reordered_copies, *inputs.scattered, src.bytes)) {
    chosen = {path::host_staged, executor::repack, reason::repacked};
    // Nothing keeps track of a host function that has yet to write pageable memory.
    chosen.blocks_caller = chosen.drain_after =
        !inputs.capturing && (dst.is_pageable() || dst.temporary || src.temporary);
    chosen.chunking = {2 * src.bytes, std::min(src.bytes, tuning::staged_piece), 2};
    chosen.reordered_copies = copies.repacked;
  }
  chosen.remark = flooding.remark;
  return chosen;
}

}  // namespace GPUFERRY_NAMESPACE::detail
