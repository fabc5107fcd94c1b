#pragma once

/// \file
/// Counts the bytes that the process has copied, by path.
///
/// **NVTX.** With the CMake option `GPUFERRY_NVTX`, or that macro defined in every file, each
/// counted operation is also an NVTX range in the domain `gpuferry`, with a name such as
/// `batch by peer, 4096 bytes`. Its category is the path and its payload the size. For a
/// collective, the path is the one that most of its bytes took. The range covers the time spent
/// queuing, and Nsight Systems projects it onto the GPU's work.

#include <gpuferry/version.hpp>

#include <cstdint>

#include <gpuferry/detail/impl.hpp>

namespace GPUFERRY_NAMESPACE {

/// Bytes copied, under the path that `explain` reports.
///
/// A byte counts once, however many links it crosses. Each part of a collective counts as `local`,
/// `peer`, `relay` or `host_staged`, by the route that it took. Fills and the padding of views do
/// not count.
struct byte_counts {
  std::uint64_t local = 0;        ///< By `path::local`.
  std::uint64_t peer = 0;         ///< By `path::peer`.
  std::uint64_t uva = 0;          ///< By `path::uva`.
  std::uint64_t host_staged = 0;  ///< By `path::host_staged`.
  std::uint64_t relay = 0;        ///< By `path::relay`.
  std::uint64_t multipath = 0;    ///< By `path::multipath`.
  /// Captured in graphs. These count once and under no path, however often the graph is launched.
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

/// The bytes that copies, batches, collectives and `calibrate` have queued so far, on all threads.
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
