#include "registry.hpp"

namespace bench {

void registry::add(const std::string& family, const std::vector<std::size_t>& each_size,
                   const body& run) {
  for (const std::size_t bytes : each_size) {
    const std::string name = family + "/" + size_name(bytes);
    // One iteration: a body takes its own samples, which lets it alternate with the baseline.
    benchmark::RegisterBenchmark(
        name.c_str(),
        [this, run, bytes](benchmark::State& state) { run_guarded(state, run, bytes); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

void registry::add_comparison(const std::string& family, const std::vector<std::size_t>& each_size,
                              const planner& plan) {
  add(family, each_size, [this, plan](benchmark::State& state, workspace& work, std::size_t bytes) {
    const double growth = 1 + 4 * static_cast<double>(bytes) / static_cast<double>(gib);
    compare(state, plan(work, bytes), work.data(), options_.sample_time * growth);
  });
}

void registry::run_guarded(benchmark::State& state, const body& run, std::size_t bytes) {
  while (state.KeepRunning()) {
    try {
      if (!workspace_) workspace_.emplace(max_size());
      state.counters["bytes"] = static_cast<double>(bytes);
      run(state, *workspace_, bytes);
    } catch (const skipped& why) {
      state.SkipWithError(why.what());
    } catch (const std::exception& error) {
      failed_ = true;
      state.SkipWithError(error.what());
    }
  }
}

}  // namespace bench
