#pragma once

#include <cstddef>
#include <utility>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/resource_loan.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/device_buffer.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY storage device_storage(std::size_t bytes, int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  return {state.memory.allocate_device(bytes, state.contexts.primary(device), may_free::yes),
          state.memory};
} catch (const error&) {
  rethrow_from("allocating %zu bytes on device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY storage pooled_storage(std::size_t bytes, stream_ref stream, int device) try {
  heap& memory = process().memory;
  if (bytes == 0) {
    return {};
  }
  return {memory.allocate_pooled(bytes, *stream_scope{handle_of(stream)}, may_free::yes), memory};
} catch (const error&) {
  rethrow_from("allocating %zu bytes from the pool of device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY storage resource_storage(std::size_t bytes, std::size_t element_alignment,
                                               stream_ref stream,
                                               opaque_ptr<any_resource> resource) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  return {
      resource_deallocator::allocate_block(
          bytes, element_alignment, *stream_scope{handle_of(stream)}, std::move(resource), state),
      state.memory};
} catch (const error&) {
  rethrow_from("allocating %zu bytes from a memory resource", bytes);
}

}  // namespace gpuferry::detail
