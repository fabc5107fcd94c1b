#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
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
  bool permuted = false;  ///< The two sides are dense along different axes, as in a transpose.
  // How many of each side's bytes lie end to end, in the order of the copy; the least of a list.
  std::size_t dst_run = 0;
  std::size_t src_run = 0;
  // How many of them one 2D copy can take.
  std::size_t dst_plane = 0;
  std::size_t src_plane = 0;
  std::size_t pieces_for_each_id = 0;  ///< Unless 0, a kernel finds the pieces from ids.
  bool only_for_cpu = false;           ///< No kernel knows the layout.

  /// How many bytes of one side lie end to end, on average, in a transfer of `bytes`.
  [[nodiscard]] std::size_t run_of(bool dst, std::size_t bytes) const noexcept {
    return (dst ? dst_contiguous : src_contiguous)
               ? bytes
               : std::max(dst ? dst_run : src_run, bytes / pieces);
  }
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

  [[nodiscard]] layout_window subwindow(std::size_t skipped, std::size_t kept) const noexcept {
    return {offset + skipped, kept, dst != nullptr ? dst + skipped : nullptr,
            src != nullptr ? src + skipped : nullptr};
  }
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
  /// The piece must not be empty. With `joins` false it stays apart from the one before.
  void add(const contiguous_copy& next, bool joins = true) {
    if (joins && !entries_.empty() && continues(piece_at(size() - 1), next)) {
      entries_.back().end += next.bytes;
    } else {
      entries_.emplace_back(next.dst, next.src, bytes() + next.bytes);
    }
  }

  /// The list of `at(0)` to `at(count - 1)`, less the empty ones. It is the same as calling `add`
  /// for each, but keeps its state in registers.
  template <class At>
  [[nodiscard]] static piece_list of(std::size_t count, At at) {
    piece_list made;
    made.entries_.resize(count);
    entry* next = made.entries_.data();
    contiguous_copy last{};
    std::size_t total = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const contiguous_copy given = at(index);
      total += given.bytes;
      if (given.bytes == 0) [[unlikely]] {
        continue;
      }
      if (continues(std::exchange(last, given), given) && total != given.bytes) {
        next[-1].end = total;
      } else {
        prefetch_ahead(*next);
        *next++ = {given.dst, given.src, total};
      }
    }
    made.entries_.resize(static_cast<std::size_t>(next - made.entries_.data()));
    return made;
  }

  /// Says that the pieces are in more than one allocation on these sides. No driver copy may cross
  /// from one into its neighbour.
  void leave_allocation(bool dst, bool src) noexcept {
    dst_split_ = dst_split_ || dst;
    src_split_ = src_split_ || src;
  }

  struct summary {
    address_range dst;
    address_range src;
    std::size_t dst_grain =
        0;  ///< Its lowest bit divides each destination's size and distance from the first.
    bool dst_ascends = true;  ///< Each destination starts after the one before has ended.
    layout_stats stats;
  };

  /// Call once, after the last `add`.
  [[gnu::noinline, gnu::flatten]] void finish() noexcept {
    address_range dst;
    address_range src;
    std::size_t dst_grain = 0;
    std::size_t src_bits = 0;
    const std::uintptr_t first_dst = address_of(entries_.front().dst);
    for_each([&](const contiguous_copy& each) {
      dst.include(address_range::of(each.dst, each.bytes));
      src.include(address_range::of(each.src, each.bytes));
      dst_grain |= (address_of(each.dst) ^ first_dst) | each.bytes;
      src_bits |= address_of(each.src);
    });
    const auto dst_follows = [](const contiguous_copy& a, const entry& b) {
      return address_of(a.dst) + a.bytes <= address_of(b.dst);
    };
    const auto src_adjoins = [](const contiguous_copy& a, const entry& b) {
      return a.src + a.bytes == b.src;
    };
    const bool dst_ascends = all_neighbours(dst_follows);
    summary_ = {dst,
                src,
                dst_grain,
                dst_ascends,
                {.pieces = size(),
                 .driver_copies = size(),
                 .word = widest_word(first_dst | dst_grain | src_bits),
                 .dst_contiguous = dst_ascends && dst.end - dst.begin == bytes() && !dst_split_,
                 .src_contiguous =
                     src.end - src.begin == bytes() && all_neighbours(src_adjoins) && !src_split_}};
  }

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::size_t bytes() const noexcept {
    return entries_.empty() ? 0 : entries_.back().end;
  }
  [[nodiscard]] const summary& overall() const noexcept { return summary_; }

  [[nodiscard]] contiguous_copy front() const noexcept { return piece_at(0); }

  /// Stops when `visit` returns false.
  template <class Visit>
  void for_each_while(Visit visit) const {
    std::size_t begin = 0;
    for (const entry& each : entries_) {
      prefetch_ahead(each);
      const std::size_t end = each.end;
      if (!visit(contiguous_copy{each.dst, each.src, end - std::exchange(begin, end)})) {
        return;
      }
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for_each_while([&](const contiguous_copy& each) {
      visit(each);
      return true;
    });
  }

  /// Visits the pieces in a window, cut at its ends.
  template <class Visit>
  void for_each_in(const layout_window part, Visit visit) const {
    if (part.bytes == bytes() && part.dst == nullptr && part.src == nullptr) {
      return for_each(visit);
    }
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
    // NOLINTNEXTLINE(*-member-init,modernize-use-equals-default): `resize` must not write them all.
    entry() noexcept {}
    entry(std::byte* to, const std::byte* from, std::size_t total) noexcept
        : dst{to}, src{from}, end{total} {}

    std::byte* dst;
    const std::byte* src;
    std::size_t end;  ///< The bytes of this piece and all before it.
  };

  [[nodiscard]] static bool continues(const contiguous_copy& last,
                                      const contiguous_copy& next) noexcept {
    return address_of(last.dst) + last.bytes == address_of(next.dst) &&
           address_of(last.src) + last.bytes == address_of(next.src);
  }

  [[nodiscard]] contiguous_copy piece_at(std::size_t index) const noexcept {
    const entry& own = entries_[index];
    return {own.dst, own.src, own.end - (index == 0 ? 0 : entries_[index - 1].end)};
  }

  template <class Predicate>
  [[nodiscard]] bool all_neighbours(Predicate holds) const noexcept {
    std::size_t index = 1;
    while (index < size() && holds(piece_at(index - 1), entries_[index])) {
      ++index;
    }
    return index == size();
  }

  std::vector<entry> entries_;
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
  std::array<std::span<const std::byte>, 2> lists;  ///< What `range_at` reads.
  std::size_t dst_elements = both.dst.bytes / element_size;
  std::size_t src_elements = both.src.bytes / element_size;

  [[nodiscard]] contiguous_copy at(std::size_t index) const {
    const element_range given = range_at(index);
    if (given.count == 0) {
      return {nullptr, nullptr, 0};
    }
    const auto start = [&](const memory_ref& side, std::size_t elements, std::size_t offset,
                           const char* role) {
      if (std::size_t end = 0;
          __builtin_add_overflow(offset, given.count, &end) || end > elements) {
        throw_invalid_argument(
            "piece %zu, of %zu elements at offset %zu, is out of range of the %s's %zu elements",
            index, given.count, offset, role, elements);
      }
      return side.data + offset * element_size;
    };
    return {start(both.dst, dst_elements, given.dst_offset, "destination"),
            start(both.src, src_elements, given.src_offset, "source"), given.count * element_size};
  }

  [[gnu::noinline, gnu::flatten]] void list(std::size_t first,
                                            std::span<contiguous_copy> into) const {
    const pieces_between self = *this;
    for (contiguous_copy& each : into) {
      each = self.at(first++);
    }
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] piece_list merged() const {
    // A copy of this object stays in registers.
    return piece_list::of(count, [self = *this](std::size_t index) { return self.at(index); });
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
        lists{given.lists},
        given_{&given},
        list_{[](const void* self, std::size_t first, std::span<contiguous_copy> into) {
          static_cast<const pieces_between<RangeAt>*>(self)->list(first, into);
        }},
        merged_{[](const void* self) {
          return static_cast<const pieces_between<RangeAt>*>(self)->merged();
        }} {}

  [[nodiscard]] contiguous_copy at(std::size_t index) const {
    contiguous_copy found{};
    list(index, {&found, 1});
    return found;
  }
  void list(std::size_t first, std::span<contiguous_copy> into) const {
    list_(given_, first, into);
  }
  [[nodiscard]] piece_list merged() const { return merged_(given_); }

  const endpoints& both;
  const std::size_t count;
  const std::array<std::span<const std::byte>, 2> lists;

 private:
  const void* given_;
  void (*list_)(const void*, std::size_t, std::span<contiguous_copy>);
  piece_list (*merged_)(const void*);
};

}  // namespace GPUFERRY_NAMESPACE::detail
