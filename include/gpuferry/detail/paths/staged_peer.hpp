#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/paths/pipeline.hpp>

namespace gpuferry::detail {

/// GPU to GPU through the ring. Each GPU moves only its own memory, so no peer link is touched.
/// `courier_on(stream)` gives the means for a leg.
template <class CourierOn>
void copy_staged_between_gpus(const cargo& load, const context& dst_home, const context& src_home,
                              const chunking& shape, ring& staging, const queue& caller,
                              CourierOn courier_on) {
  lane& down = staging.lane_on(src_home, 0);
  lane& up = staging.lane_on(dst_home, 1);
  on_lanes(caller, staging, std::array{&down, &up}, [&] {
    courier packer = courier_on(queue_of(down, caller));
    courier unpacker = courier_on(queue_of(up, caller));
    run_pipeline(shape, staging.data(),
                 lane_leg<slot_mover>{&down, shape.slots, {&load, &packer, true}},
                 lane_leg<slot_mover>{&up, shape.slots, {&load, &unpacker, false}});
  });
}

/// The last resort when nothing can be pinned: slow and blocking, but right.
[[gnu::cold, gnu::noinline]] inline void bounce_between_gpus(const cargo& load, std::size_t bytes,
                                                             const context& dst_home,
                                                             const context& src_home,
                                                             const queue& caller) {
  const owned_stream down_stream = make_stream(src_home);
  const owned_stream up_stream = make_stream(dst_home);
  courier down{{down_stream.get(), &src_home}};
  courier up{{up_stream.get(), &dst_home}};
  std::vector<std::byte> buffer(std::min(bytes, 4 * mib));
  const chunking shape{bytes, buffer.size()};
  caller.synchronize();
  try {
    for (std::size_t index = 0; index < shape.count(); ++index) {
      load.enqueue({shape.offset_of(index), shape.size_of(index), buffer.data(), nullptr}, down);
      down.stream.synchronize();
      load.enqueue({shape.offset_of(index), shape.size_of(index), nullptr, buffer.data()}, up);
      up.stream.synchronize();
    }
  } catch (...) {
    drain(down_stream.get(), src_home);
    drain(up_stream.get(), dst_home);
    throw;
  }
}

}  // namespace gpuferry::detail
