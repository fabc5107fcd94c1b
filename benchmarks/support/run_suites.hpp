#pragma once

#include <benchmark/benchmark.h>

#include <exception>
#include <initializer_list>
#include <iostream>

#include "arguments.hpp"
#include "hardware.hpp"

namespace bench {

/// The whole of a benchmark program's `main`.
inline int run_suites(int argc, char** argv,
                      std::initializer_list<void (*)(registry&)> suites) try {
  benchmark::Initialize(&argc, argv);
  registry all{parse_options({argv + 1, argv + argc})};
  report_hardware();
  for (const auto add : suites) add(all);
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return all.exit_status(matched);
} catch (const std::exception& error) {
  std::cerr << "gpuferry_bench: " << error.what() << '\n';
  return 1;
}

}  // namespace bench
