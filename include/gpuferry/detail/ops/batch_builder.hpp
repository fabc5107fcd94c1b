#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/piece_layout.hpp>
#include <gpuferry/detail/ops/strided_copy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The pieces of a batch that go between one kind of memory and another, and so take one route.
struct batch_group : described_copy {
  piece_layout* pieces = nullptr;  ///< The layout, if it is one of those.
  std::size_t first_pair = 0;      ///< One of the pairs in it, for messages.

  /// `dst_side` and `src_side` describe memory that holds the first piece. Pieces that have merged
  /// into one flat copy get no layout.
  batch_group(const operand& dst_side, const operand& src_side, piece_list&& list)
      : batch_group{dst_side, src_side, list.bytes(), nullptr} {
    dst.data = list.front().dst;
    src.data = const_cast<std::byte*>(list.front().src);
    // Part of a pageable operand may be pinned after all, which its layout finds out as it goes.
    if (list.size() > 1 || dst.is_pageable() || src.is_pageable()) {
      auto made = std::make_shared<piece_layout>(std::move(list));
      pieces = made.get();
      layout = std::move(made);
    }
  }

  batch_group(const operand& dst_side, const operand& src_side, std::size_t bytes,
              std::shared_ptr<const copy_layout> made)
      : described_copy{dst_side, src_side, std::move(made)} {
    dst.bytes = src.bytes = bytes;
  }
};

/// Pieces that have been described, checked and merged.
struct batch {
  std::vector<batch_group> groups;
  std::vector<allocation*> other_owners;  ///< In use beside those of the groups' operands.
  /// The pairs with a compressed side, by their numbers. They are described when they run.
  std::vector<std::pair<std::size_t, endpoints>> compressed;
  compressed_batch_runner run_compressed = nullptr;

  [[nodiscard]] bool empty() const noexcept { return groups.empty() && compressed.empty(); }
};

/// A span of other code's virtual memory may start and end where nothing is mapped, so only the
/// part from the first piece to the last is described.
[[nodiscard]] inline memory_ref part_in_use(memory_ref whole, const address_range& pieces) {
  if (whole.owner == nullptr && whole.data != nullptr &&
      (whole.declared_on_device ||
       (pieces.begin != address_of(whole.data) && !has_static_storage(whole.data) &&
        query_pointer(whole.data).unmapped()))) {
    whole.data += pieces.begin - address_of(whole.data);
    whole.bytes = pieces.end - pieces.begin;
  }
  return whole;
}

/// Describes the two operands of pieces that lie in these ranges, and leaves them in `name`.
inline void describe_sides(const endpoints& both, const address_range& dst,
                           const address_range& src, operation_name& name,
                           const call_context& call) {
  name.dst = describe_scattered(part_in_use(both.dst, dst), "destination", call.stream, call.state);
  name.src = describe_scattered(part_in_use(both.src, src), "source", call.stream, call.state);
}

/// Describes one side of many pairs. Those of a caching allocator lie in a few allocations, and
/// CUDA is asked only about the first two of a run in one.
class side_describer {
 public:
  side_describer(const char* role, const call_context& call) noexcept : role_{role}, call_{call} {}

  [[nodiscard]] operand operator()(const memory_ref& given) {
    const address_range wanted = address_range::of(given.data, given.bytes);
    if (given.owner == nullptr && known_.begin <= wanted.begin && wanted.begin < wanted.end &&
        wanted.end <= known_.end &&
        call_.state.memory.index.find(given.data, given.bytes) == nullptr) {
      static_cast<memory_ref&>(last_) = given;
      return last_;
    }
    const std::uintptr_t before = last_.base;
    last_ = describe_scattered(given, role_, call_.stream, call_.state);
    known_ = {};
    asked_about_ = last_.base == before ? asked_about_ : 0;
    // Parts of a reservation of virtual memory may differ.
    if (last_.base == before && last_.on_device() && last_.owner == nullptr &&
        std::exchange(asked_about_, before) != before && !is_virtual_memory(given.data)) {
      const pointer_attributes whole = query_pointer(given.data);
      known_ = {whole.start, whole.start + whole.size};
    }
    return last_;
  }

 private:
  const char* role_;
  const call_context& call_;
  operand last_{};
  address_range known_;  ///< All of it is like `last_`.
  std::uintptr_t asked_about_ = 0;
};

/// Two operands that stand for all those that can take their route.
struct route_sample {
  operand dst;
  operand src;
  peer_visibility visibility = dst.on_device() && src.on_device() && dst.device != src.device
                                   ? least_visibility(dst, src)
                                   : peer_visibility::with_peer_access;

  [[nodiscard]] bool is_like(const route_sample& other) const noexcept {
    const auto alike = [](const operand& a, const operand& b) {
      return a.kind == b.kind && a.device == b.device && a.source == b.source &&
             a.unreachable_by_kernels == b.unreachable_by_kernels;
    };
    return alike(dst, other.dst) && alike(src, other.src) && visibility == other.visibility;
  }
};

/// Sorts pieces and boxes of unrelated memory into groups.
class batch_builder {
 public:
  /// Says between which operands the pieces lie that are added next.
  void select(const route_sample& next, std::size_t pair) {
    current_ = static_cast<std::size_t>(
        find_where(kinds_, [&](const kind& each) { return each.sample.is_like(next); }) -
        kinds_.begin());
    if (current_ == kinds_.size()) {
      kinds_.push_back({next, pair});
      lists_.emplace_back();
    }
    route_sample& first = kinds_[current_].sample;
    for (const auto side : {&route_sample::dst, &route_sample::src}) {
      if (allocation* alloc = (next.*side).owner; alloc != (first.*side).owner) {
        made_.other_owners.push_back(alloc);
      }
    }
    selected_ = {next.dst.base, next.src.base};
  }

  void add(const contiguous_copy& piece) {
    kind& own = kinds_[current_];
    const auto leaves = [&](std::size_t side, const operand& sample) {
      return std::exchange(own.last_bases[side], selected_[side]) != selected_[side] &&
             sample.kind != memory_kind::pageable && lists_[current_].size() != 0;
    };
    const bool leaves_dst = leaves(0, own.sample.dst);
    const bool leaves_src = leaves(1, own.sample.src);
    lists_[current_].leave_allocation(leaves_dst, leaves_src);
    lists_[current_].add(piece, !leaves_dst && !leaves_src);
  }

  void add(const box& shape) {
    kind& own = kinds_[current_];
    if (shape.rank == 0) {
      add(contiguous_copy{shape.dst, shape.src, shape.row_bytes});
    } else {
      own.boxes.push_back(ordered_for(shape, own.sample.dst, own.sample.src));
    }
  }

  void add_compressed(const pair_ref& pair, std::size_t index) {
    made_.compressed.emplace_back(index, pair.both);
    made_.run_compressed = pair.compressed;
    compressed_.add({pair.both.dst.data, pair.both.src.data, pair.both.src.bytes}, false);
  }

  /// Call once, after the last `add`. A list is empty if its group has only boxes.
  std::span<const piece_list> finish_lists() {
    if (compressed_.size() != 0) {
      lists_.push_back(std::move(compressed_));
    }
    for (piece_list& list : lists_) {
      if (list.size() != 0) {
        list.finish();
      }
    }
    return lists_;
  }

  /// Call after `finish_lists`.
  [[nodiscard]] batch take() {
    remove_duplicates(made_.other_owners);
    for (std::size_t index = 0; index < kinds_.size(); ++index) {
      const std::size_t before = made_.groups.size();
      add_groups(kinds_[index], lists_[index]);
      for (batch_group& added : std::span{made_.groups}.subspan(before)) {
        added.first_pair = kinds_[index].first_pair;
      }
    }
    return std::move(made_);
  }

 private:
  struct kind {
    route_sample sample;
    std::size_t first_pair;
    std::array<std::uintptr_t, 2> last_bases{};  ///< Of the last piece's destination and source.
    std::vector<box> boxes{};
  };

  /// Small boxes share a group, with a few small pieces too, so that one launch moves all the faces
  /// of a grid. Permuted ones of middle size share another, so that they cross the link back to
  /// back.
  void add_groups(const kind& own, piece_list& list) {
    const auto add_boxes = [&](const std::vector<box>& boxes, bool permuted) {
      std::size_t bytes = 0;
      for (const box& each : boxes) {
        bytes += each.bytes();
      }
      if (!boxes.empty()) {
        made_.groups.emplace_back(own.sample.dst, own.sample.src, bytes,
                                  layout_of(boxes, permuted));
      }
    };
    std::vector<box> small;
    std::vector<box> permuted;
    for (const box& each : own.boxes) {
      const layout_stats stats =
          each.bytes() >= tuning::permuted_scratch_from ? stats_of(each) : layout_stats{};
      if (each.bytes() > tuning::largest_listed_box ||
          (stats.permuted && !suits_engine(stats, !own.sample.src.on_host(), each.bytes()))) {
        add_boxes({each}, false);
      } else {
        (stats.permuted ? permuted : small).push_back(each);
      }
    }
    add_boxes(permuted, true);
    if (!small.empty() && list.size() <= kernel::boxes_arguments::capacity &&
        list.bytes() <= tuning::largest_listed_box) {
      list.for_each(
          [&](const contiguous_copy& each) { small.emplace_back(each.dst, each.src, each.bytes); });
    } else if (list.size() != 0) {
      made_.groups.emplace_back(own.sample.dst, own.sample.src, std::move(list));
    }
    add_boxes(small, false);
  }

  std::vector<kind> kinds_;
  std::vector<piece_list> lists_;
  piece_list compressed_;  ///< Only to find overlaps.
  std::size_t current_ = 0;
  std::array<std::uintptr_t, 2> selected_{};
  batch made_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
