#pragma once

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstdint>
#include <new>

#include <gpuferry/detail/host/cpus.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// How a thread is scheduled: Linux's `sched_attr`, which glibc declares only from 2.41.
struct scheduling {
  std::uint32_t size = sizeof(scheduling);
  std::uint32_t policy = SCHED_OTHER;
  std::uint64_t flags = 0;
  std::int32_t nice = 0;
  std::uint32_t real_time_priority = 0;
  std::uint64_t slice_ns = 0;
  std::uint64_t deadline_ns = 0;
  std::uint64_t period_ns = 0;

  /// 0 is the calling thread.
  [[nodiscard]] static scheduling of(pid_t thread) noexcept {
    scheduling found;
    syscall(SYS_sched_getattr, thread, &found, sizeof found, 0);
    return found;
  }

  /// For the calling thread. Without privileges, the system refuses a rise in priority.
  void apply() const noexcept { syscall(SYS_sched_setattr, 0, this, 0); }

  /// Above 0 for a background thread, and the higher the less CPU time it gets.
  [[nodiscard]] int niceness() const noexcept {
    constexpr int beyond_nice = 21;
    return policy == SCHED_IDLE ? beyond_nice : nice + (policy == SCHED_BATCH ? 1 : 0);
  }
};

/// A new thread inherits the priority of whichever thread started it, so it takes the first
/// thread's if that is higher. From Linux 6.12, a short time slice lets it run as soon as it is
/// woken, even on a CPU where another thread spins.
[[gnu::cold, gnu::noinline]] inline void set_own_scheduling() noexcept {
  constexpr std::uint64_t short_slice_ns = 200'000;
  if (const scheduling first = scheduling::of(getpid());
      first.niceness() < scheduling::of(0).niceness() && first.real_time_priority == 0) {
    first.apply();
  }
  if (scheduling own = scheduling::of(0); own.policy == SCHED_OTHER) {
    own.slice_ns = short_slice_ns;
    own.apply();
  }
}

/// Starts a detached thread that calls `body(argument, number)`, and takes none of the
/// application's signals. It runs on `cpus_for_threads(named)`.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool start_thread(
    const char* name, void (*body)(void*, unsigned), void* argument, unsigned number = 0,
    const cpu_mask& named = {}) noexcept try {
  struct call {
    void (*body)(void*, unsigned);
    void* argument;
    unsigned number;

    static void* run(void* self) noexcept {
      const call given = *static_cast<call*>(self);
      delete static_cast<call*>(self);
      set_own_scheduling();
      given.body(given.argument, given.number);
      return nullptr;
    }
  };
  const auto cpus = std::bit_cast<cpu_set_t>(cpus_for_threads(named));
  auto* const pending = new call{body, argument, number};

  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const bool started = pthread_create(&thread, nullptr, call::run, pending) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (!started) {
    delete pending;
    return false;
  }
  pthread_setaffinity_np(thread, sizeof cpus, &cpus);
  pthread_setname_np(thread, name);
  pthread_detach(thread);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace GPUFERRY_NAMESPACE::detail
