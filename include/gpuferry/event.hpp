#pragma once

#include <cuda_runtime_api.h>

#include <utility>

// libstdc++ keeps durations apart from calendars and time zones, which are slow to parse.
#if defined(__GLIBCXX__) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif

#include <gpuferry/detail/insider.hpp>
#include <gpuferry/detail/message.hpp>

namespace gpuferry {

namespace detail {
struct cuda_context;
}  // namespace detail

/// A point in a stream, made by the stream's `record()`.
class event {
 public:
  event(event&& other) noexcept
      : handle_{std::exchange(other.handle_, nullptr)},
        context_{other.context_},
        captured_{other.captured_} {}

  event& operator=(event&& other) noexcept {
    event taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    std::swap(context_, taken.context_);
    std::swap(captured_, taken.captured_);
    return *this;
  }

  ~event() {
    if (handle_ != nullptr) {
      destroy();
    }
  }

  [[nodiscard]] cudaEvent_t get() const {
    if (handle_ == nullptr) {
      detail::throw_invalid_argument("gpuferry: the event has been moved from");
    }
    return handle_;
  }

  /// Whether the work before the event has finished.
  [[nodiscard]] bool ready() const;

  /// Blocks until the work before the event has finished.
  void synchronize() const;

  friend std::chrono::duration<double, std::milli> elapsed(const event& start, const event& end);

 private:
  friend detail::access;

  /// Takes the handle over.
  event(cudaEvent_t recorded, const detail::cuda_context& context, bool captured) noexcept
      : handle_{recorded}, context_{&context}, captured_{captured} {}

  void require_queryable() const;
  void destroy() noexcept;

  cudaEvent_t handle_;
  const detail::cuda_context* context_;
  bool captured_;
};

/// The GPU's time between two events of one device. Waits for both.
[[nodiscard]] std::chrono::duration<double, std::milli> elapsed(const event& start,
                                                                const event& end);

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/event.hpp>
#endif
