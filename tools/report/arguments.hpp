#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace machine_report {

struct arguments {
  bool help = false;
  bool json = false;
  bool calibrate = false;
  bool self_test = false;
  std::size_t copy_bytes = std::size_t{64} << 20U;
  std::string svg_file;  ///< Empty for none.
};

class usage_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Parses what follows the program's name, or throws `usage_error`.
[[nodiscard]] arguments parse_arguments(std::span<char* const> words);

[[nodiscard]] std::string_view usage();

}  // namespace machine_report
