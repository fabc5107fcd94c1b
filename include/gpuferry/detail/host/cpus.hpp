#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <string>

#include <gpuferry/detail/host/environment.hpp>

// Which CPUs the library's threads may run on.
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

/// The affinity of the process's first thread, which is the one that taskset shows.
[[nodiscard, gnu::cold, gnu::noinline]] inline cpu_mask first_thread_affinity() noexcept {
  cpu_set_t allowed{};
  sched_getaffinity(getpid(), sizeof allowed, &allowed);
  return std::bit_cast<cpu_mask>(allowed);
}

/// The CPUs that taskset, a launcher or a cpuset gave the process.
struct given_cpus {
  cpu_mask all = first_thread_affinity();
  cpu_mask first_openmp_place;  ///< Where OpenMP has bound the first thread, if it has.

  /// GNU OpenMP binds the first thread before any of the program's code runs, but its places, which
  /// it makes of the CPUs given, tell what they were. LLVM's binds later, or when it is asked this.
  [[gnu::cold, gnu::noinline]] given_cpus() noexcept {
    const auto find = [](const char* name) { return dlsym(RTLD_DEFAULT, name); };
    const auto count = reinterpret_cast<int (*)()>(find("omp_get_num_places"));
    const auto size_of = reinterpret_cast<int (*)(int)>(find("omp_get_place_num_procs"));
    const auto list = reinterpret_cast<void (*)(int, int*)>(find("omp_get_place_proc_ids"));
    const bool is_gnu = count != nullptr && size_of != nullptr && list != nullptr &&
                        find("kmp_set_defaults") == nullptr;
    dlerror();  // NOLINT(concurrency-mt-unsafe): it clears this thread's message.
    const cpu_mask first_thread = all;
    std::array<int, CPU_SETSIZE> ids{};
    for (int place = 0; is_gnu && place < count() && size_of(place) <= CPU_SETSIZE; ++place) {
      list(place, ids.data());
      cpu_mask cpus;
      for (const int id : std::span{ids}.first(static_cast<std::size_t>(size_of(place)))) {
        cpus |= cpu_mask{1} << static_cast<std::size_t>(id);
      }
      all |= cpus;
      if (cpus == first_thread) {
        first_openmp_place = cpus;
      }
    }
  }
};

/// Read when the code is loaded, before `main` can bind its thread.
inline const given_cpus cpus_at_start;

/// Whether the CPUs are all hardware threads of one core.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool is_one_core(const cpu_mask& cpus) {
  std::size_t first = 0;
  while (first < cpus.size() && !cpus[first]) {
    ++first;
  }
  const std::string siblings = read_system_file(
      format("/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list", first));
  return cpus.count() == 1 || (cpus & ~parse_cpus(normalised(siblings.c_str())).value_or(0)).none();
}

/// The CPUs for the library's threads: those of `named` that the process was given. With none named
/// they are the first thread's, unless that is bound to one core or to an OpenMP place, which says
/// nothing about other threads.
[[nodiscard, gnu::cold, gnu::noinline]] inline cpu_mask cpus_for_threads(
    const cpu_mask& named = {}) {
  const cpu_mask first_thread = first_thread_affinity();
  const cpu_mask given = first_thread | cpus_at_start.all;
  if (named.any()) {
    return named & given;
  }
  return first_thread == cpus_at_start.first_openmp_place || is_one_core(first_thread)
             ? given
             : first_thread;
}

[[gnu::cold, gnu::noinline]] inline void require_given_cpu(const cpu_mask& named,
                                                           const char* setting) {
  if (named.none() || cpus_for_threads(named).any()) {
    return;
  }
  const cpu_mask given = cpus_for_threads(~cpu_mask{});
  std::string list;
  for (std::size_t cpu = 0; cpu < given.size(); ++cpu) {
    const bool continues = cpu != 0 && given[cpu - 1];
    if (given[cpu] && (!continues || cpu + 1 == given.size() || !given[cpu + 1])) {
      list += format("%s%zu", continues ? "-" : ",", cpu);
    }
  }
  throw_invalid_argument("%s names none of the CPUs that this process was given (%s)", setting,
                         list.empty() ? "" : &list[1]);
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

/// How many threads can run at once on these CPUs, given the cgroup quota. The mask is empty where
/// the system has more CPUs than it holds.
[[gnu::cold, gnu::noinline]] inline unsigned usable_cpus(const cpu_mask& cpus) {
  const long count =
      cpus.any() ? static_cast<long>(cpus.count()) : std::max(1L, sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<unsigned>(
      within_cgroup_quota(count, read_system_file("/proc/self/cgroup"), "/sys/fs/cgroup"));
}

}  // namespace GPUFERRY_NAMESPACE::detail
