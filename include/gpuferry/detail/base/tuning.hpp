#pragma once

#include <cstddef>

#include <gpuferry/detail/base/bytes.hpp>
#include <gpuferry/detail/base/light_std.hpp>

/// Every constant that was chosen by measurement or, where it says so, on the simulator;
/// docs/performance.md gives the method.
namespace GPUFERRY_NAMESPACE::detail::tuning {

/// Blocking pageable copies below these sizes are quicker through the driver's own staging.
inline constexpr std::size_t staged_upload_from = 3 * mib;
inline constexpr std::size_t staged_download_from = 2 * mib;

struct pipeline {
  std::size_t chunks;  ///< The count to aim for: fewer lengthen the start, more cost calls.
  std::size_t smallest_chunk;
  std::size_t largest_chunk;
  std::size_t ring;
  std::size_t max_slots;
};

inline constexpr pipeline upload{16, 1 * mib, 8 * mib, 32 * mib, 16};
inline constexpr pipeline download{16, 512 * kib, 16 * mib, 64 * mib, 16};
inline constexpr pipeline between_gpus{8, 1 * mib, 4 * mib, 16 * mib, 4};

/// A worker's unit of work is a share of a chunk, within these bounds.
inline constexpr std::size_t slices_per_chunk = 16;
inline constexpr std::size_t smallest_slice = 64 * kib;
inline constexpr std::size_t largest_slice = 1 * mib;
inline constexpr std::size_t pieces_per_slice = 512;

/// Workers write around the CPU's cache, which the copy engine reads slowly, except for transfers
/// so small that they stay there, and uploads so long that only memory bandwidth counts.
inline constexpr std::size_t uncached_from = 256 * kib;
inline constexpr std::size_t cached_upload_from = 128 * mib;

/// Where a kernel beats one driver copy for each piece.
struct crossover {
  std::size_t fewest_pieces;
  std::size_t piece_bytes;      ///< Only under this size,
  std::size_t odd_piece_bytes;  ///< or this one if the pieces are not aligned to 4 bytes.
};

inline constexpr crossover kernel_up{7, 512 * kib, 32 * kib};
inline constexpr crossover kernel_down{9, 512 * kib, 32 * kib};
inline constexpr crossover kernel_on_gpu{2, 4 * mib, 512 * kib};

/// Where a kernel beats a 2D copy. Over the host's link that takes many narrow rows; on the GPU it
/// only loses when it would need very many narrow accesses for wide rows.
inline constexpr std::size_t kernel_rows_from = 8192;
inline constexpr std::size_t kernel_row_words = 32;
inline constexpr std::size_t kernel_row_bytes = 64;
inline constexpr std::size_t kernel_strided_host_row_bytes = 16;  ///< Up only.
inline constexpr std::size_t kernel_narrow_words_on_gpu = 256 * kib;

/// From this width, one copy for each row beats a 2D copy.
inline constexpr std::size_t widest_2d_row = 8 * mib;

/// From these numbers of driver copies, rows or bytes, the workers pack pageable memory.
inline constexpr std::size_t packed_upload_from = 8;
inline constexpr std::size_t packed_small_uploads_from = 20;
inline constexpr std::size_t small_upload_piece = 4 * kib;
inline constexpr std::size_t packed_download_from = 3;
inline constexpr std::size_t packed_rows_from = 4096;
inline constexpr std::size_t packed_whole_lines_from = 16384;  ///< Uploads of aligned, wider rows.
inline constexpr std::size_t packed_bytes_from = 2 * mib;
inline constexpr std::size_t pinned_packed_from = 64;  ///< Only when there is no kernel.

/// Between GPUs with no link. These and the striping constants come from the modelled clock.
inline constexpr std::size_t relay_from = 1 * mib;
inline constexpr std::size_t staged_peer_from = 8 * mib;  ///< Smaller copies go to the driver.

inline constexpr std::size_t smallest_stripe = 1 * mib;
inline constexpr std::size_t smallest_stripe_chunk = 256 * kib;
inline constexpr std::size_t shortest_useful_chunk = 32 * kib;  ///< When a ring is short.
inline constexpr std::size_t stripe_alignment = 256;
inline constexpr std::size_t relay_slots = 3;
inline constexpr std::size_t largest_relay_ring = 64 * mib;
inline constexpr double seconds_to_queue_a_hop = 3.2e-6;
inline constexpr double seconds_between_chunks = 2e-6;
inline constexpr double share_spent_queuing = 0.7;

/// For links whose rate is neither known nor measured, in bytes a second.
inline constexpr double typical_pcie_rate = 16e9;
inline constexpr double typical_nvlink_rate = 50e9;

inline constexpr unsigned max_workers = 12;
inline constexpr std::size_t slices_worth_waking = 4;
inline constexpr std::chrono::microseconds spin_while_pending{500};
inline constexpr std::chrono::microseconds spin_after_work{200};

}  // namespace GPUFERRY_NAMESPACE::detail::tuning
