#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/bytes.hpp>
#include <gpuferry/detail/planning/scatter.hpp>

namespace gpuferry::detail {

/// A contiguous copy.
struct run {
  std::byte* dst;
  const std::byte* src;
  std::size_t bytes;
};

/// Runs in the order given, with those that continue one another on both sides merged.
class piece_list {
 public:
  void reserve(std::size_t runs) { entries_.reserve(runs); }

  /// The run must not be empty. No driver copy may cross from one allocation into its neighbour,
  /// so sides that can be in several say where theirs start.
  void add(const run& next, std::uintptr_t dst_base = 0, std::uintptr_t src_base = 0) {
    const bool first = entries_.empty();
    const bool same_dst = std::exchange(dst_base_, dst_base) == dst_base;
    const bool same_src = std::exchange(src_base_, src_base) == src_base;
    const bool dst_continues = !first && same_dst && address_of(next.dst) == dst_end_;
    const bool src_continues = !first && same_src && address_of(next.src) == src_end_;
    bytes_ += next.bytes;
    if (dst_continues && src_continues) {
      entries_.back().end = bytes_;
    } else {
      entries_.push_back({next.dst, next.src, bytes_});
      dst_gaps_ = dst_gaps_ || (!first && !dst_continues);
      src_gaps_ = src_gaps_ || (!first && !src_continues);
      dst_ascends_ = dst_ascends_ && address_of(next.dst) >= dst_end_;
    }
    dst_end_ = address_of(next.dst) + next.bytes;
    src_end_ = address_of(next.src) + next.bytes;
    dst_hull_.include({address_of(next.dst), dst_end_});
    src_hull_.include({address_of(next.src), src_end_});
    alignment_bits_ |= address_of(next.dst) | address_of(next.src) | next.bytes;
  }

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] const hull& dst_hull() const noexcept { return dst_hull_; }
  [[nodiscard]] const hull& src_hull() const noexcept { return src_hull_; }

  /// Whether each destination starts after the one before has ended.
  [[nodiscard]] bool dst_ascends() const noexcept { return dst_ascends_; }

  [[nodiscard]] run front() const noexcept {
    return {entries_.front().dst, entries_.front().src, entries_.front().end};
  }

  [[nodiscard]] scatter facts() const noexcept {
    return {size(), size(), widest_word(alignment_bits_), false, !dst_gaps_, !src_gaps_};
  }

  template <class Visit>
  void for_each(Visit visit) const {
    std::size_t begin = 0;
    for (const entry& each : entries_) {
      visit(run{each.dst, each.src, each.end - begin});
      begin = each.end;
    }
  }

  /// Visits the runs in a window, cut at its ends.
  template <class Visit>
  void for_each_in(const window& part, Visit visit) const {
    auto current = std::partition_point(entries_.begin(), entries_.end(),
                                        [&](const entry& e) { return e.end <= part.offset; });
    std::size_t skipped = part.offset - (current == entries_.begin() ? 0 : current[-1].end);
    for (std::size_t done = 0; done < part.bytes; ++current, skipped = 0) {
      const std::size_t bytes = std::min(current->end - part.offset, part.bytes) - done;
      visit(run{part.dst != nullptr ? part.dst + done : current->dst + skipped,
                part.src != nullptr ? part.src + done : current->src + skipped, bytes});
      done += bytes;
    }
  }

 private:
  struct entry {
    std::byte* dst;
    const std::byte* src;
    std::size_t end;  ///< The bytes of this run and all before it.
  };

  std::vector<entry> entries_;
  std::size_t bytes_ = 0;
  std::size_t alignment_bits_ = 0;
  std::uintptr_t dst_end_ = 0;
  std::uintptr_t src_end_ = 0;
  std::uintptr_t dst_base_ = 0;
  std::uintptr_t src_base_ = 0;
  hull dst_hull_;
  hull src_hull_;
  bool dst_gaps_ = false;
  bool src_gaps_ = false;
  bool dst_ascends_ = true;
};

}  // namespace gpuferry::detail
