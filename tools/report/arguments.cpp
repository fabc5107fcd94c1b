#include "arguments.hpp"

#include <gpuferry/detail/host/environment.hpp>

#include "wording.hpp"

namespace machine_report {
namespace {

constexpr std::size_t least_copy = std::size_t{4} << 10U;
constexpr std::size_t least_self_test = std::size_t{1} << 20U;
constexpr std::size_t largest_copy = std::size_t{16} << 30U;

/// Takes the same forms as the library's environment variables.
std::size_t parse_size(const std::string& text) {
  const auto bytes = gpuferry::detail::parse_size(gpuferry::detail::normalised(text.c_str()));
  if (!bytes || *bytes < least_copy || *bytes > largest_copy) {
    throw usage_error{"--size must be a size from " + size_name(least_copy) + " to " +
                      size_name(largest_copy) + ", such as 64M, but got '" + text + "'"};
  }
  return *bytes;
}

/// Removes the value of option `name` from the front of `words`, unless `word` holds it after "=".
std::string take_value(const std::string& name, const std::string& word,
                       std::span<char* const>& words) {
  std::string value;
  if (word != name) {
    value = word.substr(name.size() + 1);
  } else if (!words.empty() && !std::string_view{words.front()}.starts_with("--")) {
    value = words.front();
    words = words.subspan(1);
  }
  if (value.empty()) throw usage_error{name + " needs a value"};
  return value;
}

}  // namespace

arguments parse_arguments(std::span<char* const> words) {
  arguments asked;
  while (!words.empty()) {
    const std::string word = words.front();
    const std::string name = word.substr(0, word.find('='));
    words = words.subspan(1);
    if (word == "--help" || word == "-h") {
      asked.help = true;
    } else if (word == "--json") {
      asked.json = true;
    } else if (word == "--calibrate") {
      asked.calibrate = true;
    } else if (word == "--self-test") {
      asked.self_test = true;
    } else if (name == "--size") {
      asked.copy_bytes = parse_size(take_value(name, word, words));
    } else if (name == "--svg") {
      asked.svg_file = take_value(name, word, words);
    } else {
      throw usage_error{"unknown argument '" + word + "'"};
    }
  }
  if (asked.self_test && (asked.json || asked.calibrate || !asked.svg_file.empty())) {
    throw usage_error{"--self-test takes no other flag but --size"};
  }
  if (asked.self_test && asked.copy_bytes < least_self_test) {
    throw usage_error{"--self-test needs a --size of at least " + size_name(least_self_test)};
  }
  return asked;
}

std::string_view usage() {
  return R"(Usage: gpuferry-report [--json] [--svg FILE] [--size SIZE] [--calibrate]
       gpuferry-report --self-test [--size SIZE]

Shows how the GPUs are connected, which path gpuferry takes between them and why, and how fast
that is. Checks random data on every path it measures. Progress goes to standard error.

  --json        Print JSON instead of text.
  --svg FILE    Also draw the one-way bandwidths in FILE, as a heat map.
  --size SIZE   Bytes in each copy, from 4K to 16G (default 64M); K, M and G are powers of 1024.
                It takes twice this on each GPU, and three times this in pinned memory.
  --calibrate   Call gpuferry::calibrate first, so that paths are chosen by measurement.
  --self-test   Instead, run every path, layout and collective on verified data, beside plain
                CUDA. It takes about a minute at most.
  -h, --help    Print this.

CUDA_VISIBLE_DEVICES selects the GPUs, and the GPUFERRY_* variables apply as in any program.

Exit status: 0 all data arrived intact, with or without warnings; 1 some arrived wrong;
2 bad arguments; 3 it could not run or write its output.
)";
}

}  // namespace machine_report
