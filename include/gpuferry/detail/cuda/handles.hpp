#pragma once

#include <type_traits>
#include <utility>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>

namespace gpuferry::detail {

/// Owns a stream or an event. Destroying either does not block, and queued work still runs.
template <class Handle>
class owned_handle {
 public:
  owned_handle() = default;
  owned_handle(Handle handle, const cuda_context& context) noexcept
      : handle_{handle}, context_{&context} {}

  owned_handle(owned_handle&& other) noexcept
      : handle_{std::exchange(other.handle_, nullptr)}, context_{other.context_} {}

  owned_handle& operator=(owned_handle&& other) noexcept {
    owned_handle taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    std::swap(context_, taken.context_);
    return *this;
  }

  ~owned_handle() {
    if (handle_ != nullptr) {
      destroy();
    }
  }

  [[nodiscard]] Handle get() const noexcept { return handle_; }
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

  /// The caller takes the handle over.
  [[nodiscard]] Handle release() noexcept { return std::exchange(handle_, nullptr); }

 private:
  [[gnu::noinline]] void destroy() const noexcept {
    if (!may_clean_up() || !context_->alive()) {
      return;
    }
    const context_guard guard{*context_};
    if constexpr (std::is_same_v<Handle, CUstream>) {
      driver().destroy_stream.attempt(handle_);
    } else {
      driver().destroy_event.attempt(handle_);
    }
  }

  Handle handle_ = nullptr;
  const cuda_context* context_ = nullptr;
};

using owned_stream = owned_handle<CUstream>;
using owned_event = owned_handle<CUevent>;

[[nodiscard, gnu::noinline]] inline owned_stream make_stream(const cuda_context& context) {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  CUstream stream = nullptr;
  driver().create_stream(&stream, CU_STREAM_NON_BLOCKING);
  return {stream, context};
}

[[nodiscard, gnu::noinline]] inline owned_event make_event(
    const cuda_context& context, unsigned flags = CU_EVENT_DISABLE_TIMING) {
  const context_guard guard{context};
  CUevent event = nullptr;
  driver().create_event(&event, flags);
  return {event, context};
}

/// Queries an event that was recorded outside any capture, without spoiling one.
[[nodiscard, gnu::noinline]] inline CUresult query(const owned_event& event) noexcept {
  const context_guard guard{event.context()};
  const relaxed_capture relaxed;
  return driver().query_event.attempt(event.get());
}

/// Whether the work before the event is known to be over. A reset ends all work.
[[nodiscard]] inline bool has_passed(const owned_event& event) noexcept {
  return !event.context().alive() || query(event) == CUDA_SUCCESS;
}

/// Blocks until the stream is empty, without spoiling another stream's capture.
[[gnu::noinline]] inline CUresult drain(CUstream stream, const cuda_context& context) noexcept {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().synchronize_stream.attempt(stream);
}

}  // namespace gpuferry::detail
