#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/lifetime/timeline.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Keeps the owned streams that resources have met until they have drained. A pool may key its free
/// lists by handle, and would take a new stream with a destroyed one's handle to be in its order.
class retained_streams {
 public:
  void add(const resolved_stream& stream) {
    if (stream.owner == nullptr) {
      return;
    }
    const std::lock_guard lock{mutex_};
    if (!any_where(timelines_,
                   [&](const auto& timeline) { return timeline.get() == stream.owner; })) {
      timelines_.push_back(stream.owner->shared_from_this());
    }
  }

  /// Destroys the idle streams that nothing else holds; with `blocking`, waits for the busy ones.
  [[gnu::noinline]] void sweep(bool blocking) {
    timeline_list abandoned = take_abandoned();
    abandoned.remove_if(
        [&](const auto& timeline) { return has_drained(timeline->stream(), blocking); });
    const std::lock_guard lock{mutex_};
    timelines_.splice(timelines_.end(), abandoned);
  }

 private:
  using timeline_list = linked_list<std::shared_ptr<stream_timeline>>;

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

/// Private streams on which memory goes back to its resource, behind waits for its last uses. They
/// are few and kept, because a resource may keep a free list for each stream that it has met.
class deallocation_streams {
 public:
  /// An idle one if there can be one, so that one allocation's wait does not delay another's
  /// return.
  [[nodiscard, gnu::noinline]] resolved_stream pick(const cuda_context& context) {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    const std::lock_guard lock{mutex_};
    std::vector<CUstream> busy;
    for (const owned_stream& stream : streams_) {
      if (&stream.context() == &context) {
        if (driver().query_stream.attempt(stream.get()) != CUDA_ERROR_NOT_READY) {
          return {stream.get(), &context};
        }
        busy.push_back(stream.get());
      }
    }
    if (busy.size() == max_per_context) {
      return {busy[turn_++ % busy.size()], &context};
    }
    return {streams_.emplace_back(make_stream(context)).get(), &context};
  }

 private:
  static constexpr std::size_t max_per_context = 8;

  std::mutex mutex_;
  std::vector<owned_stream> streams_;
  std::size_t turn_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
