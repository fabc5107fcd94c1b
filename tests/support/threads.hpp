#pragma once

// This process's threads, as the kernel sees them.

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <thread>

#include "support/checks.hpp"

namespace gpuferry_test {

inline std::filesystem::path thread_file(pid_t thread, const char* name) {
  return std::filesystem::path{"/proc/self/task"} / std::to_string(thread) / name;
}

/// The threads that the library has started, which it names after itself.
inline std::set<pid_t> library_threads(const char* prefix = "gpuferry-") {
  std::set<pid_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/task"}) {
    const pid_t thread = std::stoi(entry.path().filename());
    std::string name;
    std::getline(std::ifstream{thread_file(thread, "comm")}, name);
    if (name.starts_with(prefix)) threads.insert(thread);
  }
  return threads;
}

/// The state and the context switches of a thread.
inline std::string activity_of(pid_t thread) {
  std::string activity;
  std::ifstream status{thread_file(thread, "status")};
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State") || mentions(line, "ctxt_switches")) activity += line + '\n';
  }
  return activity;
}

inline std::string library_thread_activity() {
  std::string activity;
  for (const pid_t thread : library_threads()) activity += activity_of(thread);
  return activity;
}

/// Whether the library's threads come to rest: neither running nor waking to poll.
inline bool library_threads_fall_asleep() {
  return eventually([] {
    const std::string before = library_thread_activity();
    for (int sample = 0; sample < 10; ++sample) {
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
      if (library_thread_activity() != before) return false;
    }
    return !mentions(before, "running");
  });
}

}  // namespace gpuferry_test
