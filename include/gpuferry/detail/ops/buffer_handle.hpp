#pragma once

#include <gpuferry/detail/process.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline void end_buffer(allocation& own, const resolved_stream* last) noexcept {
  if (phase() != process_phase::forked) {
    release_policy& releases = shared_state().releases;
    last != nullptr ? releases.retire(own, last) : releases.retire_from_destructor(own);
  }
}

[[nodiscard]] inline allocation_handle handle_to(
    allocation* memory, decltype(allocation_handle::end) end = end_buffer) noexcept {
  return {memory, memory->data, memory->bytes, end};
}

}  // namespace GPUFERRY_NAMESPACE::detail
