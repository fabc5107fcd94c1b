#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/memory/ring.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline queue queue_of(const lane& side, const queue& caller) noexcept {
  return {side.stream.get(), &side.stream.home(), nullptr, caller.capturing};
}

/// Puts everything on the lane before whatever the caller queues next.
[[gnu::noinline]] inline void join(const queue& caller, const lane& side) {
  try {
    queue_of(side, caller).record(side.finished);
    caller.wait(side.finished);
  } catch (const error&) {
    if (caller.capturing) {
      throw;
    }
    queue_of(side, caller).synchronize();
  }
}

/// Makes the work that `enqueue` puts on the lanes one operation of the caller's stream. The lanes
/// rejoin even if it throws, so whatever waits for that stream also waits for them.
template <class Enqueue>
void on_lanes(const queue& caller, ring& staging, std::span<lane* const> lanes, Enqueue enqueue) {
  const owned_event& start = staging.anchor_on(*caller.home).start;
  caller.record(start);
  std::size_t unjoined = 0;
  try {
    for (; unjoined < lanes.size(); ++unjoined) {
      queue_of(*lanes[unjoined], caller).wait(start);
    }
    enqueue();
    for (; unjoined > 0; --unjoined) {
      join(caller, *lanes[unjoined - 1]);
    }
  } catch (...) {
    for (; unjoined > 0; --unjoined) {
      try {
        join(caller, *lanes[unjoined - 1]);
      } catch (const error&) {  // NOLINT(bugprone-empty-catch)
        // That lane's GPU has failed; the others' work still counts.
      }
    }
    throw;
  }
}

/// Calls `enqueue(stream)` with the caller's stream if that is on `gpu`'s device, and otherwise
/// with a lane there. Left to a stream elsewhere, the driver might cross an unverified link.
template <class Enqueue>
void on_device(const context& gpu, const queue& caller, ring* staging, Enqueue enqueue) {
  if (caller.device() == gpu.device) {
    enqueue(caller);
    return;
  }
  lane& side = staging->lane_on(gpu, 0);
  on_lanes(caller, *staging, std::array{&side}, [&] { enqueue(queue_of(side, caller)); });
}

}  // namespace gpuferry::detail
