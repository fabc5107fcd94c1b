#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/paths/pipeline.hpp>

namespace gpuferry::detail {

/// GPU to GPU through the ring. Each GPU moves only its own memory, so no peer link is touched.
/// `launch_context_on(stream)` gives the means for a leg.
template <class LaunchContextOn>
void copy_staged_between_gpus(const copy_layout& layout, const cuda_context& dst_context,
                              const cuda_context& src_context, const chunk_plan& chunking,
                              staging_ring& staging, const resolved_stream& caller,
                              LaunchContextOn launch_context_on) {
  aux_stream& down = staging.aux_stream_on(src_context, 0);
  aux_stream& up = staging.aux_stream_on(dst_context, 1);
  fork_and_join(caller, staging, std::array{&down, &up}, [&] {
    launch_context packer = launch_context_on(resolve(down, caller));
    launch_context unpacker = launch_context_on(resolve(up, caller));
    run_pipeline(chunking, staging.data(),
                 lane_leg<slot_mover>{&down, chunking.slots, {&layout, &packer, true}},
                 lane_leg<slot_mover>{&up, chunking.slots, {&layout, &unpacker, false}});
  });
}

/// The last resort when nothing can be pinned: slow and blocking, but right.
[[gnu::cold, gnu::noinline]] inline void bounce_between_gpus(const copy_layout& layout,
                                                             std::size_t bytes,
                                                             const cuda_context& dst_context,
                                                             const cuda_context& src_context,
                                                             const resolved_stream& caller) {
  const owned_stream down_stream = make_stream(src_context);
  const owned_stream up_stream = make_stream(dst_context);
  launch_context down{{down_stream.get(), &src_context}};
  launch_context up{{up_stream.get(), &dst_context}};
  std::vector<std::byte> buffer(std::min(bytes, 4 * mib));
  const chunk_plan chunking{bytes, buffer.size()};
  caller.synchronize();
  try {
    for (std::size_t index = 0; index < chunking.count(); ++index) {
      layout.enqueue({chunking.offset_of(index), chunking.size_of(index), buffer.data(), nullptr},
                     down);
      down.stream.synchronize();
      layout.enqueue({chunking.offset_of(index), chunking.size_of(index), nullptr, buffer.data()},
                     up);
      up.stream.synchronize();
    }
  } catch (...) {
    drain(down_stream.get(), src_context);
    drain(up_stream.get(), dst_context);
    throw;
  }
}

}  // namespace gpuferry::detail
