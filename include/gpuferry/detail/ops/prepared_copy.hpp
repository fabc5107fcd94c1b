#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/detail/ops/allocate.hpp>
#include <gpuferry/detail/ops/batch_copy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What a `prepared_batch` holds: a batch that is not empty, and what its copies rely on.
class prepared_pieces {
 public:
  [[gnu::cold, gnu::noinline]] prepared_pieces(batch&& made, const call_context& call)
      : batch_{std::move(made)} {
    for (allocation* alloc : batch_.other_owners) {
      watch(alloc);
    }
    for (const auto& [index, both] : batch_.compressed) {
      watch(both.dst.owner);
      watch(both.src.owner);
    }
    if (batch_.run_compressed != nullptr) {
      batch_.run_compressed(batch_, call);  // Without a stream it only checks and acquires.
    }
    for (const batch_group& group : batch_.groups) {
      if (group.dst.temporary || group.src.temporary) {
        throw_invalid_argument(
            "a prepared batch keeps addresses, so it cannot copy a temporary container");
      }
      watch(group.dst.owner);
      watch(group.src.owner);
      scattered_transfer operation{group.dst, group.src, call, group.layout};
      if (!operation.plan_for_kernel_alone()) {
        plan_and_acquire(operation);  // So that its first copy finds the staging there.
      } else if (group.pieces != nullptr) {
        keep_tiles(*group.pieces,
                   call.state.contexts.primary(operation.planned().working_context().device),
                   call.state);
      }
    }
  }

  [[gnu::noinline]] void copy(const request& arguments) const {
    with_stream(arguments, {"copy of a prepared batch", 0, nullptr},
                [&](const call_context& call) { run_batch(checked(call.stream), call); });
  }

  /// Throws `invalid_argument` unless the batch can still be copied on that stream.
  [[nodiscard]] const batch& checked(const resolved_stream* stream) const {
    require_usable_memory(stream);
    return batch_;
  }

 private:
  void watch(allocation* alloc) {
    if (alloc != nullptr) {
      watched_.push_back(alloc->shared_from_this());
    }
  }

  void keep_tiles(piece_layout& layout, const cuda_context& gpu, process_state& state) {
    const std::size_t tiles = layout.count_tiles();
    if (tiles <= kernel::inline_arguments::capacity || tiles > UINT32_MAX) {
      return;
    }
    try {
      const std::size_t bytes = tiles * sizeof(kernel::tile);
      storage table{handle_to(state.memory.index.add(allocate_pinned_in(gpu, bytes, state)))};
      watch(table.alloc());
      batch_.other_owners.push_back(table.alloc());
      layout.keep_tiles_in(tables_.emplace_back(std::move(table)).data());
    } catch (const out_of_memory&) {  // NOLINT(bugprone-empty-catch)
      // Each copy will write its own tables.
    }
  }

  void require_usable_memory(const resolved_stream* stream) const {
    for (const auto& alloc : watched_) {
      if (alloc->ended || !alloc->context->alive()) {
        throw_invalid_argument(
            "one of its buffers or registrations has been destroyed; prepare it again");
      }
      if (stream != nullptr && stream->capturing) {
        alloc->require_capturable();
      }
    }
    for (const batch_group& group : batch_.groups) {
      for (const operand* side : {&group.dst, &group.src}) {
        if (side->owner != nullptr || side->is_pageable()) {
          continue;
        }
        operand now{memory_ref{side->data, 1}};
        describe_foreign(now, "memory", nullptr);
        if (now.kind != side->kind) {
          throw_invalid_argument("its memory has been freed or unpinned; prepare it again");
        }
      }
    }
  }

  batch batch_;
  std::vector<std::shared_ptr<const allocation>> watched_;
  std::vector<storage> tables_;
};

template <class Pieces>
[[nodiscard]] opaque_ptr<prepared_pieces> make_prepared(const Pieces& pieces,
                                                        const copy_options& options) {
  opaque_ptr<prepared_pieces> prepared;
  with_batch(pieces, {nullptr, options}, [&](batch& described, const call_context& call) {
    prepared = opaque_ptr{new prepared_pieces{std::move(described), call}};
  });
  return prepared;
}

GPUFERRY_DETAIL_ENTRY opaque_ptr<prepared_pieces> prepare_pieces(const any_pieces& pieces,
                                                                 const copy_options& options) {
  if (pieces.count != 0) {
    await_lists(pieces.lists, {nullptr, options});
  }
  return make_prepared(related_pieces{pieces}, options);
}

GPUFERRY_DETAIL_ENTRY opaque_ptr<prepared_pieces> prepare_pieces(const pair_list& pairs,
                                                                 const copy_options& options) {
  return make_prepared(unrelated_pairs{pairs}, options);
}

GPUFERRY_DETAIL_ENTRY void copy_pieces(const prepared_pieces& prepared, const request& arguments) {
  prepared.copy(arguments);
}

GPUFERRY_DETAIL_ENTRY void dispose(prepared_pieces* pieces) noexcept {
  outside_callback([pieces] { delete pieces; });
}

}  // namespace GPUFERRY_NAMESPACE::detail
