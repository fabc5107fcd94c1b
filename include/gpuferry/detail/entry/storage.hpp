#pragma once

#include <mutex>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/storage.hpp>
#include <gpuferry/detail/stream_handle.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY storage::storage(allocation* block, heap& source) noexcept
    : held_{block, &source, block->data, block->bytes} {}

GPUFERRY_DETAIL_ENTRY void storage::retire() const noexcept {
  if (may_clean_up()) {
    held_.source->retire(*held_.block);
  }
}

GPUFERRY_DETAIL_ENTRY void storage::used_on(stream_ref stream) const {
  allocation* const used = block();
  if (used == nullptr) {
    return;
  }
  require_usable_process();
  try {
    const stream_scope user{handle_of(stream)};
    used->prepare_use(*user);
    record_open_ended_use(*user, used->uses);
  } catch (const error&) {
    rethrow_from("used_on for a buffer of %zu bytes", used->bytes);
  }
}

GPUFERRY_DETAIL_ENTRY void storage::reset(stream_ref stream) {
  if (held_.block != nullptr) {
    require_usable_process();
    try {
      allocation& block = *held_.block;
      const stream_scope last{handle_of(stream)};
      block.prepare_use(*last);
      record_open_ended_use(*last, block.uses);
      if (!last->capturing && block.untracked_stream == last->key()) {
        block.untracked_stream.reset();
      }
      held_.source->retire(block, &*last);
    } catch (const error&) {
      rethrow_from("reset of a buffer of %zu bytes", held_.bytes);
    }
  }
  held_ = {};
  moved_from_ = false;
}

GPUFERRY_DETAIL_ENTRY void allow_untracked_use(allocation& block) {
  // Plain memory needs nothing, since freeing it waits for the whole device.
  if (block.kind == origin::pool || block.kind == origin::lent) {
    const std::lock_guard lock{block.release_mutex};
    block.untracked_stream = stream_key{};  // The key of no stream.
  }
}

}  // namespace gpuferry::detail
