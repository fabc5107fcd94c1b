#pragma once

#include <gpuferry/version.hpp>

#include <cstdint>

#include <gpuferry/detail/impl.hpp>

namespace GPUFERRY_NAMESPACE {

/// Bytes by the path that `explain` reports. Each counts once, however many links it crosses, and
/// padding does not count. A collective's bytes count by the route that each took.
struct byte_counts {
  std::uint64_t local = 0;
  std::uint64_t peer = 0;
  std::uint64_t uva = 0;
  std::uint64_t host_staged = 0;
  std::uint64_t relay = 0;
  std::uint64_t multipath = 0;
  /// Recorded into graphs. These count once, and under no path: the library never sees a launch.
  std::uint64_t captured = 0;

  friend bool operator==(const byte_counts&, const byte_counts&) = default;

  /// What was copied between two readings.
  friend byte_counts operator-(const byte_counts& later, const byte_counts& earlier) noexcept {
    return {later.local - earlier.local,      later.peer - earlier.peer,
            later.uva - earlier.uva,          later.host_staged - earlier.host_staged,
            later.relay - earlier.relay,      later.multipath - earlier.multipath,
            later.captured - earlier.captured};
  }
};

/// All that this process's copies, batches and collectives have queued so far, on any thread.
[[nodiscard]] inline byte_counts bytes_copied() {
  return {.local = detail::bytes_copied_by(path::local),
          .peer = detail::bytes_copied_by(path::peer),
          .uva = detail::bytes_copied_by(path::uva),
          .host_staged = detail::bytes_copied_by(path::host_staged),
          .relay = detail::bytes_copied_by(path::relay),
          .multipath = detail::bytes_copied_by(path::multipath),
          .captured = detail::bytes_captured()};
}

}  // namespace GPUFERRY_NAMESPACE
