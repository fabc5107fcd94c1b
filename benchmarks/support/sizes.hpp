#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;
inline constexpr std::size_t gib = 1024 * mib;

/// From `first` to `last` in steps of four times. `last` is always included.
inline std::vector<std::size_t> sizes(std::size_t first, std::size_t last) {
  std::vector<std::size_t> result;
  for (std::size_t bytes = first; bytes < last; bytes *= 4) result.push_back(bytes);
  result.push_back(last);
  return result;
}

/// "64B", "4KiB", "1GiB": the last part of a benchmark's name.
inline std::string size_name(std::size_t bytes) {
  if (bytes % gib == 0) return std::to_string(bytes / gib) + "GiB";
  if (bytes % mib == 0) return std::to_string(bytes / mib) + "MiB";
  if (bytes % kib == 0) return std::to_string(bytes / kib) + "KiB";
  return std::to_string(bytes) + "B";
}

}  // namespace bench
