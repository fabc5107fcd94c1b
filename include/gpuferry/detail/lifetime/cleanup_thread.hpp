#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/streams.hpp>
#include <gpuferry/detail/host/threads.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Whether CUDA is calling this thread back, from a host function, a stream callback or a user
/// object's destructor. No CUDA work may be done there. Many calls are let through all the same,
/// and can deadlock; this one is refused at once.
[[nodiscard]] inline bool in_host_callback() noexcept {
  const driver_api* const cuda = loaded_driver.load(std::memory_order_acquire);
  CUcontext ignored = nullptr;
  return cuda != nullptr && cuda->get_context.attempt(&ignored) == CUDA_ERROR_NOT_PERMITTED;
}

/// The one thread that gives memory back. It runs the tasks of destructors that ran in a host
/// callback, in order, and makes rounds for as long as the library holds idle memory.
class cleanup_thread {
 public:
  struct task {
    virtual ~task() = default;
    virtual void run() noexcept = 0;
    task* next = nullptr;
  };

  struct rounds {
    virtual ~rounds() = default;
    /// Frees what is due, and returns the pause before the next round: zero if none is needed.
    virtual steady_clock::duration make_round() noexcept = 0;
  };

  /// Call once, before any round is asked for.
  void set_rounds(rounds& maker) noexcept { rounds_ = &maker; }

  /// Takes the task over. It waits for no lock that is held during a CUDA call.
  [[gnu::cold, gnu::noinline]] void add(task* added) noexcept {
    const std::lock_guard lock{mutex_};
    (first_ == nullptr ? first_ : last_->next) = added;
    last_ = added;
    wake();
  }

  /// Returns once all the tasks that were added before the call have run.
  [[gnu::cold, gnu::noinline]] void finish_tasks() noexcept {
    const std::lock_guard running{task_mutex_};
    while (task* const next = take_task()) {
      next->run();
      delete next;
    }
  }

  /// Makes sure of another round, when something may have become idle.
  void start_rounds() noexcept {
    if (!scheduled_) {
      schedule(tuning::idle_tick);
    }
  }

  [[gnu::cold, gnu::noinline]] void schedule(steady_clock::duration pause) noexcept {
    const std::lock_guard lock{mutex_};
    note_due(pause);
    wake();
  }

  /// Starts a round now, and waits for it unless it is held up. Such a round has one deadline for
  /// all who come meanwhile.
  [[gnu::cold, gnu::noinline]] void run_round() noexcept {
    std::unique_lock lock{mutex_};
    note_due({});
    wake();
    const std::uint64_t wanted = started_ + 1;
    const auto deadline = (busy_ ? busy_since_ : steady_clock::now()) + longest_round;
    finished_round_.wait_until(lock, deadline, [&] { return finished_ >= wanted || !running_; });
  }

  /// Lets a round that is under way end, and calls off the next.
  [[gnu::cold, gnu::noinline]] void stop_rounds() noexcept {
    std::unique_lock lock{mutex_};
    finished_round_.wait_for(lock, longest_round, [&] { return !busy_; });
    scheduled_ = false;
  }

 private:
  static constexpr std::chrono::milliseconds longest_round{500};

  static void stop_at_exit() noexcept;

  // These need the lock.

  void note_due(steady_clock::duration pause) noexcept {
    const auto at = steady_clock::now() + pause;
    due_ = scheduled_.exchange(true) ? std::min(due_, at) : at;
  }

  /// If no thread can be had, the next call tries again.
  void wake() noexcept {
    if (!std::exchange(exit_handled_, true)) {
      static_cast<void>(std::atexit(stop_at_exit));
    }
    const auto serve = [](void* self, unsigned) { static_cast<cleanup_thread*>(self)->serve(); };
    running_ = running_ || (!stopped_ && start_thread("gpuferry-free", serve, this));
    has_work_.notify_one();
  }

  // These take it.

  /// Before CUDA shuts down: starts nothing more, and gives what is under way time to end.
  [[gnu::cold, gnu::noinline]] void stop() noexcept {
    std::unique_lock lock{mutex_};
    stopped_ = true;
    const auto deadline = steady_clock::now() + 4 * longest_round;
    while (busy_ && finished_round_.wait_until(lock, deadline) != std::cv_status::timeout) {
    }
  }

  task* take_task() noexcept {
    const std::lock_guard lock{mutex_};
    return first_ == nullptr || stopped_ ? nullptr : std::exchange(first_, first_->next);
  }

  [[gnu::cold, gnu::noinline]] void serve() noexcept {
    std::unique_lock lock{mutex_};
    while (!stopped_) {
      const auto now = steady_clock::now();
      const bool round_is_due = scheduled_ && due_ <= now;
      if (first_ == nullptr && !round_is_due) {
        has_work_.wait_until(lock, scheduled_ ? due_ : now + std::chrono::hours{24});
        continue;
      }
      busy_ = true;
      busy_since_ = now;
      if (round_is_due) {
        scheduled_ = false;
        ++started_;
      }
      lock.unlock();
      finish_tasks();
      const auto pause = round_is_due ? rounds_->make_round() : steady_clock::duration{};
      lock.lock();
      if (pause.count() != 0) {
        note_due(pause);
      }
      busy_ = false;
      finished_ = started_;
      finished_round_.notify_all();
    }
    running_ = false;
  }

  rounds* rounds_ = nullptr;
  std::recursive_mutex task_mutex_;  // A task may call a memory resource, and that the library.
  std::atomic<bool> scheduled_{false};

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable finished_round_;
  task* first_ = nullptr;
  task* last_ = nullptr;
  steady_clock::time_point due_;
  steady_clock::time_point busy_since_;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  bool running_ = false;
  bool busy_ = false;
  bool stopped_ = false;
  bool exit_handled_ = false;
};

inline namespace shared_v1 {

[[gnu::visibility("default"), gnu::noinline]] inline cleanup_thread& cleanup() noexcept {
  // Never destroyed, and not from the heap, so that getting it cannot fail.
  alignas(cleanup_thread) static std::array<std::byte, sizeof(cleanup_thread)> room;
  static auto* const thread = new (room.data()) cleanup_thread;
  return *thread;
}

}  // namespace shared_v1

inline void cleanup_thread::stop_at_exit() noexcept {
  if (phase() != process_phase::forked) {
    cleanup().stop();
  }
}

/// Runs a destructor's work now or, in a host callback, soon on the cleanup thread.
template <class Work>
void outside_callback(Work work) noexcept {
  if (!may_clean_up() || !in_host_callback()) [[likely]] {
    return work();
  }
  struct holder final : cleanup_thread::task {
    explicit holder(Work&& given) noexcept : held{std::move(given)} {}
    void run() noexcept override { held(); }
    Work held;
  };
  if (auto* const added = new (std::nothrow) holder{std::move(work)}) {  // A leak is safe.
    cleanup().add(added);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
