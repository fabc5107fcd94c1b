#pragma once

#include <gpuferry/version.hpp>

#include <iosfwd>
#include <string>

#include <gpuferry/topology.hpp>

namespace GPUFERRY_NAMESPACE {

/// The topology as a table for people: the GPUs, then a line for each ordered pair.
[[nodiscard]] inline std::string to_string(const topology& /*table*/) {
  return detail::topology_as_text();
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const topology& table) {
  return out << to_string(table);
}

/// The topology as JSON, with what calibration has measured. Within a `version`, fields are only
/// ever added.
[[nodiscard]] inline std::string to_json(const topology& /*table*/) {
  return detail::topology_as_json();
}

}  // namespace GPUFERRY_NAMESPACE
