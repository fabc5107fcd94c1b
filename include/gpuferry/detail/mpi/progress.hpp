#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/host/threads.hpp>
#include <gpuferry/detail/mpi/calls.hpp>
#include <gpuferry/detail/mpi/device_caches.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Work between ranks that goes on after the call that started it.
class task : public std::enable_shared_from_this<task> {
 public:
  explicit task(bool by_thread) noexcept : advances_alone{by_thread} {}
  task(const task&) = delete;
  task& operator=(const task&) = delete;
  virtual ~task() = default;

  /// Does all that can be done without waiting, and says whether the task has finished. Any number
  /// of threads may call it at once.
  virtual bool advance() noexcept = 0;

  [[nodiscard]] bool finished() const noexcept { return finished_; }

  const bool advances_alone;  ///< The progress thread may advance it.

 protected:
  std::atomic<bool> finished_{false};
};

/// The tasks of every communicator. Whatever a rank waits for, all of them advance, since the other
/// side may need any one of them first. While no caller does that, the progress thread does.
class pending_tasks {
 public:
  /// Call before the task gives MPI anything, as this can throw.
  void add(std::shared_ptr<task> started) {
    const std::lock_guard lock{mutex_};
    const bool wakes = started->advances_alone;
    added_.push_back(std::move(started));
    ++count_;
    has_added_ = true;
    if (wakes && ++count_for_thread_ == 1 && is_asleep_) {
      changed_.notify_all();
    }
  }

  /// For a task that has finished within the call that added it.
  void remove(const task& finished) noexcept {
    const std::lock_guard lock{mutex_};
    if (std::erase_if(added_, [&](const auto& each) { return each.get() == &finished; }) != 0) {
      forget(finished);
    }
  }

  [[nodiscard]] bool any() const noexcept { return count_ != 0; }

  /// False if another thread is doing so.
  bool advance() noexcept {
    if (!any()) {
      return true;
    }
    caller_has_polled_.store(true, std::memory_order_relaxed);
    return advance_each(false);
  }

  /// Says that data has moved, so that more is likely to follow soon.
  void note_step() noexcept { has_stepped_.store(true, std::memory_order_relaxed); }

  /// Starts the progress thread unless it runs, and says whether it does.
  [[nodiscard]] bool start_progress_thread() noexcept {
    const std::lock_guard lock{mutex_};
    if (!is_running_ && !is_stopping_) {
      is_running_ = start_thread(
          "gpuferry-mpi", [](void* self, unsigned) { static_cast<pending_tasks*>(self)->run(); },
          this);
    }
    return is_running_;
  }

  /// For good, before MPI or CUDA ends.
  void stop_progress_thread() noexcept {
    if (is_forked()) {
      return;
    }
    std::unique_lock lock{mutex_};
    is_stopping_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !is_running_; });
  }

 private:
  using microseconds = std::chrono::microseconds;

  /// Neither MPI nor an event can wake a thread, so it polls: at once while data moves, then often,
  /// and then at the longer interval. It sleeps only after a while without tasks, so that a loop of
  /// requests makes no system call to wake it.
  static constexpr microseconds spins_for{100};
  static constexpr microseconds short_interval{80};
  static constexpr microseconds long_interval{250};
  static constexpr microseconds stays_alert_for{20'000};

  void run() noexcept {
    steady_clock::time_point last_activity = steady_clock::now();
    std::unique_lock lock{mutex_};
    while (!is_stopping_) {
      const bool is_alert = steady_clock::now() - last_activity < stays_alert_for;
      is_asleep_ = !is_alert && count_for_thread_ == 0;
      if (is_asleep_) {
        changed_.wait(lock);
        last_activity = steady_clock::now();
        continue;
      }
      changed_.wait_for(lock, is_alert ? short_interval : long_interval);
      lock.unlock();
      if (advance_while_data_moves()) {
        last_activity = steady_clock::now();
      }
      lock.lock();
    }
    is_running_ = false;
    changed_.notify_all();
  }

  /// Says whether any has, here or in a caller.
  bool advance_while_data_moves() noexcept {
    bool has_moved = false;
    for (steady_clock::time_point until; count_for_thread_ != 0 && !is_stopping_;) {
      if (caller_has_polled_.exchange(false, std::memory_order_relaxed)) {
        break;
      }
      const relaxed_capture relaxed;
      advance_each(true);
      if (has_stepped_.exchange(false, std::memory_order_relaxed)) {
        has_moved = true;
        until = steady_clock::now() + spins_for;
      } else if (steady_clock::now() >= until) {
        break;
      }
    }
    return has_stepped_.exchange(false, std::memory_order_relaxed) || has_moved;
  }

  bool advance_each(bool on_progress_thread) noexcept {
    if (is_advancing_.exchange(true, std::memory_order_acquire)) {
      return false;
    }
    if (has_added_) {
      take_added();
    }
    std::erase_if(active_, [&](const std::shared_ptr<task>& each) {
      const bool is_over =
          each->advances_alone || !on_progress_thread ? each->advance() : each->finished();
      if (is_over) {
        forget(*each);
      }
      return is_over;
    });
    is_advancing_.store(false, std::memory_order_release);
    return true;
  }

  void take_added() noexcept try {
    const std::lock_guard lock{mutex_};
    active_.insert(active_.end(), added_.begin(), added_.end());
    added_.clear();
    has_added_ = false;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller comes again.
  }

  void forget(const task& finished) noexcept {
    --count_;
    count_for_thread_ -= finished.advances_alone ? 1 : 0;
  }

  std::atomic<int> count_{0};
  std::atomic<int> count_for_thread_{0};
  std::atomic<bool> has_added_{false};
  std::atomic<bool> caller_has_polled_{false};
  std::atomic<bool> has_stepped_{false};
  std::atomic<bool> is_stopping_{false};

  std::atomic<bool> is_advancing_{false};  ///< Guards the next.
  std::vector<std::shared_ptr<task>> active_;

  std::mutex mutex_;  ///< Guards the rest.
  std::condition_variable changed_;
  std::vector<std::shared_ptr<task>> added_;
  bool is_running_ = false;
  bool is_asleep_ = false;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline pending_tasks& pending() {
  static auto* const tasks = new pending_tasks;
  return *tasks;
}
}  // namespace shared_v1

/// Spins as MPI does, but lets a rank that shares the core run. Calls `idle` now and then.
template <class Done, class Idle>
void spin_until(Done done, Idle idle) {
  constexpr unsigned polls_between_yields = 256;
  constexpr std::chrono::milliseconds idle_interval{1};
  steady_clock::time_point last_idle;
  for (unsigned polls = 1; !done(); ++polls) {
    if (polls % polls_between_yields != 0) {
      continue;
    }
    sched_yield();
    if (const auto now = steady_clock::now(); polls == polls_between_yields) {
      last_idle = now;
    } else if (now - last_idle >= idle_interval) {
      last_idle = now;
      idle();
    }
  }
}

/// The rank that a blocking call waits for may be short of the very memory that this one has
/// mapped.
inline void serve_other_ranks() { caches().close_requested_mappings(); }

/// How a blocking call waits.
template <class Done>
void advance_until(Done done) {
  const auto turn = [&] {
    const bool is_done = done();
    if (!is_done) {
      pending().advance();
    }
    return is_done;
  };
  spin_until(turn, serve_other_ranks);
}

/// Advances all tasks once, and `own` even if another thread is busy with the rest.
inline bool poll(task& own) noexcept {
  return own.finished() || (pending().advance() ? own.finished() : own.advance());
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
