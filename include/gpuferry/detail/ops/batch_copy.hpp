#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/ops/batch_builder.hpp>
#include <gpuferry/detail/ops/host_lists.hpp>
#include <gpuferry/detail/ops/single_pass_batch.hpp>

namespace GPUFERRY_NAMESPACE::detail {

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
    bool allocs = false;
    auto described = pieces_->groups.begin();
    for (const scattered_transfer& group : groups_) {
      explanation part;
      group.explain(part);
      allocs = allocs || part.blocks_caller;
      if (const std::size_t bytes = described++->src.bytes; bytes > largest) {
        largest = bytes;
        result = part;
      }
    }
    result.blocks_caller = allocs;
    if (pieces_->groups.size() > 1) {
      result.reason += format(" That is for the largest of %zu groups of pairs with a route each.",
                              pieces_->groups.size());
    }
  }

  void enqueue() try {
    for (const scattered_transfer& group : groups_) {
      group.report_ids_first();
    }
    enqueue_using(*stream_, pieces_->other_owners, [&] {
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
  if (pieces.run_compressed != nullptr) {
    return pieces.run_compressed(pieces, call);
  }
  if (pieces.groups.size() == 1 && pieces.other_owners.empty()) {  // It needs no list.
    const batch_group& only = pieces.groups.front();
    scattered_transfer operation{only.dst, only.src, call, only.layout};
    return run(operation, call);
  }
  batch_operation operation{pieces, call};
  run(operation, call);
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
      describe_sides(both, pieces.overall().dst, pieces.overall().src, name, call);
      require_no_conflict({&pieces, 1}, count, [&](std::size_t index) { return at(index); });
      made.groups.emplace_back(*name.dst, *name.src, std::move(pieces));
    }
    return made;
  }
};

/// Pairs of unrelated memory, flat or strided.
struct unrelated_pairs {
  pair_list pairs;
  const char* noun = pairs.has_views() ? "pair" : "piece";  ///< What messages call one.
  std::size_t count = pairs.count;

  [[nodiscard]] batch describe(operation_name& /*name*/, const call_context& call) const {
    batch_builder builder;
    side_describer describe_dst{"destination", call};
    side_describer describe_src{"source", call};
    std::vector<box> boxes(pairs.has_views() ? count : 0);
    for (std::size_t index = 0; index < count; ++index) {
      const endpoints& both = pairs[index].both;
      if (both.dst.bytes != both.src.bytes) {
        throw_invalid_argument(
            "%s %zu needs equal sizes, but its destination has %zu bytes and its source %zu", noun,
            index, both.dst.bytes, both.src.bytes);
      }
      try {
        const auto select = [&](const endpoints& memory) {
          builder.select({describe_dst(memory.dst), describe_src(memory.src)}, index);
        };
        if (both.src.bytes != 0) {
          if (pairs[index].compressed != nullptr) {
            builder.add_compressed(pairs[index], index);
          } else {
            select(both);
            builder.add(flat_at(index));
          }
          if (!boxes.empty()) {
            boxes[index] = {both.dst.data, both.src.data, both.src.bytes};
          }
        } else if (const strided_copy given = strided_at(index); given.bytes != 0) {
          select(given.footprints);
          require_distinct_rows(given.shape);
          builder.add(boxes[index] = given.shape);
        }
      } catch (const invalid_argument& cause) {
        throw_invalid_piece(noun, index, cause);
      }
    }
    const std::span<const piece_list> lists = builder.finish_lists();
    if (lists.empty()) {
      return {};
    }
    if (boxes.empty()) {
      require_no_conflict(
          lists, count, [&](std::size_t index) { return flat_at(index); }, noun);
    } else {
      require_no_conflict(boxes);
    }
    return builder.take();
  }

 private:
  [[nodiscard]] contiguous_copy flat_at(std::size_t index) const noexcept {
    const endpoints& both = pairs[index].both;
    return {both.dst.data, both.src.data, both.src.bytes};
  }

  [[nodiscard]] strided_copy strided_at(std::size_t index) const {
    return pairs[index].views.empty() ? strided_copy{0}
                                      : strided_copy::of(pairs[index].views.front());
  }
};

/// Step 1 of a batch. Calls `use(batch, call)` unless all the pieces are empty.
template <class Pieces, class Use>
void with_batch(const Pieces& pieces, const request& arguments, Use use) {
  if (pieces.count == 0) {
    return;
  }
  operation_name name{"batch", pieces.count, "pieces"};
  with_stream(arguments, name, [&](const call_context& call) {
    if (batch described = pieces.describe(name, call); !described.empty()) {
      use(described, call);
    }
  });
}

/// Chooses the layout of pieces between two operands: one range, a table of tiles, or a list.
inline void copy_related(const related_pieces& pieces, const request& arguments) {
  if (const std::optional<endpoints> flat = pieces.as_flat()) {
    return copy_flat(*flat, arguments);
  }
  operation_name name{"batch", pieces.count, "pieces"};
  with_stream(arguments, name, [&](const call_context& call) {
    if (pieces.count >= tuning::single_pass_from && single_pass_batch{pieces, name, call}.run()) {
      return;
    }
    if (const batch described = pieces.describe(name, call); !described.groups.empty()) {
      run_batch(described, call);
    }
  });
}

GPUFERRY_DETAIL_ENTRY void copy_pieces(const any_pieces& pieces, const request& arguments) {
  if (pieces.count == 0) {
    return;
  }
  const bool waited = await_lists(pieces.lists, arguments);
  copy_related({pieces}, arguments);
  if (waited) {
    explain_wait_for_list(arguments);
  }
}

GPUFERRY_DETAIL_ENTRY void copy_pieces(const pair_list& pairs, const request& arguments) {
  with_batch(unrelated_pairs{pairs}, arguments, run_batch);
}

}  // namespace GPUFERRY_NAMESPACE::detail
