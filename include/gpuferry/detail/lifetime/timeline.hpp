#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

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

/// A part of one timeline: the work between two moments at which somebody asked about it.
/// Later epochs have larger numbers, and no two timelines with one counter share one.
using epoch = std::uint64_t;

inline namespace shared_v1 {
/// A plugin may have its own counter and still be given the program's streams. The numbers of two
/// counters cannot be compared, so each timeline and use list keeps to the one that it began with.
[[gnu::visibility("default")]] inline std::atomic<epoch> epoch_counter{0};
}  // namespace shared_v1

/// On an owned stream: all that will ever be queued on it.
inline constexpr epoch open_ended = std::numeric_limits<epoch>::max();

/// Tells how far one stream has got, even after its user has destroyed it.
///
/// A timeline that owns its stream hands out epochs for free, and records an event only when
/// somebody needs to know. A borrowed stream may vanish after any call, so each use costs an
/// event record.
class stream_timeline : public std::enable_shared_from_this<stream_timeline> {
 public:
  explicit stream_timeline(const stream_key& borrowed) : key_{borrowed} {}

  stream_timeline(const cuda_context& context, int cuda_priority)
      : stream_{make_stream(context, cuda_priority)},
        key_{stream_key::of(stream_.get(), context)} {}

  [[nodiscard]] const stream_key& key() const noexcept { return key_; }
  [[nodiscard]] const std::atomic<epoch>* counter() const noexcept { return counter_; }
  [[nodiscard]] CUstream owned_handle() const noexcept { return stream_.get(); }
  /// Only for a timeline that owns its stream.
  [[nodiscard]] resolved_stream stream() noexcept { return {stream_.get(), key_.context, this}; }
  [[nodiscard]] bool owns_stream() const noexcept { return static_cast<bool>(stream_); }

  /// An epoch for all that is queued on `stream`, this timeline's, which must not be capturing.
  [[nodiscard]] epoch issue(CUstream stream) {
    if (owns_stream()) {
      return current_;
    }
    const std::lock_guard lock{mutex_};
    if (!newest_.event) {
      newest_.event = make_shared_event(*key_.context);
    }
    const context_guard guard{*key_.context};
    driver().record_event(newest_.event->get(), stream);
    return newest_.covers = current_;
  }

  /// Whether the owned stream is still in that capture.
  [[nodiscard, gnu::noinline, gnu::cold]] bool is_in_capture(cuuint64_t id) const noexcept {
    if (!key_.context->alive()) {
      return false;
    }
    const context_guard guard{*key_.context};
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t current = 0;
    return driver().capture_info.succeeds(stream_.get(), &status, &current, nullptr, nullptr,
                                          nullptr) &&
           status == CU_STREAM_CAPTURE_STATUS_ACTIVE && current == id;
  }

  /// The owner is done with its stream, which lives on while any memory's last use is on it.
  void close() noexcept {
    final_ = end_epoch();
    mark(open_ended);
  }

  /// The epoch of all the work so far; what is queued from now on gets another.
  epoch end_epoch() noexcept {
    epoch ended = current_;
    while (!current_.compare_exchange_weak(ended, ++*counter_)) {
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
    if (wanted <= reached_ || !can_tell()) {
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
    if (wanted <= reached_ || !can_tell()) {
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

  void keep_for_observing() noexcept { is_observed_ = true; }

  /// Synchronizes with the latest work that is known to be over, which does not block.
  [[gnu::cold, gnu::noinline]] void observe() noexcept {
    const std::lock_guard lock{mutex_};
    for (const owned_event* each : {last_passed_.get(), newest_.event.get()}) {
      if (each != nullptr && can_tell() && query(*each) == CUDA_SUCCESS) {
        const context_guard guard{each->context()};
        const relaxed_capture relaxed;
        driver().synchronize_event.attempt(each->get());
      }
    }
    is_observed_ = false;
    last_passed_ = nullptr;
  }

  /// An event at or after a marked epoch, for other streams to wait for. Null if there is none,
  /// because the epoch has been reached or could not be marked.
  [[nodiscard]] std::shared_ptr<owned_event> event_after(epoch wanted) {
    return checkpoint_after(wanted).event;
  }

  /// Blocks until a marked epoch is reached, or the wait fails.
  [[gnu::cold, gnu::noinline]] void wait_for(epoch wanted) noexcept {
    const checkpoint awaited = checkpoint_after(wanted);
    if (!awaited.event) {
      return;
    }
    const context_guard guard{awaited.event->context()};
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

  /// False once a reset has ended all the stream's work, and destroyed the events.
  [[nodiscard]] bool can_tell() const noexcept {
    return key_.context->context_for_events().alive();
  }

  [[nodiscard]] checkpoint checkpoint_after(epoch wanted) noexcept {
    wanted = std::min(wanted, final_.load());
    const std::lock_guard lock{mutex_};
    const auto found = find_where(marks_, [&](const checkpoint& c) { return c.covers >= wanted; });
    return wanted <= reached_ || found == marks_.end() || !can_tell() ? checkpoint{} : *found;
  }

  [[gnu::noinline]] bool record_mark() {
    const context_guard guard{*key_.context};
    if (is_capturing(stream_.get())) {
      return false;
    }
    checkpoint fresh{make_shared_event(*key_.context), end_epoch()};
    driver().record_event(fresh.event->get(), stream_.get());
    // Another thread may have just begun a capture, and querying a captured event would spoil it.
    if (is_capturing(stream_.get()) || query(*fresh.event) == CUDA_ERROR_CAPTURED_EVENT) {
      return false;
    }
    marks_.push_back(std::move(fresh));
    return true;
  }

  [[gnu::noinline]] void drop_passed_marks() noexcept {
    auto pending = marks_.begin();
    for (; pending != marks_.end() && (pending->covers <= reached_ || has_passed(*pending->event));
         ++pending) {
      set_reached(pending->covers);
      last_passed_ = is_observed_ ? pending->event : nullptr;
    }
    marks_.erase(marks_.begin(), pending);
  }

  const owned_stream stream_;
  const stream_key key_;
  std::atomic<epoch>* const counter_ = &epoch_counter;
  std::atomic<epoch> current_{++*counter_};
  std::atomic<epoch> reached_{0};
  std::atomic<epoch> final_{open_ended};

  std::mutex mutex_;
  std::vector<checkpoint> marks_;  // Oldest first.
  epoch marked_ = 0;
  std::atomic<bool> is_observed_{false};
  std::shared_ptr<owned_event> last_passed_;  // Only for `observe`.
  checkpoint newest_;  // Borrowed streams only: recorded again with each epoch.
};

[[nodiscard, gnu::noinline]] inline std::shared_ptr<stream_timeline> make_timeline(
    const stream_key& borrowed) {
  return std::make_shared<stream_timeline>(borrowed);
}

/// A timeline with a new stream of its own.
[[nodiscard, gnu::noinline]] inline std::shared_ptr<stream_timeline> make_timeline(
    const cuda_context& context, int cuda_priority = 0) {
  return std::make_shared<stream_timeline>(context, cuda_priority);
}

/// The stream must not be capturing.
[[nodiscard]] inline stream_key key_of(const resolved_stream& stream) {
  if (stream.owner != nullptr) {
    return stream.owner->key();
  }
  return stream.id != 0 ? stream_key{stream.context, stream.id}
                        : stream_key::of(stream.handle, *stream.context);
}

/// The last use of some memory on each stream.
class use_list {
 public:
  /// For a pool's frees: CUDA trims only memory whose free the host has synchronized with.
  bool observes = false;

  [[nodiscard]] std::shared_ptr<stream_timeline> timeline_of(const stream_key& stream) {
    const std::lock_guard lock{mutex_};
    for (const use& known : uses_) {
      if (known.timeline->key() == stream) {
        return known.timeline;
      }
    }
    return nullptr;
  }

  void add(stream_timeline& timeline, epoch position) {
    // A run of copies shares one epoch, and so takes no lock.
    if (position == open_ended || position != last_added_.load(std::memory_order_acquire) ||
        timeline.counter() != counter_) {
      insert(timeline, position);
    }
  }

  [[gnu::cold]] void remove(const stream_timeline& timeline) noexcept {
    const std::lock_guard lock{mutex_};
    erase_where(uses_, [&](const use& known) { return known.timeline.get() == &timeline; });
  }

  /// Closes the open-ended uses and marks every use, once no more will be added. False if some
  /// could not be marked.
  [[gnu::noinline]] bool mark() {
    bool all = true;
    for (const use& known : close()) {
      all = known.timeline->mark(known.position) && all;
    }
    return all;
  }

  [[nodiscard, gnu::noinline]] bool all_finished() {
    const std::lock_guard lock{mutex_};
    drop_finished();
    return uses_.empty();
  }

  void forget_finished() { static_cast<void>(all_finished()); }

  /// Blocks for the uses that can be waited for, and says whether that was all of them.
  [[gnu::cold, gnu::noinline]] bool wait() {
    bool finished = true;
    for (const use& known : close()) {
      if (known.timeline->mark(known.position)) {
        known.timeline->wait_for(known.position);
      }
      finished = known.timeline->has_reached(known.position) && finished;
    }
    return finished;
  }

  /// Calls `visit(stream, event)` for each use that is not over, once no more will be added. The
  /// event comes after the use; it is null if none can be recorded now, as during a capture.
  template <class Visit>
  void for_each_pending(Visit visit) {
    for (const use& known : close()) {
      known.timeline->mark(known.position);
      const std::shared_ptr<owned_event> after = known.timeline->event_after(known.position);
      if (!known.timeline->has_reached(known.position)) {
        visit(known.timeline->key(), after.get());
      }
    }
  }

  [[nodiscard]] bool only_on(const stream_key& stream) {
    const std::lock_guard lock{mutex_};
    return all_where(uses_, [&](const use& known) { return known.timeline->key() == stream; });
  }

 private:
  struct use {
    std::shared_ptr<stream_timeline> timeline;
    epoch position;
  };

  static constexpr std::size_t first_pruning = 8;

  [[gnu::noinline]] void insert(stream_timeline& timeline, epoch position) {
    const std::lock_guard lock{mutex_};
    const auto known =
        find_where(uses_, [&](const use& each) { return each.timeline.get() == &timeline; });
    if (known == uses_.end()) {
      append(timeline, position);
      if (observes) {
        timeline.keep_for_observing();
      }
    } else {
      known->position = std::max(known->position, position);
    }
    if (timeline.counter() == counter_) {
      last_added_.store(position, std::memory_order_release);
    }
  }

  [[gnu::noinline]] void append(stream_timeline& timeline, epoch position) {
    if (uses_.size() >= prune_at_) {  // A long-lived buffer may meet any number of streams.
      drop_finished();
      prune_at_ = std::max(first_pruning, 2 * uses_.size());
    }
    uses_.push_back({timeline.shared_from_this(), position});
  }

  [[gnu::noinline]] void drop_finished() {
    erase_where(uses_, [&](const use& known) {
      const bool finished = known.timeline->has_reached(known.position);
      if (finished && observes) {
        known.timeline->observe();
      }
      return finished;
    });
  }

  [[gnu::noinline]] std::vector<use> close() {
    const std::lock_guard lock{mutex_};
    for (use& known : uses_) {
      if (known.position == open_ended) {
        known.position = known.timeline->issue(known.timeline->owned_handle());
      }
    }
    return uses_;
  }

  const std::atomic<epoch>* const counter_ = &epoch_counter;
  std::atomic<epoch> last_added_{0};
  std::mutex mutex_;
  std::vector<use> uses_;
  std::size_t prune_at_ = first_pruning;
};

}  // namespace GPUFERRY_NAMESPACE::detail
