#pragma once

#include <chrono>
#include <utility>

#include <gpuferry/detail/cuda/handles.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry {

/// A point in a stream, made by the stream's `record()`.
class event {
 public:
  explicit event(detail::owned_event recorded, bool captured) noexcept
      : event_{std::move(recorded)}, captured_{captured} {}

  [[nodiscard]] cudaEvent_t get() const {
    if (!event_) {
      detail::refuse("gpuferry: the event has been moved from");
    }
    return event_.get();
  }

  /// Whether the work before the event has finished.
  [[nodiscard]] bool ready() const try {
    require_queryable();
    return detail::is_complete(detail::query(event_), "cuEventQuery");
  } catch (const cuda_error&) {
    detail::rethrow_from_wait("querying an event");
  }

  /// Blocks until the work before the event has finished.
  void synchronize() const try {
    require_queryable();
    const detail::context_guard guard{event_.home()};
    const detail::relaxed_capture relaxed;
    detail::driver().synchronize_event(event_.get());
  } catch (const cuda_error&) {
    detail::rethrow_from_wait("synchronizing an event");
  }

  friend std::chrono::duration<double, std::milli> elapsed(const event& start, const event& end);

 private:
  void require_queryable() const {
    detail::require_usable_process();
    static_cast<void>(get());
    if (captured_) {
      detail::refuse("gpuferry: an event recorded in a graph capture can only be waited for there");
    }
  }

  detail::owned_event event_;
  bool captured_;
};

/// The GPU's time between two events of one device. Waits for both.
[[nodiscard]] inline std::chrono::duration<double, std::milli> elapsed(const event& start,
                                                                       const event& end) {
  start.require_queryable();
  end.require_queryable();
  if (&start.event_.home() != &end.event_.home()) {
    detail::refuse("gpuferry: elapsed needs two events of one device, but got devices %d and %d",
                   start.event_.home().device, end.event_.home().device);
  }
  start.synchronize();
  end.synchronize();
  const detail::context_guard guard{start.event_.home()};
  const detail::relaxed_capture relaxed;
  float milliseconds = 0;
  detail::driver().elapsed_time(&milliseconds, start.get(), end.get());
  return std::chrono::duration<double, std::milli>{milliseconds};
}

}  // namespace gpuferry
