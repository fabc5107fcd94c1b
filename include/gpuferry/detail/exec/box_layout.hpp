#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/plan/box.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The layout of a strided copy: a box of rows.
class box_layout final : public copy_layout {
  static_assert(max_axes == kernel::box_arguments::max_dimensions);

 public:
  explicit box_layout(const box& shape) noexcept
      : copy_layout{shape.dst, address_range::of(shape.dst, shape.reach(&box::axis::dst_stride)),
                    shape.src, address_range::of(shape.src, shape.reach(&box::axis::src_stride)),
                    shape.stats()},
        shape_{shape} {}

 private:
  /// A `Width` known at compile time turns each row into one move.
  template <std::size_t Width>
  static void copy_rows(const pitched_rows& rows) noexcept {
    for (std::size_t row = 0; row < rows.rows; ++row) {
      std::memcpy(rows.dst + row * rows.dst_pitch, rows.src + row * rows.src_pitch,
                  Width != 0 ? Width : rows.width);
    }
  }

  void copy_pieces_on_host(const layout_window& part) const noexcept override {
    shape_.for_each_in(part, [](const pitched_rows& rows) {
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

  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    if (launch.options.kernels != nullptr) {
      launch.launch_kernel(arguments_for(part));
      return;
    }
    shape_.for_each_in(part, [&](const pitched_rows& rows) {
      if (suits_2d_copy(rows, launch) && try_2d_copy(rows, launch.stream)) {
        return;
      }
      for (std::size_t row = 0; row < rows.rows; ++row) {
        launch.copy_piece(rows.dst + row * rows.dst_pitch, rows.src + row * rows.src_pitch,
                          rows.width);
      }
    });
  }

  static bool suits_2d_copy(const pitched_rows& rows, const launch_context& launch) {
    return rows.rows > 1 && rows.width < tuning::widest_2d_row && rows.src_pitch >= rows.width &&
           std::max(rows.dst_pitch, rows.src_pitch) <= INT32_MAX &&
           !launch.starts_in_pinned_part(rows.dst, rows.src);
  }

  /// False if the driver does not take these pitches.
  static bool try_2d_copy(const pitched_rows& rows, const resolved_stream& stream) {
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
  [[nodiscard]] kernel::box_arguments arguments_for(const layout_window& part) const noexcept {
    const std::size_t word = stats().word;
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

}  // namespace GPUFERRY_NAMESPACE::detail
