#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "test_data.hpp"

namespace bench {

using action = std::function<void()>;

/// One way of doing a job. Only `call` and `wait` are timed; any action but `call` may be empty.
struct contender {
  std::string name;                    ///< "library", "baseline", or a further reference.
  action call;                         ///< Starts the job.
  action wait{};                       ///< Returns when it is complete.
  std::vector<region> destinations{};  ///< Poisoned before a checked sample, verified after it.
  action set_up{};                     ///< Before every sample.
  action verify{};                     ///< Checks a destination that lasts for one sample only.
  action tear_down{};                  ///< After every sample.
  std::shared_ptr<const placement> scattered{};  ///< Null if the destinations are filled whole.
};

struct comparison {
  std::vector<contender> contenders;  ///< The library comes first.
  std::size_t min_samples = 5;        ///< Taken even when the time is used up.
  std::string label{};
  /// For contenders that may be orders of magnitude apart: each gets an equal share of the time,
  /// and one that takes over twice as long as the fastest needs only half of `min_samples`.
  bool equal_time = false;
  /// If set, each sample is followed by a sleep this long, and its CPU time is measured.
  std::chrono::microseconds idle_gap{0};
};

/// Warms the contenders up, then samples them in turn for about `duration`, so that drift hits all
/// alike. The first and the last round are checked (with `equal_time`, the first round and the
/// library's last run), and a wrong byte throws. Reports the counters
///   <name>_s            median seconds until the job is complete
///   <name>_call_s       median seconds until `call` returns
///   <name>_cpu_s        with `idle_gap`: median CPU seconds of all threads, the gap included
///   library_heap        calls to operator new over all the library's timed samples
///   samples             timed samples of the library
/// On the simulator the seconds come from its modelled clock.
void compare(benchmark::State& state, const comparison& plan, const test_data& data,
             std::chrono::duration<double> duration);

/// The seconds that one checked sample takes, with no warm-up.
double time_once(const contender& who, const test_data& data);

}  // namespace bench
