// The test programs' main. It reports "skipped" where there is no GPU, and teaches Catch2 v2 to
// count skipped tests apart from passed ones.

#include <cuda_runtime_api.h>

#include <iostream>
#include <map>
#include <string>

#if GPUFERRY_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#else
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_DEFAULT_REPORTER "console_with_skips"
#endif

#include <gpuferry/detail/staging/first_copies.hpp>

#include "support/catch.hpp"
#include "support/process.hpp"

namespace {
bool everything_skipped = false;
// Otherwise the tests of staging would mostly test the driver.
[[maybe_unused]] const bool stages_from_the_start =
    gpuferry::detail::repays_setup(gpuferry::detail::tuning::bytes_worth_setting_up);
}  // namespace

#if GPUFERRY_CATCH_MAJOR >= 3
namespace {

class skip_listener : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

  void testRunEnded(const Catch::TestRunStats& stats) override {
    const Catch::Counts& cases = stats.totals.testCases;
    everything_skipped = cases.skipped > 0 && cases.skipped == cases.total();
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(skip_listener)
#else
namespace {

std::map<std::string, std::string> skip_reasons;  // by test name

class console_with_skips : public Catch::ConsoleReporter {
 public:
  using ConsoleReporter::ConsoleReporter;

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    if (stats.totals.assertions.failed > 0) skip_reasons.erase(stats.testInfo.name);
    ConsoleReporter::testCaseEnded(stats);
  }

  void testRunEnded(const Catch::TestRunStats& stats) override {
    if (skip_reasons.empty()) return ConsoleReporter::testRunEnded(stats);
    for (const auto& [test, reason] : skip_reasons) {
      stream << "SKIPPED: " << test << ": " << reason << '\n';
    }
    const Catch::Counts& cases = stats.totals.testCases;
    const Catch::Counts& assertions = stats.totals.assertions;
    everything_skipped = cases.total() == skip_reasons.size();
    stream << "test cases: " << cases.total() << " | " << cases.passed - skip_reasons.size()
           << " passed | " << cases.failed << " failed | " << skip_reasons.size() << " skipped\n"
           << "assertions: " << assertions.total() << " | " << assertions.passed << " passed | "
           << assertions.failed << " failed" << std::endl;
  }
};

}  // namespace

CATCH_REGISTER_REPORTER("console_with_skips", console_with_skips)

void gpuferry_test::record_skip(const std::string& reason) {
  skip_reasons.emplace(Catch::getResultCapture().getCurrentTestName(), reason);
}
#endif

namespace {

/// Why no test can run, or null.
const char* missing_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return count == 0 ? "CUDA counts no device" : nullptr;
}

}  // namespace

// The thread sanitizer would otherwise sleep for a second at the end of each fresh process.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }

int main(int argc, char** argv) {
  Catch::Session session;
  if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;

  // A scenario must be the first to touch CUDA in its process.
  const Catch::ConfigData& options = session.configData();
  if (!options.listTests && !options.listTags && !options.showHelp && !gpuferry_test::scenario()) {
    if (const char* reason = missing_gpu()) {
      std::cout << "SKIPPED: every test: no GPU (" << reason << ")\n";
      return gpuferry_test::skip_status;
    }
  }

  // Catch2 returns the number of failures, which must not be mistaken for skip_status.
  const int status = session.run();
  if (everything_skipped) return gpuferry_test::skip_status;
  return status == 0 ? 0 : 1;
}
