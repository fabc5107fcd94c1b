#pragma once

// Running a test again in a process of its own, for what happens once in a process: first use,
// contexts, the environment, faults, fork and exit.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace gpuferry_test {

/// "NAME=value" entries, added to this process's environment.
using environment = std::vector<std::string>;

struct process_result {
  int status;          ///< The exit status, or 128 plus the signal that ended the process.
  std::string output;  ///< Standard output.
  std::string errors;  ///< Standard error.
};

/// In a process that run_scenario started, the name it was given.
std::optional<std::string> scenario();

/// Runs the current test alone in a fresh process, where scenario() gives `name`.
process_result run_scenario(const std::string& name, const environment& variables = {});

/// Fails the current test, showing the process's output, unless it passed.
void check_passed(const process_result& result);

/// Why the process skipped its test.
std::string skip_reason(const process_result& result);

/// Waits for a child of this process and gives its status as in process_result. One that hangs is
/// killed.
int wait_for_child(pid_t child);

}  // namespace gpuferry_test

/// Runs the rest of the test in a fresh process, with the given "NAME=value" variables.
#define IN_FRESH_PROCESS(...)                                                 \
  if (!::gpuferry_test::scenario()) {                                         \
    const auto fresh = ::gpuferry_test::run_scenario("fresh", {__VA_ARGS__}); \
    if (fresh.status == ::gpuferry_test::skip_status) {                       \
      SKIP_TEST(::gpuferry_test::skip_reason(fresh));                         \
    }                                                                         \
    return ::gpuferry_test::check_passed(fresh);                              \
  }                                                                           \
  static_assert(true)
