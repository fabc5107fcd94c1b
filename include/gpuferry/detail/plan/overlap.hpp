#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/plan/box.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// An address that one piece writes and another reads or writes, or 0 if there is none.
using conflict = std::uintptr_t;

/// The addresses written, as one bit for each cell of a power-of-two size. Linear in time, and the
/// choice when the destinations are dense enough, as pages and blocks are.
class written_cells {
 public:
  written_cells(const address_range& all, int shift)
      : all_{all}, shift_{shift}, words_(words_for(all, shift)) {}

  [[nodiscard]] static std::size_t words_for(const address_range& all, int shift) noexcept {
    return ceil_div((all.end - all.begin) >> shift, word_bits);
  }

  conflict write(const address_range& range) noexcept {
    if (range.end - range.begin != cell_bytes_) {
      return visit(range, ~std::uint64_t{0});
    }
    const std::size_t cell = (range.begin - all_.begin) >> shift_;
    const std::uint64_t before = words_[cell / word_bits];
    const std::uint64_t after = words_[cell / word_bits] = before | std::uint64_t{1}
                                                                        << cell % word_bits;
    return before == after ? range.begin : conflict{};
  }

  [[nodiscard]] static conflict finish_writing() noexcept { return {}; }

  conflict read(const address_range& range) noexcept {
    return range.overlaps(all_)
               ? visit({std::max(range.begin, all_.begin), std::min(range.end, all_.end)}, 0)
               : conflict{};
  }

 private:
  static constexpr std::size_t word_bits = 64;

  conflict visit(const address_range& range, std::uint64_t marking) noexcept {
    const std::size_t first = (range.begin - all_.begin) >> shift_;
    const std::size_t last = (range.end - 1 - all_.begin) >> shift_;
    std::uint64_t mask = ~std::uint64_t{0} << first % word_bits;
    for (std::size_t word = first / word_bits; word <= last / word_bits; ++word) {
      if (word == last / word_bits) {
        mask &= ~std::uint64_t{0} >> (word_bits - 1 - last % word_bits);
      }
      if (const std::uint64_t taken = words_[word] & mask; taken != 0) {
        const std::size_t cell = word * word_bits + static_cast<unsigned>(std::countr_zero(taken));
        return std::max(range.begin, all_.begin + (cell << shift_));
      }
      words_[word] |= mask & marking;
      mask = ~std::uint64_t{0};
    }
    return {};
  }

  address_range all_;
  int shift_;
  std::size_t cell_bytes_ = std::size_t{1} << shift_;
  std::vector<std::uint64_t> words_;
};

/// The addresses written, as a sorted list.
class written_ranges {
 public:
  explicit written_ranges(std::size_t count) { ranges_.reserve(count); }

  conflict write(const address_range& range) {
    ranges_.push_back(range);
    return {};
  }

  [[gnu::noinline]] conflict finish_writing() noexcept {
    std::sort(ranges_.begin(), ranges_.end(),
              [](const address_range& a, const address_range& b) { return a.begin < b.begin; });
    const auto found = std::adjacent_find(
        ranges_.begin(), ranges_.end(),
        [](const address_range& a, const address_range& b) { return a.overlaps(b); });
    return found == ranges_.end() ? conflict{} : found[1].begin;
  }

  [[nodiscard]] conflict read(const address_range& range) const noexcept {
    const auto found =
        std::partition_point(ranges_.begin(), ranges_.end(),
                             [&](const address_range& r) { return r.end <= range.begin; });
    return found != ranges_.end() && found->overlaps(range) ? std::max(found->begin, range.begin)
                                                            : conflict{};
  }

 private:
  std::vector<address_range> ranges_;
};

template <class Written>
[[nodiscard, gnu::noinline, gnu::flatten]] conflict find_conflict_with(
    Written written, std::span<const piece_list> lists, const address_range& destinations) {
  Written own = std::move(written);  // A local one stays in registers.
  conflict found = 0;
  const auto note = [&](conflict address) {
    if (address != 0 && found == 0) [[unlikely]] {
      found = address;
    }
    return found == 0;
  };
  for (const piece_list& list : lists) {
    list.for_each_while([&](const contiguous_copy& r) {
      return note(own.write(address_range::of(r.dst, r.bytes)));
    });
  }
  note(own.finish_writing());
  for (const piece_list& list : lists) {
    if (list.overall().src.overlaps(destinations)) {
      list.for_each_while([&](const contiguous_copy& r) {
        return note(own.read(address_range::of(r.src, r.bytes)));
      });
    }
  }
  return found;
}

/// The lists must not be empty.
[[nodiscard, gnu::noinline]] inline conflict find_conflict(std::span<const piece_list> lists) {
  const piece_list::summary& first = lists[0].overall();
  if (lists.size() == 1 && first.dst_ascends && !first.dst.overlaps(first.src)) {
    return {};
  }
  address_range destinations;
  std::size_t count = 0;
  std::size_t bits = 0;
  for (const piece_list& list : lists) {
    destinations.include(list.overall().dst);
    count += list.size();
    bits |= list.overall().dst_grain | (list.overall().dst.begin - first.dst.begin);
  }
  const int shift = std::countr_zero(bits);
  constexpr std::size_t max_words_per_piece = 4;
  if (written_cells::words_for(destinations, shift) <= max_words_per_piece * count) {
    return find_conflict_with(written_cells{destinations, shift}, lists, destinations);
  }
  return find_conflict_with(written_ranges{count}, lists, destinations);
}

/// Throws `invalid_argument` for lists with a conflict, naming the pieces. `run_at(i)` gives piece
/// `i` as it was given.
template <class RunAt>
void require_no_conflict(std::span<const piece_list> lists, std::size_t pieces, RunAt run_at) {
  const conflict found = find_conflict(lists);
  if (found == 0) {
    return;
  }
  const auto first_from = [&](std::size_t index, bool writing) {
    for (; index < pieces; ++index) {
      const contiguous_copy given = run_at(index);
      if (found - address_of(writing ? given.dst : given.src) < given.bytes) {
        break;
      }
    }
    return index;
  };
  const std::size_t writer = first_from(0, true);
  if (const std::size_t second = first_from(writer + 1, true); second < pieces) {
    throw_invalid_argument("the destinations of piece %zu and piece %zu overlap", writer, second);
  }
  throw_invalid_argument("the destination of piece %zu and the source of piece %zu overlap", writer,
                         first_from(0, false));
}

/// Finds out by arithmetic whether a box's two sides share a byte, whatever order each is visited
/// in.
///
/// They do if the offset of some destination row, less that of some source row, is near the
/// distance between their first bytes. That difference is a sum of multiples of the strides. The
/// search fixes the largest stride's multiple first, and tries only those that the smaller ones can
/// make up for.
class box_intersection {
 public:
  explicit box_intersection(const box& shape) noexcept {
    const std::ptrdiff_t dst_row = add_side(shape, &box::axis::dst_stride);
    const std::ptrdiff_t src_row = add_side(shape, &box::axis::src_stride);
    const auto distance =
        static_cast<std::ptrdiff_t>(address_of(shape.src) - address_of(shape.dst));
    wanted_ = {distance - dst_row + 1, distance + src_row - 1};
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
  std::ptrdiff_t add_side(const box& shape, box::side side) noexcept {
    const box in_order = shape.simplified(side);
    auto row = static_cast<std::ptrdiff_t>(in_order.row_bytes);
    for (const box::axis& each : in_order.axes()) {
      const auto stride = static_cast<std::ptrdiff_t>(each.*side);
      const auto steps = static_cast<std::ptrdiff_t>(each.extent - 1);
      if (stride <= row) {
        row += steps * stride;
      } else if (side == &box::axis::dst_stride) {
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

/// Throws `invalid_argument` for a box, simplified in its destination's order, that would write an
/// element twice or write one that it reads. Two boxes may interleave in one array, as in a halo
/// exchange.
[[gnu::noinline]] inline void require_no_conflict(const box& shape) {
  for (std::size_t depth = 0; depth < shape.rank; ++depth) {
    const std::size_t inner = shape.reach(&box::axis::dst_stride, depth);
    if (shape.storage[depth].dst_stride < inner) {
      throw_invalid_argument(
          "the destination's rows overlap: a pitch of %zu bytes is under the width of %zu bytes",
          shape.storage[depth].dst_stride, inner);
    }
  }
  if (overlap(shape.dst, shape.reach(&box::axis::dst_stride), shape.src,
              shape.reach(&box::axis::src_stride)) &&
      box_intersection{shape}.exists()) {
    throw_invalid_argument("the source and the destination overlap; copy through a third buffer");
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
