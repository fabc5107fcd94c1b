#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/arguments/scatter.hpp>
#include <gpuferry/detail/bytes.hpp>

namespace gpuferry::detail {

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

/// Runs in the order given, with those that continue one another on both sides merged.
class piece_list {
 public:
  void reserve(std::size_t runs) { entries_.reserve(runs); }

  /// The run must not be empty.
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

  /// Says that the next run is in another allocation on these sides. No driver copy may cross from
  /// one into its neighbour.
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

  /// Visits the runs in a window, cut at its ends.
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
    std::size_t end;  ///< The bytes of this run and all before it.
  };

  static constexpr std::uintptr_t no_end = UINTPTR_MAX;  ///< No run continues from here.

  std::vector<entry> entries_;
  std::size_t bytes_ = 0;
  std::uintptr_t dst_end_ = no_end;
  std::uintptr_t src_end_ = no_end;
  bool dst_split_ = false;
  bool src_split_ = false;
  summary summary_;
};

}  // namespace gpuferry::detail
