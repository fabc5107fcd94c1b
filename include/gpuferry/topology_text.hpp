#pragma once

/// \file
/// The topology as a table or as JSON.

#include <gpuferry/version.hpp>

#include <iosfwd>
#include <string>

#include <gpuferry/topology.hpp>

namespace GPUFERRY_NAMESPACE {

/// The topology as a table for people: the GPUs, then a line for each ordered pair.
[[nodiscard]] inline std::string to_string(const topology& /*table*/) {
  return detail::topology_as_text();
}

/// Prints the table that `to_string` gives.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const topology& table) {
  return out << to_string(table);
}

/// The topology as a JSON object, with what `calibrate` has measured.
///
/// - `version` is 1. Within a version, fields are only ever added.
/// - `source` is `"nvml"` or `"cuda"`.
/// - `gpus` lists each GPU's `id`, `name`, `uuid`, `numa_node`, `host_bandwidth` and `host_link`,
///   as in `gpu_info`.
/// - `links` lists each ordered pair's `from`, `to`, `kind`, `links`, `capable`, `enabled`,
///   `verified` and `bandwidth`, as in `link_info`, and `measured`.
/// - `measured` lists the timings from `calibrate`, each with `way`, `bytes` and `seconds`. `way`
///   is `"peer"`, `"host_staged"`, `"relay"`, or `"driver"` for the driver's own staging.
[[nodiscard]] inline std::string to_json(const topology& /*table*/) {
  return detail::topology_as_json();
}

}  // namespace GPUFERRY_NAMESPACE
