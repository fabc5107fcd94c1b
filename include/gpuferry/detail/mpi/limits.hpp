#pragma once

#include <cstddef>

#include <gpuferry/detail/bytes.hpp>

/// The sizes that shape transfers between ranks. All ranks must have the same, so a change is a new
/// `protocol_version`.
namespace gpuferry::detail::mpi_impl::limits {

inline constexpr int protocol_version = 1;

/// Up to here a message follows its offer unasked, in one piece, and never by IPC.
inline constexpr std::size_t small_message = 256 * kib;

/// Up to here a collective of small parts is one call to MPI's own.
inline constexpr std::size_t small_collective = 4 * mib;

/// Ranks that take turns on a GPU move less than this through the host. A change of turn takes
/// about 150 µs on an H100, and IPC needs two.
inline constexpr std::size_t time_sliced_ipc_from = 3 * mib / 2;

inline constexpr std::size_t slots = 4;
inline constexpr std::size_t chunks_to_aim_for = 8;
inline constexpr std::size_t largest_staged_chunk = 4 * mib;
inline constexpr std::size_t largest_mpi_message = 1 * gib;  ///< Counts are ints.

/// From here the receiver maps the sender's own buffer, if that is the library's. Anything else
/// goes through a window: device memory that the library keeps. CUDA packs smaller blocks together.
inline constexpr std::size_t mapped_from = 2 * mib;
inline constexpr std::size_t bounce_buffer = 32 * mib;
inline constexpr std::size_t bounce_buffer_chunk = bounce_buffer / 2;
inline constexpr std::size_t cached_mappings = 256;

/// A receiver with this much in mappings that it has dropped, but that no allocation has closed
/// yet, takes messages only through windows.
inline constexpr std::size_t max_unclosed_bytes = 256 * mib;

/// How many operations with one rank may hold staging memory. A small receive may be held up by the
/// sender's stream, so there is room for more of them than a sender can have under way.
inline constexpr int small_sends = 8;
inline constexpr int small_receives = 2 * small_sends;
inline constexpr int large_sends = 2;

}  // namespace gpuferry::detail::mpi_impl::limits
