#pragma once

#include <cstddef>

#include <gpuferry/detail/entry/linkage.hpp>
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
  return {memory.allocate_pooled(bytes, *entered_stream{borrow(stream)}, may_free::yes), memory};
} catch (const error&) {
  rethrow_from("allocating %zu bytes from the pool of device %d", bytes, device);
}

}  // namespace gpuferry::detail
