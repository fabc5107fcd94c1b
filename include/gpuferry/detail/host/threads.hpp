#pragma once

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <string>

#include <gpuferry/detail/base/errors.hpp>
#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The first few kilobytes of a file under /proc or /sys; empty if it cannot be read.
[[gnu::cold, gnu::noinline]] inline std::string read_system_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return {};
  }
  std::array<char, 4096> text{};
  const ssize_t length = ::read(file, text.data(), text.size());
  ::close(file);
  return {text.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

/// The CPUs of the process. The calling thread's own mask may have been narrowed to one core.
[[nodiscard]] inline cpu_set_t process_affinity() noexcept {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(getpid(), sizeof allowed, &allowed);
  return allowed;
}

/// The process's group in the hierarchy whose line in /proc/self/cgroup contains `marker`.
[[gnu::cold, gnu::noinline]] inline std::string cgroup_path(const std::string& membership,
                                                            const char* marker) {
  const std::size_t line = membership.find(marker);
  const std::size_t start = membership.find('/', line);
  if (start == std::string::npos) {
    return {};
  }
  return membership.substr(start, membership.find('\n', start) - start);
}

/// `cpus`, lowered to the tightest CPU quota from the process's cgroup (v2 or v1) up to `root`.
[[gnu::cold, gnu::noinline]] inline long within_cgroup_quota(long cpus,
                                                             const std::string& membership,
                                                             const char* root) {
  const auto apply = [&](const std::string& quota_and_period) {
    char* rest = nullptr;
    const long quota = std::strtol(quota_and_period.c_str(), &rest, 10);  // "max" reads as 0.
    const long period = std::strtol(rest, nullptr, 10);
    if (quota > 0 && period > 0) {
      cpus = std::min(cpus, std::max(1L, quota / period));
    }
  };
  for (const char* marker : {"0::", ":cpu,", ":cpu:", ",cpu:"}) {
    for (std::string group = cgroup_path(membership, marker);; group.resize(group.rfind('/'))) {
      const char* path = group.c_str();
      apply(read_system_file(format("%s%s/cpu.max", root, path)));
      apply(format("%s%s",
                   read_system_file(format("%s/cpu%s/cpu.cfs_quota_us", root, path)).c_str(),
                   read_system_file(format("%s/cpu%s/cpu.cfs_period_us", root, path)).c_str()));
      if (group.empty()) {
        break;
      }
    }
  }
  return cpus;
}

/// How many threads can run at once, given the affinity mask and the cgroup quota.
[[gnu::cold, gnu::noinline]] inline unsigned usable_cpus() {
  const cpu_set_t allowed = process_affinity();
  const long in_mask = CPU_COUNT(&allowed);
  const long cpus = in_mask > 0 ? in_mask : std::max(1L, sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<unsigned>(
      within_cgroup_quota(cpus, read_system_file("/proc/self/cgroup"), "/sys/fs/cgroup"));
}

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

}  // namespace GPUFERRY_NAMESPACE::detail
