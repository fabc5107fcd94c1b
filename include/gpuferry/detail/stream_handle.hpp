#pragma once

#include <optional>

#include <gpuferry/detail/arguments/borrowed_stream.hpp>
#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail {

/// The default streams belong to whichever device is current at the time.
[[nodiscard]] inline const cuda_context& find_context(const stream_handle& stream) {
  context_table& contexts = process().contexts;
  if (const cuda_context* context = stream.context) {
    if (!context->alive()) {
      throw_invalid_argument("the stream was made before device %d was reset; make it again",
                             context->device);
    }
    return *context;
  }
  if (stream.is_default()) {
    return contexts.current();
  }
  CUcontext found = nullptr;
  driver().stream_context(stream.handle, &found);
  return contexts.of(found);
}

/// A stream looked up for one operation, with its context current meanwhile.
class stream_scope {
 public:
  explicit stream_scope(const stream_handle& given) {
    if (given.context != nullptr || !enter_as_last_time(given.handle)) {
      enter(given);
    }
  }

  const resolved_stream& operator*() const noexcept { return stream_; }
  const resolved_stream* operator->() const noexcept { return &stream_; }

 private:
  /// The raw stream that this thread used last.
  static resolved_stream& last_raw() noexcept {
    thread_local resolved_stream last{nullptr, nullptr};
    return last;
  }

  /// Stream ids are never reused, so meeting the same one proves that the context is the same too.
  bool enter_as_last_time(CUstream handle) noexcept {
    const resolved_stream& last = last_raw();
    if (last.context == nullptr || last.handle != handle) {
      return false;
    }
    guard_.emplace(*last.context);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    unsigned long long id = 0;
    if (driver().is_capturing.succeeds(handle, &status) &&
        status == CU_STREAM_CAPTURE_STATUS_NONE && driver().stream_id.succeeds(handle, &id) &&
        id == last.id) {
      stream_ = last;
      return true;
    }
    guard_.reset();
    return false;
  }

  void enter(const stream_handle& given) {
    const cuda_context& context = find_context(given);
    guard_.emplace(context);
    stream_ = {given.handle, &context, given.owner, is_capturing(given.handle)};
    if (given.context == nullptr && !given.is_default() && !stream_.capturing) {
      stream_.id = stream_.key().id;
      last_raw() = stream_;
    }
  }

  std::optional<context_guard> guard_;
  resolved_stream stream_{nullptr, nullptr};
};

/// Calls `action(resolved_stream)` with the stream entered, and names the operation in any error.
template <class Action>
auto with_stream(const stream_handle& stream, const char* operation, Action action) {
  require_usable_process();
  try {
    return action(*stream_scope{stream});
  } catch (const error&) {
    rethrow_from_wait(operation);
  }
}

}  // namespace gpuferry::detail
