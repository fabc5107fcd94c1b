#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail {

/// What stream 0 means, which each translation unit chooses. As a template argument it gives the
/// two meanings different symbols, so the linker cannot mix them up.
enum class null_stream { legacy, per_thread };

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define GPUFERRY_DETAIL_NULL_STREAM ::gpuferry::detail::null_stream::per_thread
#else
#define GPUFERRY_DETAIL_NULL_STREAM ::gpuferry::detail::null_stream::legacy
#endif

template <class T>
concept converts_to_stream = std::is_convertible_v<const T&, CUstream>;

template <class T>
concept gets_stream = requires(const T& holder) {
  { holder.get() } -> std::same_as<CUstream>;
};

template <class T>
concept own_stream = requires(const T& holder) {
  borrow(holder);
};

/// Another library's stream class.
template <class T>
concept foreign_stream =
    std::is_class_v<T> && !own_stream<T> && (converts_to_stream<T> || gets_stream<T>);

template <class T>
[[nodiscard]] CUstream raw_stream(const T& holder) {
  if constexpr (converts_to_stream<T>) {
    return holder;
  } else {
    return holder.get();
  }
}

/// A stream as a `stream_ref` holds it.
struct borrowed_stream {
  CUstream handle = nullptr;
  const context* home = nullptr;  ///< Null if it has to be looked up at each use.
  timeline* owner = nullptr;

  [[nodiscard]] static borrowed_stream from(CUstream raw, null_stream meaning) noexcept {
    if (raw == nullptr) {
      return {meaning == null_stream::legacy ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD};
    }
    return {raw};
  }

  [[nodiscard]] borrowed_stream borrow() const noexcept { return *this; }

  /// The default streams belong to whichever device is current at the time.
  [[nodiscard]] const context& find_home() const {
    context_table& contexts = process().contexts;
    if (home != nullptr) {
      if (!home->alive()) {
        refuse("the stream was made before device %d was reset; make it again", home->device);
      }
      return *home;
    }
    if (is_default()) {
      return contexts.current();
    }
    CUcontext found = nullptr;
    driver().stream_context(handle, &found);
    return contexts.of(found);
  }

  [[nodiscard]] bool is_default() const noexcept {
    return handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
  }
};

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
    const context& home = given.find_home();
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

/// A stream as a `stream` holds it.
class stream_owner {
 public:
  explicit stream_owner(const context& home) : line_{std::make_shared<timeline>(home)} {}

  stream_owner(stream_owner&&) noexcept = default;

  stream_owner& operator=(stream_owner&& other) noexcept {
    stream_owner taken{std::move(other)};
    line_.swap(taken.line_);
    return *this;
  }

  ~stream_owner() {
    if (line_.use_count() > 1 && may_clean_up()) {
      line_->close();
    }
  }

  [[nodiscard]] borrowed_stream borrow() const {
    if (!line_) {
      refuse("gpuferry: the stream has been moved from");
    }
    return {line_->owned_handle(), line_->key().home, line_.get()};
  }

 private:
  std::shared_ptr<timeline> line_;
};

}  // namespace gpuferry::detail
