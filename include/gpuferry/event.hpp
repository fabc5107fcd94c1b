#pragma once

/// \file
/// Events, for ordering and timing work on streams.

#include <gpuferry/version.hpp>

#include <cuda_runtime_api.h>

#include <utility>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/impl.hpp>

namespace GPUFERRY_NAMESPACE {

/// A point in a stream, made by the stream's `record()`.
///
/// Destroying it does not block. Every call on an event that has been moved from throws
/// `invalid_argument`.
class event {
 public:
  /// The CUDA handle, which this object still owns.
  [[nodiscard]] cudaEvent_t get() const { return owner_.get(); }

  /// Whether the work before the event has finished. Does not block.
  ///
  /// **Throws** `invalid_argument` if the event was recorded in a graph capture, and `cuda_error`
  /// if that work failed.
  [[nodiscard]] bool ready() const { return detail::query_event(owner_); }

  /// Blocks until the work before the event has finished. Throws as `ready` does.
  void synchronize() const { detail::synchronize_event(owner_); }

  friend std::chrono::duration<double, std::milli> elapsed(const event& start, const event& end);

 private:
  friend detail::access;

  explicit event(detail::event_owner owner) noexcept : owner_{std::move(owner)} {}

  detail::event_owner owner_;
};

/// Waits for both events, and returns the GPU's time between them.
///
/// **Throws** `invalid_argument` if they are on different devices or one was recorded in a graph
/// capture, and `cuda_error` if the work before them failed.
[[nodiscard]] inline std::chrono::duration<double, std::milli> elapsed(const event& start,
                                                                       const event& end) {
  return std::chrono::duration<double, std::milli>{
      detail::milliseconds_between(start.owner_, end.owner_)};
}

}  // namespace GPUFERRY_NAMESPACE
