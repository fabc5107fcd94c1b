#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

#include <gpuferry/detail/host/host_copier.hpp>
#include <gpuferry/detail/plan/box.hpp>

// How the CPU copies a box.
namespace GPUFERRY_NAMESPACE::detail {

/// Copies the rows along a box's two innermost axes.
using plane_copier = void (*)(std::byte* dst, const std::byte* src, const box& shape,
                              const host_copier& cpu) noexcept;

/// Each row is one move of `Move` bytes, or `Twice` that: from its start, and up to its end. With a
/// `Move` of 0 it may have any width.
template <std::size_t Move, bool Twice>
void copy_plane(std::byte* dst, const std::byte* src, const box& shape,
                const host_copier& cpu) noexcept {
  // Copies, since a store of bytes could change the box for all that the compiler knows.
  const std::size_t width = shape.row_bytes;
  const box::axis inner = shape.rank > 0 ? shape.storage[0] : box::axis{1, 0, 0};
  const box::axis outer = shape.rank > 1 ? shape.storage[1] : box::axis{1, 0, 0};
  for (std::size_t line = 0; line < outer.extent; ++line) {
    std::ptrdiff_t to = times(line, outer.dst_stride);
    std::ptrdiff_t from = times(line, outer.src_stride);
    for (std::size_t left = inner.extent; left != 0; --left) {
      if constexpr (Move == 0) {
        cpu.copy(dst + to, src + from, width);
      } else {
        std::memcpy(dst + to, src + from, Move);
      }
      if constexpr (Twice) {
        std::memcpy(dst + to + (width - Move), src + from + (width - Move), Move);
      }
      to += inner.dst_stride;
      from += inner.src_stride;
    }
  }
}

template <std::size_t Move = 1>
[[nodiscard]] plane_copier plane_copier_for(std::size_t width) noexcept {
  if constexpr (Move >= cache_line) {
    return copy_plane<0, false>;
  } else {
    if (width >= 2 * Move) {
      return plane_copier_for<2 * Move>(width);
    }
    return width == Move ? copy_plane<Move, false> : copy_plane<Move, Move != 1>;
  }
}

inline void copy_planes(std::byte* dst, const std::byte* src, const box& shape, std::size_t rank,
                        plane_copier plane, const host_copier& cpu) noexcept {
  if (rank <= 2) {
    return plane(dst, src, shape, cpu);
  }
  const box::axis along = shape.storage[rank - 1];
  for (std::size_t step = 0; step < along.extent; ++step) {
    copy_planes(dst + times(step, along.dst_stride), src + times(step, along.src_stride), shape,
                rank - 1, plane, cpu);
  }
}

[[gnu::noinline]] inline void copy_box_on_host(const box& shape, const layout_window& part,
                                               const host_copier& cpu) noexcept {
  const std::size_t head =
      std::min(round_up(part.offset, shape.row_bytes) - part.offset, part.bytes);
  const std::size_t whole_rows = (part.bytes - head) / shape.row_bytes * shape.row_bytes;
  for (const layout_window& cut :
       {part.subwindow(0, head),
        part.subwindow(head + whole_rows, part.bytes - head - whole_rows)}) {
    if (cut.bytes != 0) {
      shape.for_each_in(cut,
                        [&](const pitched_rows& row) { cpu.copy(row.dst, row.src, row.width); });
    }
  }
  shape.for_each_box_in(part.subwindow(head, whole_rows), [&](const box& each) {
    copy_planes(each.dst, each.src, each, each.rank, plane_copier_for(each.row_bytes), cpu);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
