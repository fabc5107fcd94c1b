#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/host/process_phase.hpp>
#include <gpuferry/detail/host/threads.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Frees memory for destructors. A free waits for all queued work, which may in turn be waiting for
/// the destructor's own thread. The thread makes rounds until one says that nothing is left.
class release_thread {
 public:
  /// Frees what it can without waiting for a use, and says whether more will follow.
  using round_function = bool (*)(void* owner) noexcept;

  /// Makes sure of another `round(owner)`, which must be the same in every call. If `now`, it
  /// starts at once, and this waits a while for it.
  [[gnu::cold, gnu::noinline]] void request(round_function round, void* owner, bool now) noexcept {
    std::unique_lock lock{mutex_};
    requested_ = true;
    if (round_ == nullptr) {
      round_ = round;
      owner_ = owner;
    }
    if (std::exchange(only_instance, this) == nullptr) {
      static_cast<void>(std::atexit(stop_at_exit));
    }
    // If no thread can be had, the next request tries again.
    running_ = running_ || (!stopped_ && start_thread("gpuferry-trim", serve, this));
    if (now && running_) {
      urgent_ = true;
      changed_.notify_all();
      // A round that is held up has one deadline for all who come meanwhile.
      const bool under_way = finished_ != started_;
      wait_for_round(lock, started_ + 1,
                     (under_way ? started_at_ : steady_clock::now()) + patience);
    }
  }

 private:
  static constexpr std::chrono::milliseconds patience{500};
  static constexpr std::chrono::microseconds shortest_pause{200};
  static constexpr std::chrono::microseconds longest_pause{50'000};

  [[gnu::cold, gnu::noinline]] void wait_for_round(std::unique_lock<std::mutex>& lock,
                                                   std::uint64_t round,
                                                   steady_clock::time_point deadline) noexcept {
    while (finished_ < round && changed_.wait_until(lock, deadline) != std::cv_status::timeout) {
    }
  }

  /// Before CUDA shuts down: starts no more rounds, and gives one that is under way time to end.
  [[gnu::cold]] static void stop_at_exit() noexcept {
    if (phase() != process_phase::forked) {
      release_thread& self = *only_instance;
      std::unique_lock lock{self.mutex_};
      self.stopped_ = true;
      self.wait_for_round(lock, self.started_, steady_clock::now() + 4 * patience);
    }
  }

  [[gnu::cold]] static void serve(void* self, unsigned /*number*/) noexcept {
    static_cast<release_thread*>(self)->make_rounds();
  }

  void make_rounds() noexcept {
    std::unique_lock lock{mutex_};
    auto pause = shortest_pause;
    for (bool more = true; !stopped_ && (more || requested_);) {
      pause =
          std::exchange(requested_, false) ? shortest_pause : std::min(2 * pause, longest_pause);
      urgent_ = false;
      ++started_;
      started_at_ = steady_clock::now();
      lock.unlock();
      more = round_(owner_);
      lock.lock();
      ++finished_;
      changed_.notify_all();
      if (!urgent_ && (more || requested_)) {
        changed_.wait_until(lock, steady_clock::now() + pause);
      }
    }
    running_ = false;
  }

  inline static release_thread* only_instance = nullptr;  ///< For `stop_at_exit`.

  round_function round_ = nullptr;
  void* owner_ = nullptr;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  steady_clock::time_point started_at_;
  bool requested_ = false;
  bool urgent_ = false;
  bool running_ = false;
  bool stopped_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail
