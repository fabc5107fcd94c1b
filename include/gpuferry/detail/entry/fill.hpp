#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/paths/fill_pattern.hpp>
#include <gpuferry/detail/paths/lanes.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/fill.hpp>

namespace gpuferry::detail {

inline void fill_on_host(const operand& dst, std::span<const std::byte> pattern,
                         const resolved_stream& stream) {
  if (stream.capturing) {
    throw_invalid_argument("a graph cannot fill host memory; fill device memory, and copy that");
  }
  stream.synchronize();
  std::memmove(dst.data, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(); done < dst.bytes; done *= 2) {
    std::memcpy(dst.data + done, dst.data, std::min(done, dst.bytes - done));
  }
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void fill_bytes(const memory_ref& given,
                                                        std::span<const std::byte> pattern,
                                                        const stream_handle& borrowed) {
  if (given.bytes == 0) {
    return;
  }
  process_state& state = process();
  try {
    const stream_scope entered{borrowed};
    const resolved_stream& caller = *entered;
    const operand dst = describe(given, "destination", &caller, state);
    if (dst.on_host()) {
      return fill_on_host(dst, pattern, caller);
    }
    if (dst.temporary) {
      throw_invalid_argument(
          "a temporary container would be freed before it is filled; name the container");
    }
    const auto enqueue = [&](const resolved_stream& stream) {
      fill_pattern(dst.data, dst.bytes, pattern, stream);
    };
    enqueue_using(caller, std::array{dst.owner}, [&] {
      if (!dst.on_device() || dst.device == caller.device()) {
        return enqueue(caller);
      }
      staging_pool::lease aux_streams = state.staging.acquire_aux_streams(caller);
      aux_streams.begin_use(caller);
      on_device(state.contexts.primary(dst.device), caller, &*aux_streams, enqueue);
    });
  } catch (const error&) {
    rethrow_from("fill of %zu bytes", given.bytes);
  }
}

}  // namespace gpuferry::detail
