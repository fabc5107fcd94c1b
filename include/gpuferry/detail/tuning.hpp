#pragma once

#include <chrono>
#include <cstddef>

#include <gpuferry/detail/bytes.hpp>

/// Every constant that was chosen by measurement; docs/performance.md gives the method.
namespace gpuferry::detail::tuning {

/// Blocking pageable copies below these sizes are quicker through the driver's own staging.
inline constexpr std::size_t staged_upload_from = 2 * mib;
inline constexpr std::size_t staged_download_from = 2 * mib;

/// A pipeline aims for this many chunks: fewer lengthen its start, more cost calls.
inline constexpr std::size_t pageable_chunks = 16;
inline constexpr std::size_t smallest_pageable_chunk = 1 * mib;
inline constexpr std::size_t largest_pageable_chunk = 16 * mib;
inline constexpr std::size_t peer_chunks = 32;
inline constexpr std::size_t smallest_peer_chunk = 1 * mib;
inline constexpr std::size_t largest_peer_chunk = 8 * mib;

/// A worker's unit of work is a share of a chunk, within these bounds.
inline constexpr std::size_t slices_per_chunk = 16;
inline constexpr std::size_t smallest_slice = 128 * kib;
inline constexpr std::size_t largest_slice = 1 * mib;

/// Transfers from these sizes write around the CPU's cache.
inline constexpr std::size_t uncached_upload_from = 1024 * gib;
inline constexpr std::size_t uncached_download_from = 32 * mib;

inline constexpr unsigned most_workers = 12;
inline constexpr std::size_t slices_worth_waking = 4;
inline constexpr std::chrono::microseconds spin_while_pending{500};
inline constexpr std::chrono::microseconds spin_after_work{200};

}  // namespace gpuferry::detail::tuning
