#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <gpuferry/detail/planning/box.hpp>

namespace gpuferry::detail {

/// Whether some whole number of destination strides along each of the innermost `depth` axes ends
/// less than a row away from `target`. With `both_ways` the numbers may be negative. The axes
/// nest, so each leaves at most a few numbers to try.
[[nodiscard]] inline bool strides_reach(const box& shape, std::size_t depth, std::ptrdiff_t target,
                                        bool both_ways) noexcept {
  const auto row = static_cast<std::ptrdiff_t>(shape.row_bytes);
  if (depth == 0) {
    return -row < target && target < row;
  }
  const box::axis& outer = shape.storage[depth - 1];
  const auto stride = static_cast<std::ptrdiff_t>(outer.dst_stride);
  const auto most = static_cast<std::ptrdiff_t>(outer.extent - 1);
  const std::ptrdiff_t last = std::min(most, target / stride + 1);
  for (auto steps = std::max(both_ways ? -most : 0, target / stride - 1); steps <= last; ++steps) {
    if (strides_reach(shape, depth - 1, target - steps * stride, both_ways)) {
      return true;
    }
  }
  return false;
}

/// Refuses a box, simplified in its destination's order, that would write an element twice or
/// write one that it reads. Two boxes may interleave in one array, as in a halo exchange.
[[gnu::noinline]] inline void require_no_conflict(const box& shape) {
  for (std::size_t depth = 0; depth < shape.rank; ++depth) {
    const std::size_t inner = shape.reach(&box::axis::dst_stride, depth);
    if (shape.storage[depth].dst_stride < inner) {
      throw_invalid_argument(
          "the destination's rows overlap: a pitch of %zu bytes is under the width of %zu bytes",
          shape.storage[depth].dst_stride, inner);
    }
  }
  if (!overlap(shape.dst, shape.reach(&box::axis::dst_stride), shape.src,
               shape.reach(&box::axis::src_stride))) {
    return;
  }
  const auto reaches = [&](const std::byte* src, bool both_ways) {
    const auto distance = static_cast<std::ptrdiff_t>(address_of(src) - address_of(shape.dst));
    return strides_reach(shape, shape.rank, distance, both_ways);
  };
  bool overlapping = false;
  if (std::all_of(shape.axes().begin(), shape.axes().end(),
                  [](const box::axis& each) { return each.dst_stride == each.src_stride; })) {
    overlapping = reaches(shape.src, true);
  } else {
    shape.for_each_in({0, shape.bytes()}, [&](const pitched_rows& rows) {
      for (std::size_t row = 0; row < rows.rows && !overlapping; ++row) {
        overlapping = reaches(rows.src + row * rows.src_pitch, false);
      }
    });
  }
  if (overlapping) {
    throw_invalid_argument("the source and the destination overlap; copy through a third buffer");
  }
}

}  // namespace gpuferry::detail
