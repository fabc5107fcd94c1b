#pragma once

#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

class listed_stream;

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline constinit std::mutex stream_list_mutex;
[[gnu::visibility("default")]] inline constinit listed_stream* newest_listed_stream = nullptr;
}  // namespace shared_v1

/// A stream's place in the list of those that the library owns, which are the only ones that it
/// can ask about at any time.
class listed_stream {
 public:
  listed_stream() = default;
  listed_stream(const listed_stream&) = delete;
  listed_stream& operator=(const listed_stream&) = delete;

  [[gnu::noinline]] ~listed_stream() {
    if (stream_ != nullptr && phase() != process_phase::forked) {
      const std::lock_guard lock{stream_list_mutex};
      (newer_ != nullptr ? newer_->older_ : newest_listed_stream) = older_;
      if (older_ != nullptr) {
        older_->newer_ = newer_;
      }
    }
  }

  /// The stream must outlive this.
  void list(const owned_stream& stream) noexcept {
    const std::lock_guard lock{stream_list_mutex};
    stream_ = &stream;
    older_ = std::exchange(newest_listed_stream, this);
    if (older_ != nullptr) {
      older_->newer_ = this;
    }
  }

  /// Whether any listed or blocking stream is capturing in the context, which must be current.
  [[nodiscard, gnu::cold]] static bool any_captures_in(const cuda_context& context) noexcept {
    const auto captures = [](CUstream stream) {
      CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
      return !driver().is_capturing.succeeds(stream, &status) ||
             status != CU_STREAM_CAPTURE_STATUS_NONE;
    };
    const std::lock_guard lock{stream_list_mutex};
    for (const listed_stream* each = newest_listed_stream; each != nullptr; each = each->older_) {
      if (&each->stream_->context() == &context && captures(each->stream_->get())) {
        return true;
      }
    }
    // This query fails while any blocking stream is capturing, and leaves that capture valid.
    return captures(CU_STREAM_LEGACY);
  }

 private:
  const owned_stream* stream_ = nullptr;
  listed_stream* older_ = nullptr;
  listed_stream* newer_ = nullptr;
};

}  // namespace GPUFERRY_NAMESPACE::detail
