#pragma once

#include <cstddef>

#include <gpuferry/detail/base/bytes.hpp>
#include <gpuferry/detail/base/light_std.hpp>

/// Every constant that was chosen by measurement or, where it says so, on the simulator;
/// docs/contributing.md gives the method.
namespace GPUFERRY_NAMESPACE::detail::tuning {

/// Blocking pageable copies below these sizes are quicker through the driver's own staging.
inline constexpr std::size_t staged_upload_from = 3 * mib;
inline constexpr std::size_t staged_download_from = 2 * mib;

/// Pinning staging and starting the workers takes milliseconds, so a process leaves such copies to
/// the driver until they add up to a size at which one copy would repay that.
inline constexpr std::size_t bytes_worth_setting_up = 128 * mib;

/// Where the GPU uses the host's page tables, the driver moves all pageable pieces from this size.
/// That is an estimate: smaller ones are packed, and kept in stream order, as elsewhere.
inline constexpr std::size_t coherent_piece_from = 256 * kib;

struct pipeline {
  std::size_t chunks;  ///< The count to aim for: fewer lengthen the start, more cost calls.
  std::size_t smallest_chunk;
  std::size_t largest_chunk;
  std::size_t staging;
  std::size_t max_slots;
};

inline constexpr pipeline upload{16, 1 * mib, 8 * mib, 32 * mib, 16};
inline constexpr pipeline download{16, 512 * kib, 16 * mib, 64 * mib, 16};
inline constexpr pipeline between_gpus{8, 1 * mib, 4 * mib, 16 * mib, 4};
/// For a copy under the size of its staging; modelled.
inline constexpr pipeline short_between_gpus{4, 256 * kib, 1 * mib, 4 * mib, 4};

/// Compressed copies, in the bytes of the tiles' fixed parts. Each launch holds up the program's
/// kernels, so the chunks are large.
inline constexpr pipeline coded{4, 2 * mib, 15 * mib, 64 * mib, 4};
inline constexpr pipeline coded_between_gpus{8, 1 * mib, 4 * mib, 32 * mib, 8};
inline constexpr std::size_t compressed_between_gpus_from = 16 * mib;
/// Under this size, or in shorter ranges of a buffer, the codec reaches the host itself.
inline constexpr std::size_t coded_scratch_from = 8 * mib;
inline constexpr std::size_t coded_scratch_range = 1 * mib;
/// How much of a link's rate one SM keeps up with then, in bytes a second.
inline constexpr double link_rate_per_coding_sm = 8e9;

/// About how many operations a stream holds before the next one blocks the caller.
inline constexpr std::size_t stream_queue_depth = 1000;

/// Once a stream has this many chunks queued, a copy takes as few as it can, to spare the queue.
inline constexpr std::size_t long_backlog = 96;
inline constexpr std::size_t chunks_behind_backlog = 4;

/// Up to this size, the caller does the workers' part itself if the stream is idle. It waits for a
/// download no longer than it takes to wake a worker.
inline constexpr std::size_t by_caller_to = 512 * kib;
inline constexpr std::chrono::microseconds spin_for_download{30};

/// The driver takes a snapshot up to this size without waiting for the stream. A larger one, and a
/// graph's pageable source, go through staging in pieces.
inline constexpr std::size_t snapshot_by_driver_to = 1 * mib;
inline constexpr std::size_t staged_piece = 8 * mib;

/// A background copy lets other streams have the copy engine after each of these, about 0.2 ms.
inline constexpr std::size_t background_chunk = 8 * mib;
inline constexpr std::size_t background_chunk_on_gpu = 256 * mib;

/// A worker's unit of work is a share of a chunk, within these bounds.
inline constexpr std::size_t slices_per_chunk = 16;
inline constexpr std::size_t smallest_slice = 64 * kib;
inline constexpr std::size_t largest_slice = 1 * mib;
/// The CPU copies a short row in about the time of this many contiguous bytes, if it shares a cache
/// line with the last one, and if it does not.
inline constexpr std::size_t bytes_like_a_near_row = 8;
inline constexpr std::size_t bytes_like_a_far_row = 128;

/// Workers write around the CPU's cache, which the copy engine reads slowly, except for transfers
/// so small that they stay there, pieces of a few cache lines, and uploads so long that only memory
/// bandwidth counts.
inline constexpr std::size_t uncached_from = 256 * kib;
inline constexpr std::size_t uncached_piece_from = 512;
inline constexpr std::size_t cached_upload_from = 128 * mib;

/// Where a kernel beats one driver copy for each piece.
struct crossover {
  std::size_t fewest_pieces;
  std::size_t piece_bytes;      ///< Only under this size,
  std::size_t odd_piece_bytes;  ///< or this one if the pieces are not aligned to 4 bytes.
};

inline constexpr crossover kernel_on_gpu{2, 4 * mib, 512 * kib};
/// Over the host's link a kernel may have to wait for an SM, and the copy engine never does. So the
/// engine takes all that it can move at nearly the link's rate, or in under 0.1 ms.
inline constexpr crossover kernel_over_host_link{33, 512 * kib, 32 * kib};
inline constexpr crossover kernel_against_batch_call{33, 32 * kib, 32 * kib};

/// With scratch the engine crosses the link in one copy, and each that it is spared is 2 to 4 µs.
inline constexpr crossover kernel_with_scratch{12, 2 * mib, 2 * mib};
inline constexpr std::size_t scratch_gpu_row = 256;  ///< Narrower rows hold the engine back too.

/// The driver prepares a whole batch call before it starts any of it.
inline constexpr std::size_t pieces_per_batch_call = 128;
inline constexpr std::size_t batched_pieces_per_queue_entry = 25;

/// The copy engine gets this many pieces in the order of their host addresses. Beside matrix
/// products, it moves 32 KiB pieces in random order at only two thirds of the link's rate.
inline constexpr std::size_t host_order_from = 64;

/// What one SM moves over a link, in bytes a second, when each thread has `full_flight` bytes in
/// flight. With fewer it is that much slower, until the link's rate of packets is the limit.
inline constexpr double rate_per_sm = 32e9;
inline constexpr std::size_t full_flight = 128;
inline constexpr std::size_t least_flight = 16;

/// A kernel that is kept to a few SMs may lose them between launches, so its tables are larger.
inline constexpr std::size_t table_on_gpu = 256 * kib;
inline constexpr std::size_t largest_table = 1 * mib;

/// Where a kernel beats a 2D copy. Over the host's link that takes many narrow rows.
/// Within a GPU it always does.
inline constexpr std::size_t kernel_rows_from = 8192;
inline constexpr std::size_t kernel_row_words = 32;
inline constexpr std::size_t kernel_row_bytes = 64;
inline constexpr std::size_t kernel_strided_host_row_bytes = 16;  ///< Up only.

/// Within a GPU, a box goes in tiles from the first of these numbers of words. Up to the second it
/// shares a launch instead, if there are other boxes.
inline constexpr std::size_t tiled_words_from = 16 * kib;
inline constexpr std::size_t shared_launch_words_to = 128 * kib;

struct tiles {
  std::size_t direct_bytes;
  std::size_t shared_bytes;  ///< With its padding, it fits any GPU's shared memory.
  std::size_t most_words;
  std::size_t fewest_threads;
  std::size_t most_threads;
  /// A pass through shared memory costs a warp as much as reading this many more cache lines.
  std::size_t lines_worth_sharing;
};

inline constexpr tiles tiles_on_gpu{4 * kib, 16 * kib, 4096, 128, 512, 6};
inline constexpr tiles tiles_on_few_sms{32 * kib, 32 * kib, 8192, 512, 1024, 0};  ///< An estimate.
inline constexpr std::size_t tiles_for_each_sm = 2;  ///< At least; twice that for wide words.
inline constexpr std::size_t prefetched_box_from = 16 * mib;
inline constexpr std::size_t tiles_for_each_block = 4;  ///< Of narrow words in shared memory.
/// With more axes a block takes longer to find its tile, so a direct one is twice the size.
inline constexpr std::size_t few_tile_axes = 4;

/// A direct tile is doubled too if that cuts the words that are copied twice or idle by this
/// factor.
inline constexpr double waste_worth_doubling = 1.4;

/// Rows of this width that are aligned only to bytes go in shifted words, from this size in all.
inline constexpr std::size_t shifted_row_from = 512;
inline constexpr std::size_t shifted_box_from = 4 * mib;

/// Between the host and a GPU, a box goes through device scratch from this many of its words, or
/// from the second size if it is permuted. The host's side must be in one piece, or have narrow
/// rows in long runs.
inline constexpr std::size_t scratch_words_from = 320 * kib;
inline constexpr std::size_t permuted_scratch_from = 256 * kib;
inline constexpr std::size_t narrow_scratch_row = 16;  ///< Rows under this width.
inline constexpr std::size_t scratch_host_run = 512;
inline constexpr std::size_t scratch_host_plane = 64 * kib;
inline constexpr std::size_t shortest_useful_scratch = 1 * mib;

/// The driver takes up to 1 µs of CPU time for each block in its batch call, so a kernel moves
/// layers of this many, up to this size.
inline constexpr std::size_t kernel_blocks_from = 1024;
inline constexpr std::size_t kernel_block_bytes = 64 * kib;

/// From this many rows of a pageable table, the workers find them from the ids. They prefetch the
/// start of the row that is so many bytes ahead.
inline constexpr std::size_t indexed_rows_from = 256;
inline constexpr std::size_t prefetched_bytes = 4 * kib;
inline constexpr std::size_t prefetched_row_bytes = 512;

/// The workers help to read this many ids.
inline constexpr std::size_t ids_for_workers = 128 * kib;
/// The flat `copy_blocks` looks for such ids from this many.
inline constexpr std::size_t indexed_flat_rows_from = 4096;
/// The GPU takes longer to translate the address of a short row in pinned memory than to copy it,
/// so from this many the workers take those too.
inline constexpr std::size_t indexed_pinned_rows_from = 64 * kib;
inline constexpr std::size_t widest_indexed_pinned_row = 1 * kib;
/// A kernel waits for a block's ids before it copies it. That needs this many times the SMs, unless
/// so many tiles share each pair of ids.
inline constexpr std::size_t sms_for_unshared_ids = 4;
inline constexpr std::size_t tiles_sharing_ids = 16;

/// Launches that take their ids along must each move this much, or the ids go in a table.
inline constexpr std::size_t shortest_launch_of_blocks = 8 * mib;

/// From this many small pieces, a batch is checked and written to one table in a single pass, by a
/// thread for each so many.
inline constexpr std::size_t single_pass_from = 32'768;
inline constexpr std::size_t pieces_for_one_thread = 16'384;
inline constexpr std::size_t max_single_pass_threads = 8;

/// In a batch, a larger strided pair is planned by itself.
inline constexpr std::size_t largest_listed_box = 4 * mib;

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

/// A write over the link takes 1 to 2 ns however short, so the workers unpack this many runs under
/// this length into pinned memory.
inline constexpr std::size_t unpacked_pinned_runs_from = 100'000;
inline constexpr std::size_t unpacked_pinned_run = 32;

/// A call to the driver, and a row that the CPU packs, take about as long as packing this many
/// bytes. These three are estimates.
inline constexpr std::size_t bytes_like_a_call = 16 * kib;
inline constexpr std::size_t bytes_like_a_row = 16;
inline constexpr std::size_t calls_like_a_host_function = 8;

/// Between GPUs with no link. These and the striping constants come from the modelled clock.
inline constexpr std::size_t relay_from = 1 * mib;
inline constexpr std::size_t staged_peer_from = 8 * mib;  ///< Smaller copies go to the driver.

/// A pair's first copy of this size times its link, with copies of these two sizes.
inline constexpr std::size_t link_timed_from = 1 * mib;
inline constexpr std::size_t large_timing_sample = 2 * mib;
inline constexpr std::size_t small_timing_sample = 4 * kib;
/// What a relay or the way through the host takes to start, beyond a copy over a direct link.
inline constexpr double seconds_to_start_two_hops = 5e-6;

/// An exchange with no more than this between any two GPUs goes in a few launches on each.
inline constexpr std::size_t largest_small_exchange = 4 * mib;
inline constexpr std::size_t exchange_round = 128 * kib;  ///< Through the host, from each GPU.
inline constexpr std::size_t max_exchange_rounds = 4;

inline constexpr std::size_t smallest_stripe = 1 * mib;
inline constexpr std::size_t smallest_stripe_chunk = 256 * kib;
inline constexpr std::size_t shortest_useful_chunk = 32 * kib;  ///< When staging is short.
inline constexpr std::size_t stripe_alignment = 256;
inline constexpr std::size_t relay_slots = 3;
inline constexpr std::size_t most_relay_bytes = 64 * mib;
inline constexpr double seconds_to_queue_a_hop = 3.2e-6;
inline constexpr double seconds_between_chunks = 2e-6;
inline constexpr double share_spent_queuing = 0.7;

/// For links whose rate is neither known nor measured, in bytes a second.
inline constexpr double typical_pcie_rate = 16e9;
inline constexpr double typical_nvlink_rate = 50e9;
inline constexpr double pcie_5_rate = 63e9;
inline constexpr double coherent_link_rate = 450e9;  ///< NVLink-C2C, as published.

/// Destroyed plain buffers are freed at once from this many bytes together.
inline constexpr std::size_t large_buffer = 16 * mib;
/// A free that holds up other threads is saved up until this much is waiting.
inline constexpr std::size_t bytes_worth_freeing = 64 * mib;
inline constexpr std::size_t buffers_worth_freeing = 256;
/// A wait for a GPU that takes longer than this has found it busy.
inline constexpr std::chrono::microseconds idle_gpu_wait{1000};
inline constexpr std::size_t bytes_pinned_per_microsecond = 8 * kib;
/// Pool memory and scratch go back after one whole tick without use.
inline constexpr std::chrono::milliseconds idle_tick{750};

inline constexpr unsigned max_workers = 12;
/// A job of n² times this many bytes is worth n threads: each costs a wake-up, and gains less than
/// the one before.
inline constexpr std::size_t bytes_for_one_thread = 128 * kib;

/// A job that keeps step with a link starts with fewer, since the rest would only wait for chunks:
/// this many, and one more for each so many bytes. It gets more if they copy under this rate.
inline constexpr std::size_t threads_for_link = 7;
inline constexpr std::size_t bytes_for_another_thread = 64 * mib;
inline constexpr std::size_t link_bytes_per_nanosecond = 50;

/// Threads that each copy under this rate fault the pages in ahead of the copy.
inline constexpr std::size_t faulting_bytes_per_nanosecond = 2;

/// One thread polls a stream for the first of these times, and then sleeps between polls. The
/// others wait for the next chunk no longer than it takes to wake them.
inline constexpr std::chrono::microseconds spin_while_pending{300};
inline constexpr std::chrono::microseconds spin_between_chunks{40};
/// A caller that has had nothing to do for this long looks for a worker that has lost its CPU.
inline constexpr std::chrono::microseconds stalled_slice{120};
/// Only while jobs have been following each other this closely.
inline constexpr std::chrono::microseconds spin_between_jobs{200};

}  // namespace GPUFERRY_NAMESPACE::detail::tuning
