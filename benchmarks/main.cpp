#include <benchmark/benchmark.h>

#include <charconv>
#include <exception>
#include <iostream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "suites.hpp"
#include "support/hardware.hpp"

namespace {

/// The value of `argument` if it is `flag` followed by a positive integer.
std::optional<unsigned> flag_value(std::string_view argument, std::string_view flag) {
  if (!argument.starts_with(flag)) return std::nullopt;
  const char* const end = argument.data() + argument.size();
  unsigned value = 0;
  const auto [stop, error] = std::from_chars(argument.data() + flag.size(), end, value);
  if (error != std::errc{} || stop != end || value == 0) {
    throw std::invalid_argument{std::string{argument} + ": expected a positive integer"};
  }
  return value;
}

bench::options parse_options(std::span<char*> arguments) {
  bench::options chosen;
  for (const std::string_view argument : arguments) {
    if (const auto size = flag_value(argument, "--max_mib=")) {
      chosen.max_size = *size * bench::mib;
    } else if (const auto time = flag_value(argument, "--sample_ms=")) {
      chosen.sample_time = std::chrono::milliseconds{*time};
    } else if (argument == "--engines") {
      chosen.engines = true;
    } else {
      throw std::invalid_argument{
          "unknown argument " + std::string{argument} +
          "; besides those in --help there are --max_mib=N, --sample_ms=N and --engines"};
    }
  }
  return chosen;
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  bench::registry all{parse_options({argv + 1, argv + argc})};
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

  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched == 0 || all.failed() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << "gpuferry_bench: " << error.what() << '\n';
  return 1;
}
