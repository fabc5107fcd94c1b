#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include <gpuferry/detail/memory/queue.hpp>

namespace gpuferry::detail {

/// Keeps the owned streams that resources have met until they have drained. A pool may key its free
/// lists by handle, and would take a new stream with a destroyed one's handle to be in its order.
class parked_streams {
 public:
  void add(const queue& stream) {
    if (stream.owner == nullptr) {
      return;
    }
    const std::lock_guard lock{mutex_};
    if (std::none_of(lines_.begin(), lines_.end(),
                     [&](const auto& line) { return line.get() == stream.owner; })) {
      lines_.push_back(stream.owner->shared_from_this());
    }
  }

  /// Destroys the idle streams that nothing else holds; with `patient`, waits for the busy ones.
  [[gnu::noinline]] void sweep(bool patient) {
    line_list abandoned = take_abandoned();
    abandoned.remove_if([&](const auto& line) { return has_drained(queue::of(*line), patient); });
    const std::lock_guard lock{mutex_};
    lines_.splice(lines_.end(), abandoned);
  }

 private:
  using line_list = std::list<std::shared_ptr<timeline>>;

  [[nodiscard]] line_list take_abandoned() {
    line_list abandoned;
    const std::lock_guard lock{mutex_};
    for (auto next = lines_.begin(); next != lines_.end();) {
      if (const auto line = next++; line->use_count() == 1) {
        abandoned.splice(abandoned.end(), lines_, line);
      }
    }
    return abandoned;
  }

  [[nodiscard]] static bool has_drained(const queue& stream, bool patient) noexcept {
    return !stream.home->alive() ||
           (patient ? drain(stream.handle, *stream.home) : stream.query()) == CUDA_SUCCESS;
  }

  std::mutex mutex_;
  line_list lines_;
};

}  // namespace gpuferry::detail
