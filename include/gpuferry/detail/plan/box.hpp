#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include <gpuferry/detail/api/pieces.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Evenly spaced rows: what a 2D copy moves.
struct pitched_rows {
  std::byte* dst;
  const std::byte* src;
  std::size_t width;
  std::size_t rows;
  std::size_t dst_pitch;
  std::size_t src_pitch;
};

/// Rows of one length, repeated along some axes that have a stride in bytes on each side.
struct box {
  struct axis {
    std::size_t extent;
    std::size_t dst_stride;
    std::size_t src_stride;
  };
  using side = std::size_t axis::*;

  std::byte* dst = nullptr;
  const std::byte* src = nullptr;
  std::size_t row_bytes = 0;
  std::size_t rank = 0;
  std::array<axis, max_axes> storage{};

  /// Innermost first.
  [[nodiscard]] std::span<const axis> axes() const noexcept { return {storage.data(), rank}; }

  [[nodiscard]] std::size_t rows() const noexcept {
    std::size_t count = 1;
    for (const axis& each : axes()) {
      count *= each.extent;
    }
    return count;
  }

  [[nodiscard]] std::size_t bytes() const noexcept { return rows() * row_bytes; }

  /// From a side's first byte to just past its last, counting only the innermost `depth` axes.
  [[nodiscard]] std::size_t reach(side stride, std::size_t depth = max_axes) const noexcept {
    std::size_t bytes = row_bytes;
    for (const axis& each : axes().first(std::min(depth, rank))) {
      bytes += (each.extent - 1) * each.*stride;
    }
    return bytes;
  }

  /// The same elements with the fewest axes and longest rows, in the order of one side's addresses.
  [[nodiscard]] box simplified(side order) const noexcept {
    box sorted = *this;
    for (std::size_t i = 1; i < rank; ++i) {
      for (std::size_t j = i; j > 0 && sorted.storage[j].*order < sorted.storage[j - 1].*order;
           --j) {
        std::swap(sorted.storage[j], sorted.storage[j - 1]);
      }
    }
    box simple{dst, src, row_bytes};
    for (const axis& next : sorted.axes()) {
      axis row{simple.row_bytes, 1, 1};
      axis& inner = simple.rank == 0 ? row : simple.storage[simple.rank - 1];
      if (next.dst_stride == inner.extent * inner.dst_stride &&
          next.src_stride == inner.extent * inner.src_stride) {
        inner.extent *= next.extent;
        simple.row_bytes = row.extent;
      } else if (next.extent != 1) {
        simple.storage[simple.rank++] = next;
      }
    }
    return simple;
  }

  /// Whether the side's rows, taken in this box's order, lie end to end.
  [[nodiscard]] bool is_contiguous(side stride) const noexcept {
    for (std::size_t depth = 0; depth < rank; ++depth) {
      if (storage[depth].*stride != reach(stride, depth)) {
        return false;
      }
    }
    return true;
  }

  /// The rank must be at least 1 from here on.
  [[nodiscard]] layout_stats stats() const noexcept {
    std::size_t bits = address_of(dst) | address_of(src) | row_bytes;
    for (const axis& each : axes()) {
      bits |= each.dst_stride | each.src_stride;
    }
    const bool pitched = storage[0].src_stride >= row_bytes;
    return {rows(),
            pitched ? rows() / storage[0].extent : rows(),
            widest_word(bits),
            true,
            is_contiguous(&axis::dst_stride),
            is_contiguous(&axis::src_stride)};
  }

  /// Visits a window as `pitched_rows`; a row that the window cuts is visited by itself.
  template <class Visit>
  void for_each_in(const layout_window& part, Visit visit) const {
    for (std::size_t done = 0; done < part.bytes;) {
      std::size_t row = (part.offset + done) / row_bytes;
      const std::size_t within = (part.offset + done) % row_bytes;
      const std::size_t left = part.bytes - done;
      pitched_rows next{
          dst + within,          src + within,         std::min(row_bytes - within, left), 1,
          storage[0].dst_stride, storage[0].src_stride};
      if (next.width == row_bytes) {
        next.rows = std::min(left / row_bytes, storage[0].extent - row % storage[0].extent);
      }
      for (const axis& each : axes()) {
        next.dst += row % each.extent * each.dst_stride;
        next.src += row % each.extent * each.src_stride;
        row /= each.extent;
      }
      if (part.dst != nullptr) {
        next.dst = part.dst + done;
        next.dst_pitch = row_bytes;
      }
      if (part.src != nullptr) {
        next.src = part.src + done;
        next.src_pitch = row_bytes;
      }
      visit(next);
      done += next.rows * next.width;
    }
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
