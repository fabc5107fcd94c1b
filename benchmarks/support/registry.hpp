#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "comparison.hpp"
#include "sizes.hpp"
#include "workspace.hpp"

namespace bench {

/// Thrown by a benchmark that this machine cannot run. It does not fail the run.
struct skipped : std::runtime_error {
  explicit skipped(const std::string& why) : std::runtime_error{"skipped: " + why} {}
};

struct options {
  std::size_t max_size = gib;
  /// How long a small comparison is sampled. It grows with the size, to five times at 1 GiB.
  std::chrono::milliseconds sample_time{60};
  /// Whether the sweeps also time the library with kernels preferred and with kernels forbidden.
  bool engines = false;
};

/// Registers benchmarks named "<family>/<size>" and gives them one shared workspace.
class registry {
 public:
  using body = std::function<void(benchmark::State&, workspace&, std::size_t bytes)>;
  using planner = std::function<comparison(workspace&, std::size_t bytes)>;

  explicit registry(const options& chosen) : options_{chosen} {}

  [[nodiscard]] const options& chosen() const { return options_; }
  [[nodiscard]] std::size_t max_size() const { return options_.max_size; }
  /// From `first` to the largest size in steps of four times.
  [[nodiscard]] std::vector<std::size_t> sizes_from(std::size_t first) const {
    return sizes(first, max_size());
  }
  /// 1 if any benchmark met an error or a wrong byte, and 3 if the filter matched none.
  [[nodiscard]] int exit_status(std::size_t matched) const {
    if (failed_) return 1;
    return matched == 0 ? 3 : 0;
  }

  void add(const std::string& family, const std::vector<std::size_t>& each_size, const body& run);
  void add_comparison(const std::string& family, const std::vector<std::size_t>& each_size,
                      const planner& plan);

 private:
  void run_guarded(benchmark::State& state, const body& run, std::size_t bytes);

  options options_;
  std::optional<workspace> workspace_;
  bool failed_ = false;
};

}  // namespace bench
