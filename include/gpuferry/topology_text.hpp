#pragma once

#include <iosfwd>
#include <string>

#include <gpuferry/topology.hpp>

namespace gpuferry {

/// The GPUs, then a line for each ordered pair.
[[nodiscard]] std::string to_string(const topology& table);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const topology& table) {
  return out << to_string(table);
}

/// The table with what calibration has measured. Within a `version`, fields are only ever added.
[[nodiscard]] std::string to_json(const topology& table);

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/topology_text.hpp>
#endif
