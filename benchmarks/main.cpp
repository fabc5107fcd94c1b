#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>

#include "suites.hpp"
#include "support/arguments.hpp"
#include "support/hardware.hpp"

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  bench::registry all{bench::parse_options({argv + 1, argv + argc})};
  bench::report_hardware();

  bench::add_pinned(all);
  bench::add_small_copies(all);
  bench::add_pageable(all);
  bench::add_between_gpus(all);
  bench::add_both_directions(all);
  bench::add_batches(all);
  bench::add_strided(all);
  bench::add_cold_memory(all);
  bench::add_staging_memory(all);
  bench::add_pinned_allocation(all);
  bench::add_scaling(all);
  bench::add_idle_staging(all);

  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return all.exit_status(matched);
} catch (const std::exception& error) {
  std::cerr << "gpuferry_bench: " << error.what() << '\n';
  return 1;
}
