#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/cuda/handles.hpp>

namespace gpuferry::detail {

/// Names a stream for good. Handles are reused after a stream is destroyed; these are not.
struct stream_key {
  const cuda_context* context = nullptr;
  unsigned long long id = 0;

  /// The stream must not be capturing.
  [[nodiscard]] static stream_key of(CUstream stream, const cuda_context& context) {
    const context_guard guard{context};
    stream_key key{&context, 0};
    driver().stream_id(stream, &key.id);
    return key;
  }

  friend bool operator==(const stream_key&, const stream_key&) = default;
};

/// A stretch of one timeline: the work between two moments at which somebody asked about it.
/// Later stretches have larger tickets, and no two timelines share one.
using epoch = std::uint64_t;

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline epoch next_epoch() noexcept {
  // Starting from the clock keeps tickets apart even if a linker splits this counter in two.
  static std::atomic<epoch> last{
      static_cast<epoch>(std::chrono::steady_clock::now().time_since_epoch().count())};
  return ++last;
}
}  // namespace shared_v1

/// On an owned stream: all that will ever be queued on it.
inline constexpr epoch open_ended = std::numeric_limits<epoch>::max();

/// Tells how far one stream has got, even after its user has destroyed it.
///
/// A timeline that owns its stream hands out tickets for free, and records an event only when
/// somebody needs to know. A borrowed stream may vanish after any call, so each use costs an
/// event record.
class stream_timeline : public std::enable_shared_from_this<stream_timeline> {
 public:
  explicit stream_timeline(const stream_key& borrowed) : key_{borrowed} {}

  explicit stream_timeline(const cuda_context& context)
      : stream_{make_stream(context)}, key_{stream_key::of(stream_.get(), context)} {}

  [[nodiscard]] const stream_key& key() const noexcept { return key_; }
  [[nodiscard]] CUstream owned_handle() const noexcept { return stream_.get(); }
  [[nodiscard]] bool owns_stream() const noexcept { return static_cast<bool>(stream_); }

  /// A ticket for all that is queued on `stream`, this timeline's, which must not be capturing.
  [[nodiscard]] epoch issue(CUstream stream) {
    if (owns_stream()) {
      return current_;
    }
    const std::lock_guard lock{mutex_};
    if (!newest_.event) {
      newest_.event = new_event();
    }
    const context_guard guard{*key_.context};
    driver().record_event(newest_.event->get(), stream);
    return newest_.covers = current_;
  }

  /// The owner is done with its stream, which lives on while any memory's last use is on it.
  void close() noexcept {
    final_ = end_epoch();
    mark(open_ended);
  }

  /// The ticket of all the work so far; what is queued from now on gets another.
  epoch end_epoch() noexcept {
    epoch ended = current_;
    while (!current_.compare_exchange_weak(ended, next_epoch())) {
    }
    return ended;
  }

  void set_reached(epoch done) noexcept {
    epoch seen = reached_;
    while (seen < done && !reached_.compare_exchange_weak(seen, done)) {
    }
  }

  /// Fixes an event at or after `wanted`, so that work queued from now on does not delay it.
  /// False if that must be tried again later, as when the stream is capturing.
  [[gnu::noinline]] bool mark(epoch wanted) noexcept try {
    wanted = std::min(wanted, final_.load());
    if (wanted <= reached_ || !key_.context->alive()) {
      return true;
    }
    const std::lock_guard lock{mutex_};
    if (wanted <= marked_) {
      return true;
    }
    drop_passed_marks();
    marks_.reserve(marks_.size() + 1);
    if (!owns_stream()) {
      marks_.push_back(std::exchange(newest_, {}));
      end_epoch();
    } else if (!record_mark()) {
      return false;
    }
    marked_ = marks_.back().covers;
    return true;
  } catch (const std::exception&) {
    return false;
  }

  /// Never blocks and never queues anything; may say no too often, but never yes.
  [[nodiscard, gnu::noinline]] bool has_reached(epoch wanted) noexcept {
    wanted = std::min(wanted, final_.load());
    if (wanted <= reached_ || !key_.context->alive()) {
      return true;
    }
    if (const std::unique_lock lock{mutex_, std::try_to_lock}) {
      drop_passed_marks();
      if (wanted > reached_ && newest_.event && has_passed(*newest_.event)) {
        end_epoch();
        set_reached(newest_.covers);
      }
    }
    return wanted <= reached_;
  }

  /// An event at or after a marked ticket, for other streams to wait for. Null if there is none,
  /// because the ticket has been reached or could not be marked.
  [[nodiscard]] std::shared_ptr<owned_event> event_after(epoch wanted) {
    return checkpoint_after(wanted).event;
  }

  /// Blocks until a marked ticket is reached, or the wait fails.
  [[gnu::cold, gnu::noinline]] void wait_for(epoch wanted) noexcept {
    const checkpoint awaited = checkpoint_after(wanted);
    if (!awaited.event) {
      return;
    }
    const context_guard guard{*key_.context};
    const relaxed_capture relaxed;
    if (driver().synchronize_event.succeeds(awaited.event->get())) {
      set_reached(awaited.covers);
    }
  }

 private:
  struct checkpoint {
    std::shared_ptr<owned_event> event;
    epoch covers = 0;
  };

  [[nodiscard]] checkpoint checkpoint_after(epoch wanted) noexcept {
    wanted = std::min(wanted, final_.load());
    const std::lock_guard lock{mutex_};
    const auto found = std::find_if(marks_.begin(), marks_.end(),
                                    [&](const checkpoint& c) { return c.covers >= wanted; });
    return wanted <= reached_ || found == marks_.end() || !key_.context->alive() ? checkpoint{}
                                                                                 : *found;
  }

  [[nodiscard, gnu::noinline]] std::shared_ptr<owned_event> new_event() const {
    return std::make_shared<owned_event>(make_event(*key_.context));
  }

  bool record_mark() {
    const context_guard guard{*key_.context};
    if (is_capturing(stream_.get())) {
      return false;
    }
    checkpoint fresh{new_event(), end_epoch()};
    driver().record_event(fresh.event->get(), stream_.get());
    // Another thread may have just begun a capture, and querying a captured event would spoil it.
    if (is_capturing(stream_.get()) || query(*fresh.event) == CUDA_ERROR_CAPTURED_EVENT) {
      return false;
    }
    marks_.push_back(std::move(fresh));
    return true;
  }

  void drop_passed_marks() noexcept {
    auto pending = marks_.begin();
    for (; pending != marks_.end() && (pending->covers <= reached_ || has_passed(*pending->event));
         ++pending) {
      set_reached(pending->covers);
    }
    marks_.erase(marks_.begin(), pending);
  }

  const owned_stream stream_;
  const stream_key key_;
  std::atomic<epoch> current_{next_epoch()};
  std::atomic<epoch> reached_{0};
  std::atomic<epoch> final_{open_ended};

  std::mutex mutex_;
  std::vector<checkpoint> marks_;  // Oldest first.
  epoch marked_ = 0;
  checkpoint newest_;  // Borrowed streams only: recorded again with each ticket.
};

}  // namespace gpuferry::detail
