#pragma once

#include <filesystem>

namespace gpuferry_run {

struct arguments {
  bool profiles = false;
  std::filesystem::path output;  ///< Empty for none.
  std::filesystem::path trace;
  char** command = nullptr;  ///< Null if an option has been answered, and nothing is to run.
};

/// @throws std::runtime_error, saying what is wrong with them.
[[nodiscard]] arguments parse_arguments(int count, char** words);

}  // namespace gpuferry_run
