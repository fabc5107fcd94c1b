#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/detail/api/strided_ref.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Evenly spaced rows: what a 2D copy moves, if neither pitch is under the width.
struct pitched_rows {
  std::byte* dst;
  const std::byte* src;
  std::size_t width;
  std::size_t rows;
  std::ptrdiff_t dst_pitch;
  std::ptrdiff_t src_pitch;
};

[[nodiscard]] constexpr std::ptrdiff_t times(std::size_t count, std::ptrdiff_t stride) noexcept {
  return static_cast<std::ptrdiff_t>(count * static_cast<std::size_t>(stride));
}

/// Rows of one length, repeated along some axes that have a stride in bytes on each side.
struct box {
  struct axis {
    std::size_t extent;
    std::ptrdiff_t dst_stride;
    std::ptrdiff_t src_stride;
  };
  using side = std::ptrdiff_t axis::*;
  static constexpr side dst_side = &axis::dst_stride;
  static constexpr side src_side = &axis::src_stride;

  std::byte* dst = nullptr;
  const std::byte* src = nullptr;
  std::size_t row_bytes = 0;
  std::size_t rank = 0;
  std::array<axis, max_axes> storage;  ///< Only those within the rank are set, and copied.

  // NOLINTBEGIN(*-member-init,modernize-use-equals-default)
  box() noexcept {}
  box(std::byte* to, const std::byte* from, std::size_t bytes) noexcept
      : dst{to}, src{from}, row_bytes{bytes} {}
  box(const box& other) noexcept { *this = other; }
  // NOLINTEND(*-member-init,modernize-use-equals-default)

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies each member to itself.
  box& operator=(const box& other) noexcept {
    dst = other.dst;
    src = other.src;
    row_bytes = other.row_bytes;
    rank = other.rank;
    for (std::size_t depth = 0; depth < rank; ++depth) {
      storage[depth] = other.storage[depth];
    }
    return *this;
  }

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

  /// From a side's lowest byte to its highest, counting only the innermost `depth` axes.
  [[nodiscard]] address_range range(side stride, std::size_t depth = max_axes) const noexcept {
    address_range all = address_range::of(stride == dst_side ? dst : src, row_bytes);
    for (const axis& each : axes().first(std::min(depth, rank))) {
      (each.*stride < 0 ? all.begin : all.end) +=
          static_cast<std::size_t>(times(each.extent - 1, each.*stride));
    }
    return all;
  }

  /// Turns the axes round and sorts them, so that one side is visited from low addresses to high.
  void put_in_order(std::span<axis> given, side order) noexcept {
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (axis& each = given[i]; each.*order < 0) {
        dst += times(each.extent - 1, std::exchange(each.dst_stride, -each.dst_stride));
        src += times(each.extent - 1, std::exchange(each.src_stride, -each.src_stride));
      }
      for (std::size_t j = i; j > 0 && given[j].*order < given[j - 1].*order; --j) {
        std::swap(given[j], given[j - 1]);
      }
    }
  }

  /// Merges it with the axis or the rows inside it if it can. False if there is no room for it.
  bool add_outer_axis(const axis& next) noexcept {
    axis row{row_bytes, 1, 1};
    axis& inner = rank == 0 ? row : storage[rank - 1];
    if (next.dst_stride == times(inner.extent, inner.dst_stride) &&
        next.src_stride == times(inner.extent, inner.src_stride)) {
      inner.extent *= next.extent;
      row_bytes = row.extent;
    } else if (next.extent != 1) {
      if (rank == max_axes) {
        return false;
      }
      storage[rank++] = next;
    }
    return true;
  }

  /// The same elements in the same order, with the fewest axes and longest rows.
  [[nodiscard]] box merged() const noexcept {
    box simple{dst, src, row_bytes};
    for (const axis& next : axes()) {
      simple.add_outer_axis(next);
    }
    return simple;
  }

  /// The same, in the order of one side's addresses.
  [[nodiscard]] box simplified(side order) const noexcept {
    box sorted = *this;
    sorted.put_in_order({sorted.storage.data(), rank}, order);
    return sorted.merged();
  }

  /// With the rows end to end on the sides that a window replaces. Their pointers are then those of
  /// the window, and not of the first row.
  [[nodiscard]] box packed_as(const layout_window& part) const noexcept {
    box made = *this;
    made.dst = part.dst != nullptr ? part.dst : dst;
    made.src = part.src != nullptr ? part.src : src;
    auto packed = static_cast<std::ptrdiff_t>(row_bytes);
    for (axis& each : std::span{made.storage}.first(rank)) {
      each.dst_stride = part.dst != nullptr ? packed : each.dst_stride;
      each.src_stride = part.src != nullptr ? packed : each.src_stride;
      packed = times(each.extent, packed);
    }
    return made;
  }

  /// How many of a side's bytes, taken in this box's order, lie end to end.
  [[nodiscard]] std::size_t run(side stride) const noexcept {
    std::size_t length = row_bytes;
    for (std::size_t depth = 0;
         depth < rank && storage[depth].*stride == static_cast<std::ptrdiff_t>(length); ++depth) {
      length *= storage[depth].extent;
    }
    return length;
  }

  /// The same for the runs along the next axis, if a 2D copy can take those.
  [[nodiscard]] std::size_t plane(side stride) const noexcept {
    std::size_t length = row_bytes;
    for (const axis& each : axes()) {
      if (each.*stride != times(length, 1)) {
        return each.*stride > times(length, 1) ? length * each.extent : length;
      }
      length *= each.extent;
    }
    return length;
  }

  /// The widest access that suits every row.
  [[nodiscard]] std::size_t word() const noexcept {
    std::size_t bits = address_of(dst) | address_of(src) | row_bytes;
    for (const axis& each : axes()) {
      bits |= static_cast<std::size_t>(each.dst_stride | each.src_stride);
    }
    return widest_word(bits);
  }

  /// How far each side of a row lies from the first row.
  [[nodiscard]] axis offset_of_row(std::size_t row) const noexcept {
    axis offset{};
    for (const axis& each : axes()) {
      offset.dst_stride += times(row % each.extent, each.dst_stride);
      offset.src_stride += times(row % each.extent, each.src_stride);
      row /= each.extent;
    }
    return offset;
  }

  /// Visits a window as `pitched_rows`; a row that the window cuts is visited by itself.
  template <class Visit>
  void for_each_in(const layout_window& part, Visit visit) const {
    const box all = packed_as(part).merged();
    const axis inner = all.rank == 0 ? axis{1, 0, 0} : all.storage[0];
    for (std::size_t done = 0; done < part.bytes;) {
      const std::size_t row = (part.offset + done) / all.row_bytes;
      const std::size_t within = (part.offset + done) % all.row_bytes;
      const std::size_t left = part.bytes - done;
      const axis offset = all.offset_of_row(row);
      pitched_rows next{part.dst != nullptr ? part.dst + done : dst + offset.dst_stride + within,
                        part.src != nullptr ? part.src + done : src + offset.src_stride + within,
                        std::min(all.row_bytes - within, left),
                        1,
                        inner.dst_stride,
                        inner.src_stride};
      if (next.width == all.row_bytes) {
        next.rows = std::min(left / all.row_bytes, inner.extent - row % inner.extent);
      }
      visit(next);
      done += next.rows * next.width;
    }
  }

  /// Visits a window of whole rows as the fewest boxes. The rank must be at least 1.
  template <class Visit>
  void for_each_box_in(const layout_window& part, Visit visit) const {
    const box all = packed_as(part);
    const std::size_t end = (part.offset + part.bytes) / row_bytes;
    for (std::size_t row = part.offset / row_bytes; row < end;) {
      std::size_t depth = 0;
      std::size_t step = 1;  // The rows in one step along the axis at `depth`.
      while (depth + 1 < rank && row % (step * storage[depth].extent) == 0 &&
             row + step * storage[depth].extent <= end) {
        step *= storage[depth++].extent;
      }
      const std::size_t extent = storage[depth].extent;
      const std::size_t steps = std::min((end - row) / step, extent - row / step % extent);
      const std::size_t done = row * row_bytes - part.offset;
      box next = all;
      next.dst = part.dst != nullptr ? part.dst + done : dst + offset_of_row(row).dst_stride;
      next.src = part.src != nullptr ? part.src + done : src + offset_of_row(row).src_stride;
      next.rank = depth + 1;
      next.storage[depth].extent = steps;
      visit(next.merged());
      row += steps * step;
    }
  }
};

/// The elements of two views, in the order of the destination's addresses. They must have equal
/// extents, and not be empty.
[[nodiscard, gnu::noinline]] inline box box_of(const strided_ref& dst, const strided_ref& src,
                                               std::size_t element_size) {
  std::array<box::axis, 64> axes;  // Any more of two elements would overflow the size.
  std::size_t rank = 0;
  for (std::size_t index = 0; index < dst.rank; ++index) {
    if (dst[index].extent != 1) {
      axes[rank++] = {dst[index].extent, dst[index].stride, src[index].stride};
    }
  }
  box shape{dst.memory.data, src.memory.data, element_size};
  if (shape.dst != nullptr && shape.src != nullptr) {
    shape.put_in_order({axes.data(), rank}, box::dst_side);
  }
  for (const box::axis& next : std::span{axes}.first(rank)) {
    if (!shape.add_outer_axis(next)) {
      throw_invalid_argument(
          "gpuferry: a view of extents %s has more than %zu dimensions even with the contiguous "
          "ones merged",
          dst.extents_text().c_str(), max_axes);
    }
  }
  return shape;
}

/// A strided copy whose extents have been compared. If it is empty, only `bytes` is set.
struct strided_copy {
  std::size_t bytes;
  endpoints footprints{};
  box shape{};

  [[nodiscard, gnu::noinline]] static strided_copy of(const strided_endpoints& given) {
    if (given.dst.flat || given.src.flat) {
      strided_endpoints shaped = given;
      if (given.dst.flat) {
        shaped.dst.take_shape_of(given.src, given.element_size);
      } else {
        shaped.src.take_shape_of(given.dst, given.element_size);
      }
      return of(shaped);
    }
    const auto& [dst, src, element_size] = given;
    if (dst.is_vector || src.is_vector) {
      return of({dst.without_unit_axes(), src.without_unit_axes(), element_size});
    }
    for (std::size_t index = 0; index < std::max(dst.rank, src.rank); ++index) {
      if (dst[index].extent != src[index].extent) {
        throw_invalid_argument(
            "gpuferry: copy needs equal extents, but the destination has %s and the source %s",
            dst.extents_text().c_str(), src.extents_text().c_str());
      }
    }
    const std::size_t bytes = src.bytes(element_size);
    if (bytes == 0) {
      return {0};
    }
    return {bytes,
            {dst.footprint(element_size), src.footprint(element_size)},
            box_of(dst, src, element_size)};
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
