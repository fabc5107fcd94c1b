#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace gpuferry_sim {

/// A condition variable for code that holds the simulator's lock without having the guard at hand.
class condition {
 public:
  explicit condition(std::mutex& held) : mutex_{held} {}

  void wait() {
    std::unique_lock lock{mutex_, std::adopt_lock};
    variable_.wait(lock);
    lock.release();
  }
  void wait_until(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock{mutex_, std::adopt_lock};
    variable_.wait_until(lock, deadline);
    lock.release();
  }
  void notify_one() { variable_.notify_one(); }
  void notify_all() { variable_.notify_all(); }

 private:
  std::mutex& mutex_;
  std::condition_variable variable_;
};

/// Releases a held lock for a scope.
class unlocked {
 public:
  explicit unlocked(std::mutex& held) : mutex_{held} { mutex_.unlock(); }
  unlocked(const unlocked&) = delete;
  unlocked& operator=(const unlocked&) = delete;
  ~unlocked() { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

}  // namespace gpuferry_sim
