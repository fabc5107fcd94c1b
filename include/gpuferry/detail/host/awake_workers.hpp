#pragma once

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <ctime>
#include <mutex>

namespace GPUFERRY_NAMESPACE::detail {

/// Which CPUs the workers and their latest caller are on, for when no CPU is idle. Linux then wakes
/// a worker on its waker's CPU, where it stops the thread that it was meant to help. It may also
/// preempt a worker in the middle of a slice, for milliseconds, while the caller's CPU is free.
class awake_workers {
 public:
  /// One worker's entry, for the life of its thread. Workers beyond the table's size have none.
  class member {
   public:
    explicit member(awake_workers& all) noexcept : all_{&all} {
      const std::lock_guard lock{all.mutex_};
      while (index_ < all.threads_.size() && all.threads_[index_].id != 0) {
        ++index_;
      }
      if (index_ < all.threads_.size()) {
        all.threads_[index_].id = static_cast<pid_t>(syscall(SYS_gettid));
        pthread_getcpuclockid(pthread_self(), &all.threads_[index_].clock);
      }
    }

    member(const member&) = delete;
    member& operator=(const member&) = delete;

    ~member() {
      note_asleep();
      const std::lock_guard lock{all_->mutex_};
      if (index_ < all_->threads_.size()) {
        all_->threads_[index_].id = 0;
      }
    }

    /// Moves to another CPU if the caller or another worker is on this one. False if none is left.
    [[gnu::noinline]] bool find_own_cpu() noexcept {
      const int cpu = sched_getcpu();
      note(cpu);
      bool is_shared = false;
      for_each_other([&](int other) { is_shared = is_shared || other == cpu; });
      return !is_shared || move_away();
    }

    void note_asleep() noexcept { note(no_cpu); }

   private:
    void note(int cpu) noexcept {
      if (index_ < all_->threads_.size() && all_->cpus_[index_] != cpu + 1) {
        all_->cpus_[index_] = cpu + 1;
      }
    }

    template <class Visit>
    void for_each_other(Visit visit) const noexcept {
      for (std::size_t index = 0; index < all_->cpus_.size(); ++index) {
        if (const int other = all_->cpus_[index]; other != 0 && index != index_) {
          visit(other - 1);
        }
      }
    }

    [[gnu::cold]] bool move_away() noexcept {
      cpu_set_t free{};
      for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        CPU_SET(cpu, &free);
      }
      for_each_other([&](int other) { CPU_CLR(static_cast<std::size_t>(other), &free); });
      // It has no CPU meanwhile, so that nobody else changes its affinity.
      note_asleep();
      const bool moved = !all_->lending_ && move_thread(0, free);
      note(sched_getcpu());
      return moved;
    }

    awake_workers* all_;
    std::size_t index_ = 0;
  };

  void note_caller() noexcept { cpus_.back() = sched_getcpu() + 1; }

  /// For a caller that has nothing to do: runs on its CPU the workers that are awake but have none.
  [[gnu::cold, gnu::noinline]] void lend_cpu() noexcept {
    cpu_set_t own{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &own);
    bool any = false;
    if (const std::unique_lock lock{mutex_, std::try_to_lock}) {
      lending_ = true;
      for (std::size_t index = 0; index < threads_.size(); ++index) {
        any |= cpus_[index] != 0 && !is_running(threads_[index].clock) &&
               move_thread(threads_[index].id, own);
      }
      lending_ = false;
    }
    if (any) {
      sched_yield();
    }
  }

 private:
  static constexpr int no_cpu = -1;
  static constexpr std::size_t most_workers = 31;

  struct thread {
    pid_t id = 0;
    clockid_t clock = 0;
  };

  [[nodiscard]] static bool is_running(clockid_t cpu_time) noexcept {
    timespec before{};
    timespec after{};
    clock_gettime(cpu_time, &before);
    clock_gettime(cpu_time, &after);
    return before.tv_nsec != after.tv_nsec;
  }

  /// Moves a thread to one of these CPUs, if its affinity has any, and leaves that as it was.
  static bool move_thread(pid_t id, cpu_set_t wanted) noexcept {
    cpu_set_t allowed{};
    sched_getaffinity(id, sizeof allowed, &allowed);
    CPU_AND(&wanted, &wanted, &allowed);
    return CPU_COUNT(&wanted) != 0 && sched_setaffinity(id, sizeof wanted, &wanted) == 0 &&
           sched_setaffinity(id, sizeof allowed, &allowed) == 0;
  }

  std::mutex mutex_;
  std::array<thread, most_workers> threads_{};
  /// One more than the CPU of each worker that is awake, or 0. The last is the caller's.
  std::array<std::atomic<int>, most_workers + 1> cpus_{};
  /// Two moves of one thread at once could leave it with the narrow affinity of either.
  std::atomic<bool> lending_{false};
};

}  // namespace GPUFERRY_NAMESPACE::detail
