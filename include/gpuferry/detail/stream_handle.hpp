#pragma once

#include <optional>

#include <gpuferry/detail/arguments/borrowed_stream.hpp>
#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail {

/// The default streams belong to whichever device is current at the time.
[[nodiscard]] inline const context& find_home(const borrowed_stream& stream) {
  context_table& contexts = process().contexts;
  if (const context* home = stream.home) {
    if (!home->alive()) {
      refuse("the stream was made before device %d was reset; make it again", home->device);
    }
    return *home;
  }
  if (stream.is_default()) {
    return contexts.current();
  }
  CUcontext found = nullptr;
  driver().stream_context(stream.handle, &found);
  return contexts.of(found);
}

/// A stream looked up for one operation, with its context current meanwhile.
class entered_stream {
 public:
  explicit entered_stream(const borrowed_stream& given) {
    if (given.home != nullptr || !enter_as_last_time(given.handle)) {
      enter(given);
    }
  }

  const queue& operator*() const noexcept { return queue_; }
  const queue* operator->() const noexcept { return &queue_; }

 private:
  /// The raw stream that this thread used last.
  static queue& last_raw() noexcept {
    thread_local queue last{nullptr, nullptr};
    return last;
  }

  /// Stream ids are never reused, so meeting the same one proves that the context is the same too.
  bool enter_as_last_time(CUstream handle) noexcept {
    const queue& last = last_raw();
    if (last.home == nullptr || last.handle != handle) {
      return false;
    }
    guard_.emplace(*last.home);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    unsigned long long id = 0;
    if (driver().is_capturing.succeeds(handle, &status) &&
        status == CU_STREAM_CAPTURE_STATUS_NONE && driver().stream_id.succeeds(handle, &id) &&
        id == last.id) {
      queue_ = last;
      return true;
    }
    guard_.reset();
    return false;
  }

  void enter(const borrowed_stream& given) {
    const context& home = find_home(given);
    guard_.emplace(home);
    queue_ = {given.handle, &home, given.owner, is_capturing(given.handle)};
    if (given.home == nullptr && !given.is_default() && !queue_.capturing) {
      queue_.id = queue_.key().id;
      last_raw() = queue_;
    }
  }

  std::optional<context_guard> guard_;
  queue queue_{nullptr, nullptr};
};

/// Calls `action(queue)` with the stream entered, and names the operation in any error.
template <class Action>
auto act_on(const borrowed_stream& stream, const char* operation, Action action) {
  require_usable_process();
  try {
    return action(*entered_stream{stream});
  } catch (const error&) {
    rethrow_from_wait(operation);
  }
}

}  // namespace gpuferry::detail
