#pragma once

// Numbers and names as every form of the report writes them.

#include <cstddef>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

#include "findings.hpp"

namespace machine_report {

inline std::string one_decimal(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << value;
  return text.str();
}

inline std::string gigabytes(double rate) { return one_decimal(rate / 1e9); }

/// The unit of a figure, with its label if the figure comes from the simulator.
inline std::string unit(const findings& found, const std::string& name) {
  return found.modelled ? name + ", modelled" : name;
}

inline std::string size_name(std::size_t bytes) {
  const char* suffix = " B";
  for (const char* larger : {" KiB", " MiB", " GiB"}) {
    if (bytes % 1024 != 0) break;
    bytes /= 1024;
    suffix = larger;
  }
  return std::to_string(bytes) + suffix;
}

inline std::string end_name(int end) { return end == host ? "host" : std::to_string(end); }

inline std::string leg_name(const leg& way) { return end_name(way.from) + "->" + end_name(way.to); }

inline std::string joined(const std::vector<std::string>& items, const char* separator = ", ") {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

inline std::string helper_names(const leg& way) {
  std::vector<std::string> names;
  names.reserve(way.via.size());
  for (const int helper : way.via) names.push_back(std::to_string(helper));
  return joined(names, ",");
}

}  // namespace machine_report
