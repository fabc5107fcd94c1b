#pragma once

#include <cstddef>

#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/exec/host_copy.hpp>
#include <gpuferry/detail/exec/stream_fork.hpp>
#include <gpuferry/detail/plan/driver_order.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Moves boxes from a GPU by way of the CPU, a part at a time: a download to one half of the
/// staging, a host function that reorders it, and for a destination on a GPU, an upload from the
/// other half. Each GPU moves only its own memory.
struct repacker {
  const cuda_context* dst_gpu;  ///< Null for the host.
  const cuda_context& src_gpu;
  std::byte* staging;
  std::size_t part_bytes;  ///< Half of the staging.
  priority level;
  worker_pool& workers;
  const resolved_stream& caller;
  workspace& work;

  [[gnu::cold, gnu::noinline]] void enqueue(const box& given) const {
    // Parts that follow the order of a GPU's side stay in one piece there.
    const box shape =
        driver_order{given, dst_gpu != nullptr ? driver_sides::dst : driver_sides::src}.shape;
    if (shape.rank != 0 && shape.row_bytes <= part_bytes) {
      const chunk_plan parts{shape.bytes(), part_bytes - part_bytes % shape.row_bytes};
      for (std::size_t index = 0; index < parts.count(); ++index) {
        shape.for_each_box_in({parts.offset_of(index), parts.size_of(index)},
                              [&](const box& part) { enqueue_part(part); });
      }
      return;
    }
    const chunk_plan parts{shape.row_bytes, part_bytes};
    for (std::size_t row = 0; row < shape.rows(); ++row) {
      const box::axis offset = shape.offset_of_row(row);
      for (std::size_t index = 0; index < parts.count(); ++index) {
        enqueue_part({shape.dst + offset.dst_stride + parts.offset_of(index),
                      shape.src + offset.src_stride + parts.offset_of(index),
                      parts.size_of(index)});
      }
    }
  }

 private:
  void enqueue_part(const box& part) const {
    const repacked_box steps{part, staging};
    copy_on(src_gpu, driver_order{steps.fetch, driver_sides::both}.shape, nullptr);

    const box place = driver_order{steps.place, driver_sides::dst}.shape;
    std::byte* const packed = dst_gpu != nullptr ? staging + part_bytes : nullptr;
    const host_side cpu{make_recycled<box_layout>(place), place.bytes(), level, &workers};
    cpu.enqueue_function({0, place.bytes(), packed}, caller);
    if (dst_gpu != nullptr) {
      copy_on(*dst_gpu, place, packed);
    }
  }

  void copy_on(const cuda_context& gpu, const box& shape, const std::byte* packed_source) const {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an enqueued copy has a stream.
    on_device(gpu, caller, work, [&](const resolved_stream& stream) {
      const context_guard guard{*stream.context};
      launch_context launch{{}, stream};
      copy_box_by_driver(shape, {0, shape.bytes(), nullptr, packed_source}, launch);
    });
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
