#pragma once

#include <cstddef>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/pinned_allocator.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY void* allocate_pinned(std::size_t bytes) try {
  process_state& state = process();
  if (bytes == 0) {
    return nullptr;
  }
  return state.memory.allocate_pinned(bytes, state.contexts.any(), may_free::yes)->data;
} catch (const error&) {
  rethrow_from("allocating %zu bytes of pinned host memory", bytes);
}

GPUFERRY_DETAIL_ENTRY void deallocate_pinned(void* data) noexcept {
  if (data == nullptr || !may_clean_up()) {
    return;
  }
  heap& memory = shared_state().memory;
  if (const allocation* block = memory.index.pinned_at(data)) {
    memory.retire(*block);
  }
}

}  // namespace gpuferry::detail
