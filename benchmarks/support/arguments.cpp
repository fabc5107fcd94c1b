#include "arguments.hpp"

#include <charconv>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {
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

}  // namespace

options parse_options(std::span<char*> arguments) {
  options chosen;
  for (const std::string_view argument : arguments) {
    if (const auto size = flag_value(argument, "--max_mib=")) {
      chosen.max_size = *size * mib;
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

}  // namespace bench
