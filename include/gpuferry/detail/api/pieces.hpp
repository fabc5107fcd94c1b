#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/arguments.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What the planner needs to know of a transfer that is not one contiguous range.
struct layout_stats {
  std::size_t pieces = 0;
  std::size_t driver_copies = 0;  ///< Fewer than the pieces where rows go in 2D copies.
  std::size_t word = 1;           ///< The widest access, up to 16 bytes, that every piece allows.
  bool rows = false;
  bool dst_contiguous = false;
  bool src_contiguous = false;
};

/// The widest access that suits all the addresses and sizes whose bits are gathered in `bits`.
[[nodiscard]] constexpr std::size_t widest_word(std::size_t bits) noexcept {
  bits |= 16;
  return bits & (~bits + 1);
}

/// A window is part of a transfer, counted as if its pieces lay end to end. Where `dst` or `src` is
/// set, it takes the place of that side, and holds just these bytes, packed.
struct layout_window {
  std::size_t offset;
  std::size_t bytes;
  std::byte* dst = nullptr;
  const std::byte* src = nullptr;
};

/// A contiguous copy.
struct contiguous_copy {
  std::byte* dst;
  const std::byte* src;
  std::size_t bytes;
};

/// A million pieces do not fit the cache, and the hardware does not prefetch into the next page.
template <class T>
void prefetch_ahead(const T& element) noexcept {
  __builtin_prefetch(reinterpret_cast<const void*>(address_of(&element) + 4 * kib));
}

/// Pieces in the order given, with those that continue one another on both sides merged.
class piece_list {
 public:
  void reserve(std::size_t runs) { entries_.reserve(runs); }

  /// The piece must not be empty.
  void add(const contiguous_copy& next) {
    const std::uintptr_t dst = address_of(next.dst);
    const std::uintptr_t src = address_of(next.src);
    bytes_ += next.bytes;
    if (dst == dst_end_ && src == src_end_) {
      entries_.back().end = bytes_;
    } else {
      prefetch_ahead(entries_.emplace_back(next.dst, next.src, bytes_));
    }
    dst_end_ = dst + next.bytes;
    src_end_ = src + next.bytes;
  }

  /// Says that the next piece is in another allocation on these sides. No driver copy may cross
  /// from one into its neighbour.
  void leave_allocation(bool dst, bool src) noexcept {
    dst_split_ = dst_split_ || dst;
    src_split_ = src_split_ || src;
    dst_end_ = dst || src ? no_end : dst_end_;
  }

  struct summary {
    address_range dst;
    address_range src;
    std::size_t dst_grain =
        0;                    ///< The bits of every destination's size and distance from the first.
    bool dst_ascends = true;  ///< Each destination starts after the one before has ended.
    layout_stats stats;
  };

  /// Call once, after the last `add`.
  [[gnu::noinline, gnu::flatten]] void finish() noexcept {
    summary all;
    const std::uintptr_t first_dst = address_of(entries_.front().dst);
    std::uintptr_t dst_end = first_dst;
    std::uintptr_t src_end = address_of(entries_.front().src);
    std::size_t src_bits = 0;
    std::size_t dst_gaps = 0;
    std::size_t src_gaps = 0;
    std::size_t descents = 0;
    for_each([&](const contiguous_copy& each) {
      const address_range dst = address_range::of(each.dst, each.bytes);
      const address_range src = address_range::of(each.src, each.bytes);
      all.dst.include(dst);
      all.src.include(src);
      all.dst_grain |= (dst.begin - first_dst) | each.bytes;
      src_bits |= src.begin;
      descents += dst.begin < dst_end ? 1 : 0;
      dst_gaps |= dst.begin ^ std::exchange(dst_end, dst.end);
      src_gaps |= src.begin ^ std::exchange(src_end, src.end);
    });
    all.dst_ascends = descents == 0;
    all.stats = {.pieces = size(),
                 .driver_copies = size(),
                 .word = widest_word(first_dst | all.dst_grain | src_bits),
                 .dst_contiguous = dst_gaps == 0 && !dst_split_,
                 .src_contiguous = src_gaps == 0 && !src_split_};
    summary_ = all;
  }

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] const summary& overall() const noexcept { return summary_; }

  [[nodiscard]] contiguous_copy front() const noexcept {
    return {entries_.front().dst, entries_.front().src, entries_.front().end};
  }

  template <class Visit>
  void for_each(Visit visit) const {
    std::size_t begin = 0;
    for (const entry& each : entries_) {
      prefetch_ahead(each);
      visit(contiguous_copy{each.dst, each.src, each.end - begin});
      begin = each.end;
    }
  }

  /// Visits the pieces in a window, cut at its ends.
  template <class Visit>
  void for_each_in(const layout_window part, Visit visit) const {
    auto current = std::partition_point(entries_.begin(), entries_.end(),
                                        [&](const entry& e) { return e.end <= part.offset; });
    std::size_t skipped = part.offset - (current == entries_.begin() ? 0 : current[-1].end);
    for (std::size_t done = 0; done < part.bytes; ++current, skipped = 0) {
      prefetch_ahead(*current);
      const std::size_t bytes = std::min(current->end - part.offset, part.bytes) - done;
      visit(contiguous_copy{part.dst != nullptr ? part.dst + done : current->dst + skipped,
                            part.src != nullptr ? part.src + done : current->src + skipped, bytes});
      done += bytes;
    }
  }

 private:
  struct entry {
    entry(std::byte* to, const std::byte* from, std::size_t total) noexcept
        : dst{to}, src{from}, end{total} {}

    std::byte* dst;
    const std::byte* src;
    std::size_t end;  ///< The bytes of this piece and all before it.
  };

  static constexpr std::uintptr_t no_end = UINTPTR_MAX;  ///< No piece continues from here.

  std::vector<entry> entries_;
  std::size_t bytes_ = 0;
  std::uintptr_t dst_end_ = no_end;
  std::uintptr_t src_end_ = no_end;
  bool dst_split_ = false;
  bool src_split_ = false;
  summary summary_;
};

/// A range of both operands, in elements.
struct element_range {
  std::size_t dst_offset;
  std::size_t src_offset;
  std::size_t count;
};

/// Pieces between two operands. `RangeAt` gives each as an `element_range`, or throws.
template <class RangeAt>
struct pieces_between {
  endpoints both;
  std::size_t element_size;
  std::size_t count;
  RangeAt range_at;

  [[nodiscard]] contiguous_copy at(std::size_t index) const {
    const element_range given = range_at(index);
    if (given.count == 0) {
      return {nullptr, nullptr, 0};
    }
    std::size_t bytes = 0;
    const bool too_long = __builtin_mul_overflow(given.count, element_size, &bytes);
    const auto start = [&](const memory_ref& side, std::size_t offset, const char* role) {
      std::size_t skipped = 0;
      if (too_long || __builtin_mul_overflow(offset, element_size, &skipped) ||
          skipped > side.bytes || bytes > side.bytes - skipped) {
        throw_invalid_argument(
            "piece %zu, of %zu elements at offset %zu, is out of range of the %s's %zu elements",
            index, given.count, offset, role, side.bytes / element_size);
      }
      return side.data + skipped;
    };
    return {start(both.dst, given.dst_offset, "destination"),
            start(both.src, given.src_offset, "source"), bytes};
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] piece_list merged() const {
    const pieces_between self = *this;  // A local copy stays in registers.
    piece_list pieces;
    pieces.reserve(count);
    for (std::size_t index = 0; index < self.count; ++index) {
      if (const contiguous_copy next = self.at(index); next.bytes != 0) {
        pieces.add(next);
      }
    }
    return pieces;
  }
};

/// Borrows any `pieces_between`. The loop over the pieces stays compiled for the caller's types.
class any_pieces {
 public:
  template <class RangeAt>
  // NOLINTNEXTLINE(google-explicit-constructor): this is a parameter type.
  any_pieces(const pieces_between<RangeAt>& given) noexcept
      : both{given.both},
        count{given.count},
        given_{&given},
        at_{[](const void* self, std::size_t index) {
          return static_cast<const pieces_between<RangeAt>*>(self)->at(index);
        }},
        merged_{[](const void* self) {
          return static_cast<const pieces_between<RangeAt>*>(self)->merged();
        }} {}

  [[nodiscard]] contiguous_copy at(std::size_t index) const { return at_(given_, index); }
  [[nodiscard]] piece_list merged() const { return merged_(given_); }

  const endpoints& both;
  const std::size_t count;

 private:
  const void* given_;
  contiguous_copy (*at_)(const void*, std::size_t);
  piece_list (*merged_)(const void*);
};

}  // namespace GPUFERRY_NAMESPACE::detail
