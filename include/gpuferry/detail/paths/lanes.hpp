#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/memory/ring.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline resolved_stream resolve(const aux_stream& side,
                                             const resolved_stream& caller) noexcept {
  return {side.stream.get(), &side.stream.context(), nullptr, caller.capturing};
}

/// Puts everything on the lane before whatever the caller queues next.
[[gnu::noinline]] inline void join(const resolved_stream& caller, const aux_stream& side) {
  try {
    resolve(side, caller).record(side.finished);
    caller.wait(side.finished);
  } catch (const error&) {
    if (caller.capturing) {
      throw;
    }
    resolve(side, caller).synchronize();
  }
}

/// Makes the work that `enqueue` puts on the lanes one operation of the caller's stream. The lanes
/// rejoin even if it throws, so whatever waits for that stream also waits for them.
template <class Enqueue>
void fork_and_join(const resolved_stream& caller, staging_ring& staging,
                   std::span<aux_stream* const> aux_streams, Enqueue enqueue) {
  const owned_event& start = staging.events_on(*caller.context).start;
  caller.record(start);
  std::size_t unjoined = 0;
  try {
    for (; unjoined < aux_streams.size(); ++unjoined) {
      resolve(*aux_streams[unjoined], caller).wait(start);
    }
    enqueue();
    for (; unjoined > 0; --unjoined) {
      join(caller, *aux_streams[unjoined - 1]);
    }
  } catch (...) {
    for (; unjoined > 0; --unjoined) {
      try {
        join(caller, *aux_streams[unjoined - 1]);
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
void on_device(const cuda_context& gpu, const resolved_stream& caller, staging_ring* staging,
               Enqueue enqueue) {
  if (caller.device() == gpu.device) {
    enqueue(caller);
    return;
  }
  aux_stream& side = staging->aux_stream_on(gpu, 0);
  fork_and_join(caller, *staging, std::array{&side}, [&] { enqueue(resolve(side, caller)); });
}

}  // namespace gpuferry::detail
