#pragma once

#include <string>
#include <vector>

#include "findings.hpp"

namespace machine_report {

struct warning {
  std::string code;  ///< Stable, for programs.
  std::string problem;
  std::string remedy;
  std::vector<std::string> where{};  ///< The legs that have the problem, with their figures.
};

/// One warning for each kind of problem in the findings.
[[nodiscard]] std::vector<warning> diagnose(const findings& found);

}  // namespace machine_report
