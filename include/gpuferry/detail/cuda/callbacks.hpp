#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include <gpuferry/detail/cuda/driver.hpp>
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

/// The work of destructors that ran in a host callback. A thread does it in order, and ends when
/// there is none left.
class deferred_cleanup {
 public:
  struct task {
    virtual ~task() = default;
    virtual void run() noexcept = 0;
    task* next = nullptr;
  };

  /// Takes the task over. It waits for no lock that is held during a CUDA call.
  [[gnu::cold, gnu::noinline]] void add(task* added) noexcept {
    const std::lock_guard lock{queue_mutex_};
    (first_ == nullptr ? first_ : last_->next) = added;
    last_ = added;
    if (!std::exchange(exit_handled_, true)) {
      static_cast<void>(std::atexit(stop_at_exit));
    }
    // If no thread can be had, the next `add` or `finish` does the work.
    has_thread_ = has_thread_ || start_thread("gpuferry-free", serve, this);
  }

  /// Returns once all that was added before the call has been done.
  [[gnu::cold, gnu::noinline]] void finish() noexcept { run_all(false); }

 private:
  static void stop_at_exit() noexcept;

  /// At exit, before CUDA shuts down: starts no more tasks, and gives one that is running time to
  /// end.
  [[gnu::cold, gnu::noinline]] void stop() noexcept {
    stopped_ = true;
    constexpr int timeout_ms = 2000;
    for (int waited_ms = 0; waited_ms < timeout_ms; ++waited_ms) {
      if (const std::unique_lock idle{run_mutex_, std::try_to_lock}) {
        return;
      }
      usleep(1000);
    }
  }

  static void serve(void* self, unsigned /*number*/) noexcept {
    static_cast<deferred_cleanup*>(self)->run_all(true);
  }

  void run_all(bool own_thread) noexcept {
    const std::lock_guard running{run_mutex_};
    while (task* const next = take(own_thread)) {
      next->run();
      delete next;
    }
  }

  task* take(bool own_thread) noexcept {
    const std::lock_guard lock{queue_mutex_};
    if (first_ == nullptr || stopped_) {
      has_thread_ = has_thread_ && !own_thread;
      return nullptr;
    }
    return std::exchange(first_, first_->next);
  }

  std::mutex queue_mutex_;
  task* first_ = nullptr;
  task* last_ = nullptr;
  bool has_thread_ = false;
  bool exit_handled_ = false;
  std::atomic<bool> stopped_{false};
  std::recursive_mutex run_mutex_;  // A task may call a memory resource, and that the library.
};

inline namespace shared_v1 {

[[gnu::visibility("default"), gnu::cold, gnu::noinline]] inline deferred_cleanup&
deferred() noexcept {
  // Never destroyed, and not from the heap, so that getting it cannot fail.
  alignas(deferred_cleanup) static std::array<std::byte, sizeof(deferred_cleanup)> room;
  static auto* const queue = new (room.data()) deferred_cleanup;
  return *queue;
}

/// Registrations that ended in a callback and that CUDA still has. Their addresses may have been
/// reused already.
[[gnu::visibility("default")]] inline std::atomic<int> stale_registrations{0};

}  // namespace shared_v1

inline void deferred_cleanup::stop_at_exit() noexcept {
  if (phase() != process_phase::forked) {
    deferred().stop();
  }
}

/// Runs a destructor's work now or, in a host callback, soon on another thread.
template <class Work>
void outside_callback(Work work) noexcept {
  if (!may_clean_up() || !in_host_callback()) [[likely]] {
    return work();
  }
  struct holder final : deferred_cleanup::task {
    explicit holder(Work&& given) noexcept : held{std::move(given)} {}
    void run() noexcept override { held(); }
    Work held;
  };
  if (auto* const added = new (std::nothrow) holder{std::move(work)}) {  // A leak is safe.
    deferred().add(added);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
