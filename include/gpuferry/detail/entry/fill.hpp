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
                         const queue& stream) {
  if (stream.capturing) {
    refuse("a graph cannot fill host memory; fill device memory, and copy that");
  }
  stream.synchronize();
  std::memmove(dst.data, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(); done < dst.bytes; done *= 2) {
    std::memcpy(dst.data + done, dst.data, std::min(done, dst.bytes - done));
  }
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void fill_bytes(const memory_ref& given,
                                                        std::span<const std::byte> pattern,
                                                        const borrowed_stream& borrowed) {
  if (given.bytes == 0) {
    return;
  }
  process_state& state = process();
  try {
    const entered_stream entered{borrowed};
    const queue& caller = *entered;
    const operand dst = describe(given, "destination", &caller, state);
    if (dst.on_host()) {
      return fill_on_host(dst, pattern, caller);
    }
    if (dst.temporary) {
      refuse("a temporary container would be freed before it is filled; name the container");
    }
    const auto enqueue = [&](const queue& stream) {
      fill_pattern(dst.data, dst.bytes, pattern, stream);
    };
    enqueue_using(caller, std::array{dst.owner}, [&] {
      if (!dst.on_device() || dst.device == caller.device()) {
        return enqueue(caller);
      }
      staging_pool::lease lanes = state.staging.borrow_lanes(caller);
      lanes.begin_use(caller);
      on_device(state.contexts.primary(dst.device), caller, &*lanes, enqueue);
    });
  } catch (const error&) {
    rethrow_from("fill of %zu bytes", given.bytes);
  }
}

}  // namespace gpuferry::detail
