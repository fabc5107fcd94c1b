#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "core/monitor.hpp"
#include "core/thread_state.hpp"

namespace gpuferry_sim {

/// Runs the program's callbacks. There is always a thread for each, since one may block for long.
/// The object must never be destroyed.
class callback_threads {
 public:
  explicit callback_threads(std::mutex& lock) : mutex_{lock}, posted_{lock} {}

  /// Runs `callback` without the simulator's lock, then `afterwards` with it.
  void post(std::function<void()> callback, std::function<void()> afterwards = {}) {
    if (stopped_) return;
    tasks_.push_back({std::move(callback), std::move(afterwards)});
    if (tasks_.size() > idle_) {
      std::thread{[this] { serve(); }}.detach();
      ++idle_;
    }
    posted_.notify_one();
  }

  /// No callback starts from now on.
  void stop() { stopped_ = true; }

 private:
  struct task {
    std::function<void()> callback, afterwards;
  };

  [[noreturn]] void serve() {
    this_thread.runs_callbacks = true;
    mutex_.lock();
    for (;;) {
      while (tasks_.empty() || stopped_) posted_.wait();
      const task next = std::move(tasks_.front());
      tasks_.pop_front();
      --idle_;
      {
        const unlocked released{mutex_};
        next.callback();
      }
      ++idle_;
      if (next.afterwards) next.afterwards();
    }
  }

  std::mutex& mutex_;
  condition posted_;
  std::deque<task> tasks_;
  std::size_t idle_ = 0;
  bool stopped_ = false;
};

}  // namespace gpuferry_sim
