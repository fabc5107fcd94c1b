#pragma once

#include <pthread.h>
#include <sched.h>

#include <csignal>
#include <initializer_list>

#include <gpuferry/detail/host/cpus.hpp>

namespace gpuferry::detail {

/// Starts a detached thread on the process's CPUs that takes none of the application's signals.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool start_thread(const char* name,
                                                                 void* (*body)(void*),
                                                                 void* argument) noexcept {
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const bool started = pthread_create(&thread, nullptr, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (started) {
    const cpu_set_t allowed = process_affinity();
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  return started;
}

}  // namespace gpuferry::detail
