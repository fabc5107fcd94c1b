#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <gpuferry/detail/paths/direct.hpp>
#include <gpuferry/detail/paths/pipeline.hpp>

namespace gpuferry::detail {

/// GPU to GPU through the ring. Each GPU moves only its own memory, so no peer link is touched.
[[gnu::noinline]] inline void copy_staged_between_gpus(std::byte* dst, const context& dst_home,
                                                       const std::byte* src,
                                                       const context& src_home,
                                                       const chunking& shape, ring& staging,
                                                       const queue& caller) {
  lane& down = staging.lane_on(src_home, 0);
  lane& up = staging.lane_on(dst_home, 1);
  const auto fill = [&](const chunk_view& chunk, const queue& stream) {
    download(chunk.slot, src + chunk.offset, chunk.bytes, stream);
  };
  const auto empty = [&](const chunk_view& chunk, const queue& stream) {
    upload(dst + chunk.offset, chunk.slot, chunk.bytes, stream);
  };
  on_lanes(caller, staging, std::array{&down, &up}, [&] {
    run_pipeline(shape, staging.data(),
                 lane_leg<decltype(fill)>{&down, shape.slots, queue_of(down, caller), fill},
                 lane_leg<decltype(empty)>{&up, shape.slots, queue_of(up, caller), empty});
  });
}

/// The last resort when nothing can be pinned: slow and blocking, but right.
[[gnu::cold, gnu::noinline]] inline void bounce_between_gpus(
    std::byte* dst, const context& dst_home, const std::byte* src, const context& src_home,
    std::size_t bytes, const queue& caller) {
  const owned_stream down_stream = make_stream(src_home);
  const owned_stream up_stream = make_stream(dst_home);
  const queue down{down_stream.get(), &src_home};
  const queue up{up_stream.get(), &dst_home};
  std::vector<std::byte> buffer(std::min(bytes, 4 * mib));
  const chunking shape{bytes, buffer.size()};
  caller.synchronize();
  try {
    for (std::size_t index = 0; index < shape.count(); ++index) {
      download(buffer.data(), src + shape.offset_of(index), shape.size_of(index), down);
      down.synchronize();
      upload(dst + shape.offset_of(index), buffer.data(), shape.size_of(index), up);
      up.synchronize();
    }
  } catch (...) {
    drain(down.handle, src_home);
    drain(up.handle, dst_home);
    throw;
  }
}

}  // namespace gpuferry::detail
