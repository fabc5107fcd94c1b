#pragma once

#include <cstddef>
#include <optional>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/pinned_host_buffer.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY storage pinned_storage(std::size_t bytes, std::optional<device> through) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  const cuda_context& context =
      through ? state.contexts.primary(through->id()) : state.contexts.any();
  return {state.memory.allocate_pinned(bytes, context, may_free::yes), state.memory};
} catch (const error&) {
  rethrow_from("allocating %zu bytes of pinned host memory", bytes);
}

}  // namespace gpuferry::detail
