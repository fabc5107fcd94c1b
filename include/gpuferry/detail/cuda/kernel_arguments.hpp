#pragma once

#include <gpuferry/version.hpp>

// What the host passes to the kernels. The device compiler reads this too, with no library.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace GPUFERRY_NAMESPACE::detail::kernel {

using u32 = unsigned;
using u64 = unsigned long long;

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
  u64 dst_stride;  ///< In bytes.
  u64 src_stride;
};

/// For `gpuferry_copy_box`: some of the words of a box, numbered row after row.
struct box_arguments {
  static constexpr u32 max_dimensions = 8;

  u64 dst;
  u64 src;
  u64 first_word;
  u64 words;
  u64 row_words;
  u32 word_bytes;  ///< 1, 2, 4, 8 or 16.
  u32 rank;        ///< At least 1.
  u32 dst_packed;  ///< If set, that side holds just these words, one after the other.
  u32 src_packed;
  dimension dimensions[max_dimensions];  ///< Innermost first.
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
// NOLINTEND(modernize-avoid-c-arrays)
