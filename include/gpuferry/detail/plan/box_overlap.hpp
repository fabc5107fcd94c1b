#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <span>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/plan/box.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Finds out by arithmetic whether a side of one box and a side of another, or of the same, share a
/// byte.
///
/// They do if the offset of some row of the first, less that of some row of the second, is near the
/// distance between their lowest bytes. That difference is a sum of multiples of the strides. The
/// search fixes the largest stride's multiple first, and tries only those that the smaller ones can
/// make up for.
class box_intersection {
 public:
  box_intersection(const box& a, box::side a_side, const box& b, box::side b_side) noexcept {
    const std::ptrdiff_t a_row = add_side(a, a_side, true);
    const std::ptrdiff_t b_row = add_side(b, b_side, false);
    const auto distance =
        static_cast<std::ptrdiff_t>(b.range(b_side).begin - a.range(a_side).begin);
    wanted_ = {distance - a_row + 1, distance + b_row - 1};
    for (std::size_t i = 0; i < count_; ++i) {
      const term& own = terms_[i];
      sums_[i + 1] = {sums_[i].first + own.steps.first * own.stride,
                      sums_[i].last + own.steps.last * own.stride};
      divisors_[i + 1] = std::gcd(divisors_[i], own.stride);
    }
  }

  [[nodiscard]] bool exists() const noexcept { return reaches(count_, wanted_); }

 private:
  struct interval {
    std::ptrdiff_t first = 0;
    std::ptrdiff_t last = 0;
  };

  struct term {
    std::ptrdiff_t stride = 0;
    interval steps;
  };

  static constexpr std::size_t max_terms = 2 * max_axes;

  static std::ptrdiff_t floor_div(std::ptrdiff_t value, std::ptrdiff_t divisor) noexcept {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
  }

  /// Adds a side's axes, less those that only lengthen its rows, and returns the length of the
  /// rows.
  std::ptrdiff_t add_side(const box& shape, box::side side, bool is_first) noexcept {
    const box in_order = shape.simplified(side);
    auto row = static_cast<std::ptrdiff_t>(in_order.row_bytes);
    for (const box::axis& each : in_order.axes()) {
      const std::ptrdiff_t stride = each.*side;
      const auto steps = static_cast<std::ptrdiff_t>(each.extent - 1);
      if (stride <= row) {
        row += steps * stride;
      } else if (is_first) {
        term_of(stride).steps.last += steps;
      } else {
        term_of(stride).steps.first -= steps;
      }
    }
    return row;
  }

  /// The terms are sorted by stride, and axes of equal stride share one.
  term& term_of(std::ptrdiff_t stride) noexcept {
    std::size_t at = 0;
    while (at < count_ && terms_[at].stride < stride) {
      ++at;
    }
    if (at == count_ || terms_[at].stride != stride) {
      for (std::size_t later = count_++; later > at; --later) {
        terms_[later] = terms_[later - 1];
      }
      terms_[at] = {stride, {}};
    }
    return terms_[at];
  }

  /// Whether the first `count` terms can sum to a number in `wanted`.
  [[nodiscard]] bool reaches(std::size_t count, const interval& wanted) const noexcept {
    if (count == 0) {
      return wanted.first <= 0 && 0 <= wanted.last;
    }
    if (floor_div(wanted.last, divisors_[count]) * divisors_[count] < wanted.first) {
      return false;
    }
    const auto& [stride, steps] = terms_[count - 1];
    const interval& rest = sums_[count - 1];
    const std::ptrdiff_t last = std::min(steps.last, floor_div(wanted.last - rest.first, stride));
    for (auto step = std::max(steps.first, -floor_div(rest.last - wanted.first, stride));
         step <= last; ++step) {
      if (reaches(count - 1, {wanted.first - step * stride, wanted.last - step * stride})) {
        return true;
      }
    }
    return false;
  }

  std::array<term, max_terms> terms_{};
  std::size_t count_ = 0;
  // Of the first so many terms: the least and greatest sums, and the divisor of every sum.
  std::array<interval, max_terms + 1> sums_{};
  std::array<std::ptrdiff_t, max_terms + 1> divisors_{};
  interval wanted_;
};

[[nodiscard, gnu::noinline]] inline bool intersect(const box& a, box::side a_side, const box& b,
                                                   box::side b_side) noexcept {
  return a.range(a_side).overlaps(b.range(b_side)) &&
         box_intersection{a, a_side, b, b_side}.exists();
}

/// Throws `invalid_argument` for a box, in its destination's order, that would write an element
/// twice.
[[gnu::noinline]] inline void require_distinct_rows(const box& shape) {
  for (std::size_t depth = 0; depth < shape.rank; ++depth) {
    const address_range inner = shape.range(box::dst_side, depth);
    if (magnitude(shape.storage[depth].dst_stride) < inner.end - inner.begin) {
      throw_invalid_argument(
          "the destination's rows overlap: a pitch or stride of %td bytes is under the width of "
          "%zu bytes",
          shape.storage[depth].dst_stride, inner.end - inner.begin);
    }
  }
}

/// Whether the range of each destination is clear of all other ranges, as with separate tensors.
[[nodiscard]] inline bool lie_apart(std::span<const box> pairs) {
  written_ranges written{pairs.size()};
  for (const box& each : pairs) {
    if (each.row_bytes != 0) {
      written.write(each.range(box::dst_side));
    }
  }
  return written.finish_writing() == 0 && all_where(pairs, [&](const box& each) {
           return each.row_bytes == 0 || written.read(each.range(box::src_side)) == 0;
         });
}

[[nodiscard]] inline conflict find_conflict_by_rows(std::span<const box> pairs) {
  piece_list all;
  for (const box& each : pairs) {
    for (std::size_t row = 0; each.row_bytes != 0 && row < each.rows(); ++row) {
      const box::axis offset = each.offset_of_row(row);
      all.add({each.dst + offset.dst_stride, each.src + offset.src_stride, each.row_bytes});
    }
  }
  all.finish();
  return find_conflict({&all, 1});
}

/// Throws `invalid_argument`, naming them, if a pair writes what another reads or writes. The
/// pairs' own rows are distinct.
///
/// Comparing the boxes takes a time that grows with the square of their number, so many small ones
/// are taken row by row.
[[gnu::noinline]] inline void require_no_conflict(std::span<const box> pairs) {
  constexpr std::size_t rows_for_one_comparison = 4;
  if (lie_apart(pairs)) {
    return;
  }
  std::size_t rows = 0;
  for (const box& each : pairs) {
    rows += each.rows();
  }
  const auto compare_with_all = [&](std::size_t writer) {
    for (std::size_t other = 0; other < pairs.size(); ++other) {
      if (pairs[writer].row_bytes == 0 || pairs[other].row_bytes == 0) {
        continue;
      }
      const bool both_write =
          other > writer && intersect(pairs[writer], box::dst_side, pairs[other], box::dst_side);
      if (both_write || intersect(pairs[writer], box::dst_side, pairs[other], box::src_side)) {
        throw_overlap("pair", writer, other, both_write);
      }
    }
  };
  conflict found = 0;
  if (rows / pairs.size() / rows_for_one_comparison < pairs.size()) {
    found = find_conflict_by_rows(pairs);
    if (found == 0) {
      return;
    }
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared.
  const box found_byte{reinterpret_cast<std::byte*>(found), nullptr, 1};
  for (std::size_t writer = 0; writer < pairs.size(); ++writer) {
    if (found == 0 || intersect(pairs[writer], box::dst_side, found_byte, box::dst_side)) {
      compare_with_all(writer);
    }
  }
}

/// Throws as `require_distinct_rows` does, or if the box would write an element that it reads. Two
/// boxes may interleave in one array, as in a halo exchange.
inline void require_no_conflict(const box& shape) {
  require_distinct_rows(shape);
  if (intersect(shape, box::dst_side, shape, box::src_side)) {
    throw_invalid_argument("the source and the destination overlap; copy through a third buffer");
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
