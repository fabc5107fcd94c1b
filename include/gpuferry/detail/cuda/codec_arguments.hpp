#pragma once

#include <gpuferry/detail/base/float_format.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>

// The compressed format, and what the host passes to the codec's kernels. The device compiler reads
// this too, with no library.
//
// Values are coded in tiles of 1,024. The byte of a value that holds its exponent is its key. Seven
// neighbouring exponents have a code of 3 bits; the eighth code marks an exception, whose key is
// listed. A tile is:
//
//   the values' other bytes | codes | header | exceptions
//
// For fp16 the codes are followed by the 3 other bits of each key. A tile that this would not make
// smaller has its keys as they are, around a header of 16 bytes.
//
// The copy engine needs its sizes beforehand. So the start of each tile is a fixed part, which has
// room for the usual number of exceptions, and the rest spills to an address in the header.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace GPUFERRY_NAMESPACE::detail::kernel {

constexpr u32 tile_values = 1024;
constexpr u32 vector_bytes = 16;
/// A write to part of one of the host's cache lines makes it read the rest, so spills fill theirs.
constexpr u32 spill_line_bytes = 64;

[[nodiscard]] constexpr u32 in_whole_lines(u32 bytes) {
  return (bytes + spill_line_bytes - 1) / spill_line_bytes * spill_line_bytes;
}

struct tile_format {
  /// The keys of a tile that is not coded, with their header.
  static constexpr u32 most_key_bytes = tile_values + vector_bytes;

  float_format type;

  [[nodiscard]] constexpr u32 value_bytes() const { return type == float_format::fp32 ? 4 : 2; }
  [[nodiscard]] constexpr u32 plain_bytes() const { return (value_bytes() - 1) * tile_values; }
  [[nodiscard]] constexpr u32 code_bytes() const {
    return (type == float_format::fp16 ? 6 : 3) * tile_values / 8;
  }
  [[nodiscard]] constexpr u32 header_offset() const { return plain_bytes() + code_bytes(); }

  /// Trained weights have about 30 exceptions in a tile.
  [[nodiscard]] constexpr u32 fixed_key_bytes() const { return code_bytes() + 48; }
  [[nodiscard]] constexpr u32 fixed_bytes() const { return plain_bytes() + fixed_key_bytes(); }
  [[nodiscard]] constexpr u32 most_spilled_bytes() const {
    return most_key_bytes - fixed_key_bytes();
  }
  [[nodiscard]] constexpr u32 spill_pitch() const { return in_whole_lines(most_spilled_bytes()); }
};

/// A tile that does not spill has only the first two bytes of this.
struct tile_header {
  u64 bits;

  [[nodiscard]] static constexpr tile_header of(u32 lowest_exponent, u32 spilled_bytes, u64 spill) {
    return {lowest_exponent | spilled_bytes / vector_bytes << 8 | spill / vector_bytes << 16};
  }

  [[nodiscard]] constexpr u32 lowest_exponent() const { return static_cast<u32>(bits) & 0xFF; }
  [[nodiscard]] constexpr u32 spilled_bytes() const {
    return (static_cast<u32>(bits) >> 8 & 0xFF) * vector_bytes;
  }
  [[nodiscard]] constexpr u64 spill() const { return (bits >> 16) * vector_bytes; }
  [[nodiscard]] constexpr u32 size() const { return spilled_bytes() == 0 ? 2 : 8; }
};

enum class coding { encode, decode };

/// For the encoding and the decoding kernels.
struct codec_arguments {
  static constexpr u32 capacity = 32;

  /// Values that lie end to end, and whose tiles do.
  struct run {
    u64 values;
    u64 fixed;
    u64 spill;  ///< For encoding: room for each tile, `spill_pitch` apart.
    u32 count;
    u32 end_tile;  ///< The tiles of this run and all before it.
  };

  u64 spill_origin;  ///< What the addresses in headers count from.
  u32 tiles;
  u32 paced;  ///< Whether each warp waits for its stores after a tile.
  run runs[capacity];
};

/// Each warp has a tile's keys in shared memory.
constexpr u32 warp_shared_bytes = tile_format::most_key_bytes + spill_line_bytes;

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
// NOLINTEND(modernize-avoid-c-arrays)
