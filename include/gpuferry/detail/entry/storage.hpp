#pragma once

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
    const entered_stream user{borrow(stream)};
    used->admit(*user);
    note_lasting_use(*user, used->uses);
  } catch (const error&) {
    rethrow_from("used_on for a buffer of %zu bytes", used->bytes);
  }
}

}  // namespace gpuferry::detail
