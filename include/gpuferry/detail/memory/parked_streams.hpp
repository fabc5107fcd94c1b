#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include <gpuferry/detail/memory/queue.hpp>

namespace gpuferry::detail {

/// Keeps the owned streams that resources have met until they have drained. A pool may key its free
/// lists by handle, and would take a new stream with a destroyed one's handle to be in its order.
class retained_streams {
 public:
  void add(const resolved_stream& stream) {
    if (stream.owner == nullptr) {
      return;
    }
    const std::lock_guard lock{mutex_};
    if (std::none_of(timelines_.begin(), timelines_.end(),
                     [&](const auto& timeline) { return timeline.get() == stream.owner; })) {
      timelines_.push_back(stream.owner->shared_from_this());
    }
  }

  /// Destroys the idle streams that nothing else holds; with `blocking`, waits for the busy ones.
  [[gnu::noinline]] void sweep(bool blocking) {
    timeline_list abandoned = take_abandoned();
    abandoned.remove_if([&](const auto& timeline) {
      return has_drained(resolved_stream::of(*timeline), blocking);
    });
    const std::lock_guard lock{mutex_};
    timelines_.splice(timelines_.end(), abandoned);
  }

 private:
  using timeline_list = std::list<std::shared_ptr<stream_timeline>>;

  [[nodiscard]] timeline_list take_abandoned() {
    timeline_list abandoned;
    const std::lock_guard lock{mutex_};
    for (auto next = timelines_.begin(); next != timelines_.end();) {
      if (const auto timeline = next++; timeline->use_count() == 1) {
        abandoned.splice(abandoned.end(), timelines_, timeline);
      }
    }
    return abandoned;
  }

  [[nodiscard]] static bool has_drained(const resolved_stream& stream, bool blocking) noexcept {
    return !stream.context->alive() ||
           (blocking ? drain(stream.handle, *stream.context) : stream.query()) == CUDA_SUCCESS;
  }

  std::mutex mutex_;
  timeline_list timelines_;
};

}  // namespace gpuferry::detail
