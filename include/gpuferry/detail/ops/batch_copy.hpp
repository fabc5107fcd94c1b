#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/exec/piece_layout.hpp>
#include <gpuferry/detail/ops/scattered_transfer.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The pieces of a batch that go between one kind of memory and another, and so take one route.
struct batch_group {
  operand dst;
  operand src;
  std::shared_ptr<piece_layout> layout;  ///< Null if the pieces merged into one flat copy.

  /// `dst_side` and `src_side` describe memory that holds the first piece.
  batch_group(const operand& dst_side, const operand& src_side, piece_list&& pieces)
      : dst{dst_side}, src{src_side} {
    dst.data = pieces.front().dst;
    src.data = const_cast<std::byte*>(pieces.front().src);
    dst.bytes = src.bytes = pieces.bytes();
    // Part of a pageable operand may be pinned after all, which its layout finds out as it goes.
    if (pieces.size() > 1 || dst.is_pageable() || src.is_pageable()) {
      layout = std::make_shared<piece_layout>(std::move(pieces));
    }
  }
};

/// Pieces that have been described, checked and merged.
struct batch {
  std::vector<batch_group> groups;
  std::vector<allocation*> other_blocks;  ///< In use beside those of the groups' operands.
};

/// The operation for a batch of several groups. All are planned before any is enqueued.
class batch_operation {
 public:
  batch_operation(const batch& pieces, const call_context& call)
      : pieces_{&pieces}, stream_{call.stream} {
    for (const batch_group& group : pieces.groups) {
      groups_.emplace_back(group.dst, group.src, call, group.layout);
    }
    unready_ = groups_.begin();
  }

  void plan() {
    std::for_each(unready_, groups_.end(), [](scattered_transfer& group) { group.plan(); });
  }

  [[nodiscard]] bool acquire() {
    while (unready_ != groups_.end() && unready_->acquire()) {
      ++unready_;
    }
    return unready_ == groups_.end();
  }

  /// Reports the largest group's plan.
  [[gnu::cold]] void explain(explanation& result) const {
    std::size_t largest = 0;
    bool blocks = false;
    auto described = pieces_->groups.begin();
    for (const scattered_transfer& group : groups_) {
      explanation part;
      group.explain(part);
      blocks = blocks || part.blocks_caller;
      if (const std::size_t bytes = described++->src.bytes; bytes > largest) {
        largest = bytes;
        result = part;
      }
    }
    result.blocks_caller = blocks;
    if (pieces_->groups.size() > 1) {
      result.reason += format(" That is for the largest of %zu groups of pairs with a route each.",
                              pieces_->groups.size());
    }
  }

  void enqueue() try {
    enqueue_using(*stream_, pieces_->other_blocks, [&] {
      for (scattered_transfer& group : groups_) {
        group.enqueue();
      }
    });
  } catch (...) {
    for (const scattered_transfer& group : groups_) {
      group.stop();
    }
    throw;
  }

 private:
  const batch* pieces_;
  const resolved_stream* stream_;
  linked_list<scattered_transfer> groups_;
  linked_list<scattered_transfer>::iterator unready_;  ///< The first that has not acquired.
};

/// Steps 2 to 4 of a batch.
[[gnu::noinline]] inline void run_batch(const batch& pieces, const call_context& call) {
  if (pieces.groups.size() == 1 && pieces.other_blocks.empty()) {  // It needs no list.
    const batch_group& only = pieces.groups.front();
    scattered_transfer operation{only.dst, only.src, call, only.layout};
    return run(operation, call);
  }
  batch_operation operation{pieces, call};
  run(operation, call);
}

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

/// Pieces between two operands.
struct related_pieces : any_pieces {
  /// The only piece as a flat copy, unless there are more or it overlaps itself. A device variable
  /// is recognised only by its start, which the piece may lack.
  [[nodiscard]] std::optional<endpoints> as_flat() const {
    if (count != 1 || has_static_storage(both.dst.data) || has_static_storage(both.src.data)) {
      return std::nullopt;
    }
    contiguous_copy only{};
    try {
      only = at(0);
    } catch (const invalid_argument&) {
      rethrow_from("batch of 1 piece");
    }
    if (overlap(only.dst, only.bytes, only.src, only.bytes)) {
      return std::nullopt;
    }
    endpoints flat = both;
    flat.dst.data = only.dst;
    flat.src.data = const_cast<std::byte*>(only.src);
    flat.dst.bytes = flat.src.bytes = only.bytes;
    return flat;
  }

  [[nodiscard]] batch describe(operation_name& name, const call_context& call) const {
    piece_list pieces = merged();
    batch made;
    if (pieces.size() != 0) {
      pieces.finish();
      name.dst = describe_scattered(part_in_use(both.dst, pieces.overall().dst), "destination",
                                    call.stream, call.state);
      name.src = describe_scattered(part_in_use(both.src, pieces.overall().src), "source",
                                    call.stream, call.state);
      require_no_conflict({&pieces, 1}, count, [&](std::size_t index) { return at(index); });
      made.groups.emplace_back(*name.dst, *name.src, std::move(pieces));
    }
    return made;
  }
};

/// Pairs of unrelated memory.
struct unrelated_pairs {
  pair_list pairs;
  std::size_t count = pairs.count;

  [[nodiscard]] contiguous_copy at(std::size_t index) const noexcept {
    const endpoints& both = pairs[index];
    return {both.dst.data, both.src.data, both.src.bytes};
  }

  [[nodiscard]] batch describe(operation_name& /*name*/, const call_context& call) const {
    std::vector<sample> samples;
    std::vector<piece_list> lists;
    batch made;
    for (std::size_t index = 0; index < count; ++index) {
      const endpoints& both = pairs[index];
      if (both.dst.bytes != both.src.bytes) {
        throw_invalid_argument(
            "piece %zu needs equal sizes, but its destination has %zu bytes and its source %zu",
            index, both.dst.bytes, both.src.bytes);
      }
      if (both.src.bytes == 0) {
        continue;
      }
      const sample next = sample::of(both, index, call.stream, call.state);
      const auto group = static_cast<std::size_t>(
          std::find_if(samples.begin(), samples.end(), [&](auto& s) { return s.is_like(next); }) -
          samples.begin());
      if (group == samples.size()) {
        samples.push_back(next);
        lists.emplace_back();
      }
      const auto leaves = [](operand& last, const operand& now) {
        return std::exchange(last.base, now.base) != now.base && now.kind != memory_kind::pageable;
      };
      const bool leaves_dst = leaves(samples[group].dst, next.dst);
      const bool leaves_src = leaves(samples[group].src, next.src);
      lists[group].leave_allocation(leaves_dst, leaves_src);
      lists[group].add(at(index), !leaves_dst && !leaves_src);
      for (const auto side : {&sample::dst, &sample::src}) {
        if (allocation* block = (next.*side).owner; block != (samples[group].*side).owner) {
          made.other_blocks.push_back(block);
        }
      }
    }
    remove_duplicates(made.other_blocks);
    for (piece_list& list : lists) {
      list.finish();
    }
    if (!lists.empty()) {
      require_no_conflict(lists, count, [&](std::size_t index) { return at(index); });
    }
    for (std::size_t group = 0; group < lists.size(); ++group) {
      made.groups.emplace_back(samples[group].dst, samples[group].src, std::move(lists[group]));
    }
    return made;
  }

 private:
  /// A pair that stands for all those that can take its route.
  struct sample {
    operand dst;
    operand src;
    peer_visibility visibility = peer_visibility::with_peer_access;

    static sample of(const endpoints& both, std::size_t index, const resolved_stream* stream,
                     process_state& state) try {
      sample made{describe_scattered(both.dst, "destination", stream, state),
                  describe_scattered(both.src, "source", stream, state)};
      if (made.dst.on_device() && made.src.on_device() && made.dst.device != made.src.device) {
        made.visibility = least_visibility(made.dst, made.src);
      }
      return made;
    } catch (const invalid_argument& cause) {
      throw_invalid_argument("piece %zu: %s", index, cause.what());
    }

    [[nodiscard]] bool is_like(const sample& other) const noexcept {
      const auto alike = [](const operand& a, const operand& b) {
        return a.kind == b.kind && a.device == b.device && a.source == b.source &&
               a.unreachable_by_kernels == b.unreachable_by_kernels;
      };
      return alike(dst, other.dst) && alike(src, other.src) && visibility == other.visibility;
    }
  };
};

/// Step 1 of a batch. Calls `use(batch, call)` unless all the pieces are empty.
template <class Pieces, class Use>
void with_batch(const Pieces& pieces, const request& arguments, Use use) {
  if (pieces.count == 0) {
    return;
  }
  operation_name name{"batch", pieces.count, "pieces"};
  with_stream(arguments, name, [&](const call_context& call) {
    if (batch described = pieces.describe(name, call); !described.groups.empty()) {
      use(described, call);
    }
  });
}

GPUFERRY_DETAIL_ENTRY void copy_pieces(const any_pieces& pieces, const request& arguments) {
  const related_pieces related{pieces};
  if (const std::optional<endpoints> flat = related.as_flat()) {
    return copy_flat(*flat, arguments);
  }
  with_batch(related, arguments, run_batch);
}

GPUFERRY_DETAIL_ENTRY void copy_pieces(const pair_list& pairs, const request& arguments) {
  with_batch(unrelated_pairs{pairs}, arguments, run_batch);
}

GPUFERRY_DETAIL_ENTRY void require_list_on_host(const void* list) try {
  require_usable_process();
  require_readable_by_host(list, "list of pieces or ids");
} catch (const error&) {
  rethrow_from("batch");
}

}  // namespace GPUFERRY_NAMESPACE::detail
