#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/pieces.hpp>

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

  /// Adds the cells of another with the same range and shift. False if the two share one.
  [[nodiscard]] bool absorb(const written_cells& other) noexcept {
    std::uint64_t shared = 0;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      shared |= words_[word] & other.words_[word];
      words_[word] |= other.words_[word];
    }
    return shared == 0;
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

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_overlap(const char* noun,
                                                                 std::size_t writer,
                                                                 std::size_t other,
                                                                 bool both_write) {
  if (both_write) {
    throw invalid_piece{
        format("the destinations of %s %zu and %s %zu overlap", noun, writer, noun, other),
        {invalid_piece::fault::same_destination, writer, other}};
  }
  throw invalid_piece{format("the destination of %s %zu and the source of %s %zu overlap", noun,
                             writer, noun, other),
                      {invalid_piece::fault::overwrites_source, writer, other}};
}

/// Throws `invalid_argument` for lists with a conflict, naming the pieces. `run_at(i)` gives piece
/// `i` as it was given. Messages count so many pieces as one `noun`.
template <class RunAt>
void require_no_conflict(std::span<const piece_list> lists, std::size_t pieces, RunAt run_at,
                         const char* noun = "piece", std::size_t pieces_in_one = 1) {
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
    throw_overlap(noun, writer / pieces_in_one, second / pieces_in_one, true);
  }
  throw_overlap(noun, writer / pieces_in_one, first_from(0, false) / pieces_in_one, false);
}

}  // namespace GPUFERRY_NAMESPACE::detail
