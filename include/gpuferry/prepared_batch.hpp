#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/basic_buffer.hpp>
#include <gpuferry/detail/batch.hpp>

namespace gpuferry {

/// A batch that has been checked, merged and laid out once, to be copied many times, from any
/// thread and in graphs. It may be destroyed with copies in flight. It does not keep its buffers
/// alive, and throws if one is gone; other memory must stay allocated, and pinned or not, as it
/// was.
class prepared_batch {
 public:
  /// An empty batch.
  prepared_batch() = default;

  /// Use `prepare_batch` or `prepare_blocks`.
  template <class Pieces>
  prepared_batch(const Pieces& pieces, const copy_options& options) : options_{options} {
    detail::with_batch(pieces, {nullptr, options},
                       [&](detail::batch& made, const detail::queue*,
                           detail::process_state& state) { adopt(std::move(made), state); });
  }

  /// Copies the batch as one operation on the stream, with the options that it was prepared with.
  friend void copy(const prepared_batch& prepared, stream_ref stream);
  friend route explain(const prepared_batch& prepared, stream_ref stream);

 private:
  [[gnu::cold, gnu::noinline]] void adopt(detail::batch&& made, detail::process_state& state) {
    batch_ = std::move(made);
    for (detail::allocation* block : batch_.other_blocks) {
      watch(block);
    }
    for (const detail::batch_group& group : batch_.groups) {
      if (group.dst.temporary || group.src.temporary) {
        detail::refuse("a prepared batch keeps addresses, so it cannot copy a temporary container");
      }
      watch(group.dst.owner);
      watch(group.src.owner);
      const detail::planned_copy planned{group.dst, group.src, nullptr,
                                         options_,  state,     group.load};
      if (planned.uses_kernel_alone()) {
        keep_tiles(*group.load, planned.working_context(), state.memory);
      }
    }
  }

  void watch(detail::allocation* block) {
    if (block != nullptr) {
      watched_.push_back(block->shared_from_this());
    }
  }

  void keep_tiles(detail::piece_cargo& load, const detail::context& gpu, detail::heap& memory) {
    const std::size_t tiles = load.count_tiles();
    if (tiles <= detail::kernel::inline_arguments::capacity || tiles > UINT32_MAX) {
      return;
    }
    try {
      const std::size_t bytes = tiles * sizeof(detail::kernel::tile);
      detail::storage table{memory.allocate_pinned(bytes, gpu, detail::may_free::yes), memory};
      watch(table.block());
      batch_.other_blocks.push_back(table.block());
      load.keep_tiles_in(tables_.emplace_back(std::move(table)).data());
    } catch (const out_of_memory&) {  // Each copy will write its own tables.
    }
  }

  void require_memory_unchanged(const detail::queue* stream, detail::process_state& state) const {
    for (const auto& block : watched_) {
      if (block->ended || !block->home->alive()) {
        detail::refuse("one of its buffers or registrations has been destroyed; prepare it again");
      }
    }
    for (const detail::batch_group& group : batch_.groups) {
      for (const detail::operand* side : {&group.dst, &group.src}) {
        if (side->owner == nullptr && !side->is_pageable() &&
            detail::describe({side->data, 1}, "memory", stream, state).kind != side->kind) {
          detail::refuse("its memory has been freed or unpinned; prepare it again");
        }
      }
    }
  }

  [[gnu::noinline]] void submit(const detail::request& asked) const {
    static_cast<void>(move_marker_.block());
    if (batch_.groups.empty()) {
      return;
    }
    detail::serve(
        asked,
        [&](const detail::queue* stream, detail::process_state& state) {
          require_memory_unchanged(stream, state);
          batch_.submit(asked, stream, state);
        },
        [] { detail::rethrow_from("copy of a prepared batch"); });
  }

  copy_options options_;
  detail::batch batch_;
  std::vector<std::shared_ptr<const detail::allocation>> watched_;
  std::vector<detail::storage> tables_;
  detail::storage move_marker_;  ///< Empty, but it knows when it has been moved from.
};

inline void copy(const prepared_batch& prepared, stream_ref stream) {
  const detail::borrowed_stream borrowed = borrow(stream);
  prepared.submit({&borrowed, prepared.options_});
}

inline route explain(const prepared_batch& prepared, stream_ref stream) {
  const detail::borrowed_stream borrowed = borrow(stream);
  return detail::explained(&borrowed, prepared.options_,
                           [&](const detail::request& asked) { prepared.submit(asked); });
}

}  // namespace gpuferry
