#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/arguments/pieces.hpp>
#include <gpuferry/detail/insider.hpp>
#include <gpuferry/detail/paths/piece_cargo.hpp>
#include <gpuferry/detail/planning/piece_conflicts.hpp>
#include <gpuferry/detail/serve.hpp>

namespace gpuferry::detail {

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
    // Part of a pageable operand may be pinned after all, which a cargo finds out as it goes.
    if (pieces.size() > 1 || dst.is_pageable() || src.is_pageable()) {
      layout = std::make_shared<piece_layout>(std::move(pieces));
    }
  }
};

/// Pieces that have been checked and merged.
struct batch {
  std::vector<batch_group> groups;
  std::vector<allocation*> other_blocks;  ///< In use beside those of the groups' operands.

  /// Plans every group before it queues any.
  [[gnu::noinline]] void submit(const request& call, const resolved_stream* stream,
                                process_state& state) const {
    if (groups.size() == 1 && other_blocks.empty()) {
      transfer only{groups[0].dst, groups[0].src, stream, call.options, state, groups[0].layout};
      return carry_out(call, only);
    }
    std::list<transfer> planned;
    for (const batch_group& group : groups) {
      planned.emplace_back(group.dst, group.src, stream, call.options, state, group.layout);
    }
    if (call.explanation != nullptr) {
      return explain(planned, *call.explanation);
    }
    try {
      enqueue_using(*stream, other_blocks, [&] {
        for (transfer& group : planned) {
          group.enqueue();
        }
      });
    } catch (...) {
      for (const transfer& group : planned) {
        group.stop();
      }
      throw;
    }
  }

 private:
  [[gnu::cold]] void explain(const std::list<transfer>& planned, route& way) const {
    std::size_t largest = 0;
    bool blocks = false;
    auto group = groups.begin();
    for (const transfer& each : planned) {
      const route part = each.explain();
      blocks = blocks || part.blocks_caller;
      if (const std::size_t bytes = group++->src.bytes; bytes > largest) {
        largest = bytes;
        way = part;
      }
    }
    way.blocks_caller = blocks;
    if (groups.size() > 1) {
      way.reason += format(" That is for the largest of %zu groups of pairs with a route each.",
                           groups.size());
    }
  }
};

/// Pieces between two operands.
struct related_pieces : any_pieces {
  /// The only piece as a flat copy, unless there are more or it overlaps itself.
  [[nodiscard]] std::optional<endpoints> as_flat() const {
    if (count != 1) {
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

  [[nodiscard]] batch collect(operand_locations& found, const resolved_stream* stream,
                              process_state& state) const {
    piece_list pieces = merged();
    batch made;
    if (pieces.size() != 0) {
      found.dst = describe_scattered(both.dst, "destination", stream, state);
      found.src = describe_scattered(both.src, "source", stream, state);
      pieces.finish();
      require_no_conflict({&pieces, 1}, count, [&](std::size_t index) { return at(index); });
      made.groups.emplace_back(*found.dst, *found.src, std::move(pieces));
    }
    return made;
  }
};

/// Unrelated pairs. `Pair` has a friend `endpoints_in`.
template <class Pair>
struct unrelated_pairs {
  std::span<const Pair> pairs;
  std::size_t count = pairs.size();

  [[nodiscard]] contiguous_copy at(std::size_t index) const noexcept {
    const endpoints& both = access::contents(pairs[index]);
    return {both.dst.data, both.src.data, both.src.bytes};
  }

  [[nodiscard]] batch collect(operand_locations& /*found*/, const resolved_stream* stream,
                              process_state& state) const {
    std::vector<sample> samples;
    std::vector<piece_list> lists;
    batch made;
    for (std::size_t index = 0; index < count; ++index) {
      const endpoints& both = access::contents(pairs[index]);
      if (both.dst.bytes != both.src.bytes) {
        throw_invalid_argument(
            "piece %zu needs equal sizes, but its destination has %zu bytes and its source %zu",
            index, both.dst.bytes, both.src.bytes);
      }
      if (both.src.bytes == 0) {
        continue;
      }
      const sample next = sample::of(both, index, stream, state);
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
      lists[group].leave_allocation(leaves(samples[group].dst, next.dst),
                                    leaves(samples[group].src, next.src));
      lists[group].add(at(index));
      for (const auto side : {&sample::dst, &sample::src}) {
        if (allocation* block = (next.*side).owner; block != (samples[group].*side).owner) {
          made.other_blocks.push_back(block);
        }
      }
    }
    std::sort(made.other_blocks.begin(), made.other_blocks.end(),
              [](allocation* a, allocation* b) { return address_of(a) < address_of(b); });
    made.other_blocks.erase(std::unique(made.other_blocks.begin(), made.other_blocks.end()),
                            made.other_blocks.end());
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

/// Checks and merges the pieces, then calls `use(batch, stream, state)` unless all are empty.
template <class Pieces, class Use>
void with_batch(const Pieces& pieces, const request& call, Use use) {
  if (pieces.count == 0) {
    return;
  }
  operand_locations found;
  serve(
      call,
      [&](const resolved_stream* stream, process_state& state) {
        if (batch made = pieces.collect(found, stream, state); !made.groups.empty()) {
          use(made, stream, state);
        }
      },
      [&] { found.rethrow("batch", pieces.count, "pieces"); });
}

template <class Pieces>
void submit_batch(const Pieces& pieces, const request& call) {
  with_batch(pieces, call,
             [&](const batch& made, const resolved_stream* stream, process_state& state) {
               made.submit(call, stream, state);
             });
}

}  // namespace gpuferry::detail
