#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/planning/box.hpp>

namespace gpuferry::detail {

/// Cargo that is a box of rows.
class box_cargo final : public cargo {
  static_assert(most_axes == kernel::box_arguments::most_dimensions);

 public:
  explicit box_cargo(const box& shape) noexcept
      : cargo{shape.dst, hull::of(shape.dst, shape.reach(&box::axis::dst_stride)), shape.src,
              hull::of(shape.src, shape.reach(&box::axis::src_stride)), shape.facts()},
        shape_{shape} {}

 private:
  /// A `Width` known at compile time turns each row into one move.
  template <std::size_t Width>
  static void copy_rows(const slab& rows) noexcept {
    for (std::size_t row = 0; row < rows.rows; ++row) {
      std::memcpy(rows.dst + row * rows.dst_pitch, rows.src + row * rows.src_pitch,
                  Width != 0 ? Width : rows.width);
    }
  }

  void copy_pieces_on_host(const window& part) const noexcept override {
    shape_.for_each_in(part, [](const slab& rows) {
      switch (rows.width) {
        case 1:
          return copy_rows<1>(rows);
        case 2:
          return copy_rows<2>(rows);
        case 4:
          return copy_rows<4>(rows);
        case 8:
          return copy_rows<8>(rows);
        default:
          return copy_rows<0>(rows);
      }
    });
  }

  void enqueue_pieces(const window& part, courier& means) const override {
    if (means.kernels != nullptr) {
      means.kernels->launch(arguments_for(part), means.stream.handle);
      return;
    }
    shape_.for_each_in(part, [&](const slab& rows) {
      if (suits_2d_copy(rows, means) && try_2d_copy(rows, means.stream)) {
        return;
      }
      for (std::size_t row = 0; row < rows.rows; ++row) {
        means.copy(rows.dst + row * rows.dst_pitch, rows.src + row * rows.src_pitch, rows.width);
      }
    });
  }

  static bool suits_2d_copy(const slab& rows, const courier& means) {
    return rows.rows > 1 && rows.width < tuning::widest_2d_row && rows.src_pitch >= rows.width &&
           std::max(rows.dst_pitch, rows.src_pitch) <= INT32_MAX &&
           !means.starts_in_pinned_part(rows.dst, rows.src);
  }

  /// False if the driver does not take these pitches.
  static bool try_2d_copy(const slab& rows, const queue& stream) {
    CUDA_MEMCPY2D request{};
    request.dstMemoryType = request.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    request.dstDevice = device_address(rows.dst);
    request.srcDevice = device_address(rows.src);
    request.dstPitch = rows.dst_pitch;
    request.srcPitch = rows.src_pitch;
    request.WidthInBytes = rows.width;
    request.Height = rows.rows;
    const CUresult result = driver().copy_2d.attempt(&request, stream.handle);
    if (result != CUDA_ERROR_INVALID_VALUE) {
      check(result, "cuMemcpy2DAsync");
    }
    return result == CUDA_SUCCESS;
  }

  /// Windows start and end on multiples of 16 bytes, or at the box's end, so on whole words.
  [[nodiscard]] kernel::box_arguments arguments_for(const window& part) const noexcept {
    const std::size_t word = facts().word;
    kernel::box_arguments job{};
    job.dst = address_of(part.dst != nullptr ? part.dst : shape_.dst);
    job.src = address_of(part.src != nullptr ? part.src : shape_.src);
    job.first_word = part.offset / word;
    job.words = part.bytes / word;
    job.row_words = shape_.row_bytes / word;
    job.word_bytes = static_cast<kernel::u32>(word);
    job.dst_packed = part.dst != nullptr ? 1 : 0;
    job.src_packed = part.src != nullptr ? 1 : 0;
    for (const box::axis& each : shape_.axes()) {
      job.dimensions[job.rank++] = {each.extent, each.dst_stride, each.src_stride};
    }
    return job;
  }

  box shape_;
};

}  // namespace gpuferry::detail
