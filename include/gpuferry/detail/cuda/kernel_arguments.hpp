#pragma once

#include <gpuferry/version.hpp>

// What the host passes to the kernels. The device compiler reads this too, with no library.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace GPUFERRY_NAMESPACE::detail::kernel {

using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

/// A kernel that may use the whole GPU has small blocks. One that is kept to a few SMs has a large
/// block for each, whose threads loop over the work.
constexpr u32 block_threads = 256;
constexpr u32 max_block_threads = 1024;

/// How many loads a thread has in flight, which is what hides a link's latency.
constexpr u32 tile_loads = 8;
constexpr u32 box_loads = 4;

/// Up to 16 KiB for one group of threads to copy. It is read with one load, often over PCIe, so
/// the size less one is split over the seven bits that no address uses in either word.
struct alignas(16) tile {
  static constexpr u32 address_bits = 57;
  static constexpr u32 spare_bits = 64 - address_bits;
  static constexpr u64 address_mask = (u64{1} << address_bits) - 1;
  static constexpr u32 max_bytes = 1U << (2 * spare_bits);

  u64 dst_and_low_size;
  u64 src_and_high_size;

  [[nodiscard]] static constexpr tile of(u64 dst, u64 src, u64 bytes) {
    return {dst | (bytes - 1) << address_bits, src | (bytes - 1) >> spare_bits << address_bits};
  }

  [[nodiscard]] constexpr u64 dst() const { return dst_and_low_size & address_mask; }
  [[nodiscard]] constexpr u64 src() const { return src_and_high_size & address_mask; }
  [[nodiscard]] constexpr u32 bytes() const {
    return 1 + static_cast<u32>(dst_and_low_size >> address_bits |
                                src_and_high_size >> address_bits << spare_bits);
  }
};

/// For `gpuferry_copy_table`: tiles in memory that the GPU can read.
struct table_arguments {
  u64 tiles;
  u32 count;
  u32 group_log2;  ///< Each tile gets 2 to this many threads.
  u32 paced = 0;   ///< If set, a thread waits for its stores after each large tile.
};

/// For `gpuferry_copy_inline`: a few tiles that travel with the launch.
struct inline_arguments {
  static constexpr u32 capacity = 64;

  u32 count;
  u32 group_log2;
  tile tiles[capacity];
};

/// For `gpuferry_copy_range`: contiguous bytes, which the kernel cuts into tiles of the largest
/// size.
struct range_arguments {
  static constexpr u32 group_log2 = 7;

  u64 dst;
  u64 src;
  u64 bytes;
  u32 paced = 0;

  [[nodiscard]] constexpr u64 count() const { return (bytes - 1) / tile::max_bytes + 1; }
};

struct dimension {
  u64 extent;
  u64 dst_stride;  ///< In bytes, modulo 2 to the 64.
  u64 src_stride;
};

/// Some of the words of a box, numbered row after row.
template <u32 MaxDimensions>
struct box_words {
  static constexpr u32 max_dimensions = MaxDimensions;

  u64 dst;
  u64 src;
  u64 first_word;
  u64 words;
  u64 row_words;
  u32 word_bytes;  ///< 1, 2, 4, 8 or 16.
  u32 rank;
  u32 dst_packed;  ///< If set, that side holds just these words, one after the other.
  u32 src_packed;
  dimension dimensions[max_dimensions];  ///< Innermost first.
};

/// For `gpuferry_copy_box`.
using box_arguments = box_words<32>;

/// For `gpuferry_copy_boxes`: several boxes in one launch, as the faces of a grid.
struct boxes_arguments {
  static constexpr u32 capacity = 12;

  u32 count;
  box_words<3> boxes[capacity];
};

/// How many words each thread of `gpuferry_permute` moves for one tile.
constexpr u32 permute_loads = 8;

/// One side of a tile. It is accessed in runs along the side's own axis, one for each step along
/// the other side's.
struct tile_side {
  u64 start;
  u64 extent;  ///< Of the whole box along the side's own axis,
  u64 run_stride;
  u32 tile_extent;  ///< and of a whole tile.
  u32 one_run;      ///< If set, the runs lie end to end, and count as one.
  u32 threads_in_run_log2;
  u32 along_runs;  ///< If set, a thread stays in its run, and otherwise at its place in the runs,
  u32 step_log2;   ///< and goes on by 2 to this many words or runs.
  u32 shared_run_stride;
  u32 shared_element_stride;
};

/// For `gpuferry_permute`: elements of 1 or 2 bytes that go tile by tile through shared memory, and
/// cross global memory in words of 4.
struct permute_arguments {
  tile_side sides[2];  ///< The source, and the destination.
  u64 tiles;           ///< Under 2 to the 31.
  u32 element_bytes;
  u32 shared_bytes;
  u32 rank;
  dimension dimensions[box_arguments::max_dimensions];  ///< Of the grid of tiles, from the two
                                                        ///< sides' axes on.
};

/// In bytes, modulo 2 to the 64, from the start of a tile or of shared memory.
struct tile_offsets {
  u64 dst;
  u64 src;
};

struct thread_axis {
  static constexpr u32 shift = 20;

  tile_offsets carry;  ///< A step along it, less the whole of the axis inside it.
  u32 multiplier;      ///< With `shift`, it divides a thread's number by the axis's extent.
};

/// How a block moves a tile from one place to another. A word's offsets are those of its thread
/// plus those of one of the steps.
struct tile_pass {
  static constexpr u32 max_steps = 24;
  static constexpr u32 step_multiple = 4;

  u32 threads;
  u32 words;  ///< For each thread: a multiple of that, if need be by repeating the last.
  u32 rank;
  thread_axis axes[10];  ///< Innermost first. Each has two threads or more.
  tile_offsets steps[max_steps];
};

struct grid_axis {
  u32 tiles;
  u32 multiplier;  ///< With `shift`, it divides a tile's number by `tiles`.
  u32 shift;
  u32 tile_extent;
  u64 last_start;
  u64 dst_stride;  ///< Of one word, in bytes, modulo 2 to the 64.
  u64 src_stride;
};

/// For `gpuferry_copy_strided`: a box in equal tiles.
struct strided_arguments {
  // What `gpuferry_copy_shifted` takes of each row: whole words, from so far into it, and ending a
  // word or more before it does. That leaves at most so many bytes at either end.
  static constexpr u32 shifted_word = 8;
  static constexpr u32 shifted_from = 16;
  static constexpr u32 unshifted_ends = 24;

  u64 dst;
  u64 src;
  u32 tiles;  ///< Under 2 to the 31.
  u32 rank;
  u32 shared_bytes;
  u32 prefetches_dst;
  u32 word_bytes;       ///< 0 for `gpuferry_copy_shifted`.
  tile_pass passes[2];  ///< Into shared memory and out of it. With none, the first does it all.
  grid_axis axes[30];   ///< Innermost first. Each has two tiles or more.
};

/// What a kernel leaves for the host when an id is out of range, or names a destination that
/// another pair reads. It is written with one store.
struct alignas(16) id_error {
  static constexpr u64 overlaps = u64{1} << 61;
  static constexpr u64 of_source = u64{1} << 62;
  static constexpr u64 is_set = u64{1} << 63;

  u64 id;
  u64 detail;  ///< The flags above, and the number of the pair.

  [[nodiscard]] static constexpr id_error of(u64 id, bool source, u64 pair) {
    return {id, is_set | (source ? of_source : 0) | pair};
  }

  [[nodiscard]] constexpr u64 pair() const { return detail & (overlaps - 1); }
};

/// One side of `blocks_arguments`.
struct block_side {
  static constexpr u32 max_layers = 96;
  static constexpr u32 listed_bytes = 1024;

  u64 ids;       ///< Their address, or 0 if they are `listed`.
  u32 id_bytes;  ///< If 0, the ids count up from `ids`.
  u32 ids_signed;
  u64 blocks;  ///< In each layer.
  u64 stride;
  u64 layers[max_layers];
  u32 listed[listed_bytes / 4];
};

/// For `gpuferry_copy_blocks`: the same pairs of blocks in each layer.
struct blocks_arguments {
  u64 first_pair;  ///< Only for reporting an error.
  u64 pairs;
  u64 block_bytes;
  u64 tiles_per_block;
  u64 error;  ///< The address of an `id_error`, if either list is on the GPU.
  /// Where both sides are the same blocks: the address of a byte for each, set if a pair reads it.
  u64 is_read;
  u32 only_marks;  ///< If set, the launch sets those bytes, and copies nothing.
  u32 layers;
  u32 tile_bytes;
  u32 group_log2;
  u32 paced;
  block_side dst;
  block_side src;

  [[nodiscard]] constexpr u64 count() const { return pairs * layers * tiles_per_block; }
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
// NOLINTEND(modernize-avoid-c-arrays)
