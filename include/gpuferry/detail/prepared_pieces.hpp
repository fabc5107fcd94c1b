#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/batch.hpp>
#include <gpuferry/detail/storage.hpp>

namespace gpuferry::detail {

/// What a `prepared_batch` holds: a batch that is not empty, and what its copies rely on.
class prepared_pieces {
 public:
  [[gnu::cold, gnu::noinline]] prepared_pieces(batch&& made, const copy_options& options,
                                               process_state& state)
      : batch_{std::move(made)} {
    for (allocation* block : batch_.other_blocks) {
      watch(block);
    }
    for (const batch_group& group : batch_.groups) {
      if (group.dst.temporary || group.src.temporary) {
        throw_invalid_argument(
            "a prepared batch keeps addresses, so it cannot copy a temporary container");
      }
      watch(group.dst.owner);
      watch(group.src.owner);
      const planned_copy planned{group.dst, group.src, nullptr, options, state, group.layout};
      if (planned.uses_kernel_alone()) {
        keep_tiles(*group.layout, planned.working_context(), state.memory);
      }
    }
  }

  [[gnu::noinline]] void submit(const request& call) const {
    serve(
        call,
        [&](const resolved_stream* stream, process_state& state) {
          require_usable_memory(stream);
          batch_.submit(call, stream, state);
        },
        [] { rethrow_from("copy of a prepared batch"); });
  }

 private:
  void watch(allocation* block) {
    if (block != nullptr) {
      watched_.push_back(block->shared_from_this());
    }
  }

  void keep_tiles(piece_layout& layout, const cuda_context& gpu, heap& memory) {
    const std::size_t tiles = layout.count_tiles();
    if (tiles <= kernel::inline_arguments::capacity || tiles > UINT32_MAX) {
      return;
    }
    try {
      const std::size_t bytes = tiles * sizeof(kernel::tile);
      storage table{memory.allocate_pinned(bytes, gpu, may_free::yes), memory};
      watch(table.block());
      batch_.other_blocks.push_back(table.block());
      layout.keep_tiles_in(tables_.emplace_back(std::move(table)).data());
    } catch (const out_of_memory&) {  // NOLINT(bugprone-empty-catch)
      // Each copy will write its own tables.
    }
  }

  void require_usable_memory(const resolved_stream* stream) const {
    for (const auto& block : watched_) {
      if (block->ended || !block->context->alive()) {
        throw_invalid_argument(
            "one of its buffers or registrations has been destroyed; prepare it again");
      }
      if (stream != nullptr && stream->capturing) {
        block->require_capturable();
      }
    }
    for (const batch_group& group : batch_.groups) {
      for (const operand* side : {&group.dst, &group.src}) {
        if (side->owner != nullptr || side->is_pageable()) {
          continue;
        }
        operand now{memory_ref{side->data, 1}};
        describe_foreign(now, "memory");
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

}  // namespace gpuferry::detail
