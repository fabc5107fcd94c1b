#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include <gpuferry/detail/memory/timeline.hpp>

namespace gpuferry::detail {

/// The last use of some memory on each stream.
class use_list {
 public:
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
    // A run of copies shares one ticket, and so takes no lock.
    if (position == open_ended || position != last_added_.load(std::memory_order_acquire)) {
      insert(timeline, position);
    }
  }

  /// Closes the open-ended uses and marks every use, once no more will be added.
  [[gnu::noinline]] void mark() {
    for (const use& known : close()) {
      known.timeline->mark(known.position);
    }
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
    return std::all_of(uses_.begin(), uses_.end(),
                       [&](const use& known) { return known.timeline->key() == stream; });
  }

 private:
  struct use {
    std::shared_ptr<stream_timeline> timeline;
    epoch position;
  };

  static constexpr std::size_t first_pruning = 8;

  [[gnu::noinline]] void insert(stream_timeline& timeline, epoch position) {
    const std::lock_guard lock{mutex_};
    const auto known = std::find_if(uses_.begin(), uses_.end(), [&](const use& each) {
      return each.timeline.get() == &timeline;
    });
    if (known == uses_.end()) {
      append(timeline, position);
    } else {
      known->position = std::max(known->position, position);
    }
    last_added_.store(position, std::memory_order_release);
  }

  void append(stream_timeline& timeline, epoch position) {
    if (uses_.size() >= prune_at_) {  // A long-lived buffer may meet any number of streams.
      drop_finished();
      prune_at_ = std::max(first_pruning, 2 * uses_.size());
    }
    uses_.push_back({timeline.shared_from_this(), position});
  }

  [[gnu::noinline]] void drop_finished() {
    std::erase_if(uses_,
                  [](const use& known) { return known.timeline->has_reached(known.position); });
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

  std::atomic<epoch> last_added_{0};
  std::mutex mutex_;
  std::vector<use> uses_;
  std::size_t prune_at_ = first_pruning;
};

}  // namespace gpuferry::detail
