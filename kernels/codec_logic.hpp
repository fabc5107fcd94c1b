#pragma once

// The codec. A warp codes one tile at a time, whose keys it gathers in shared memory. `Warp` has
// the members of `gpu_warp`.

#include "codec_values.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace GPUFERRY_NAMESPACE::detail::kernel {

constexpr u32 exception_code = 7;

struct tile_place {
  u64 values;
  u32 count;
  u64 fixed;
  u64 spill;
};

/// What encoding and decoding a tile share.
template <float_format Type, class Memory, class Warp>
class tile_coder {
 public:
  GPUFERRY_KERNEL_CODE tile_coder(Memory& memory, const Warp& warp, const tile_place& tile,
                                  u64 spill_origin)
      : memory_{memory},
        warp_{warp},
        tile_{tile},
        spill_origin_{spill_origin},
        shared_{warp.index_in_block * warp_shared_bytes} {}

  GPUFERRY_KERNEL_CODE void encode() {
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      own_[lane].load(memory_, tile_.values, tile_.count, lane);
      store_vectors(memory_, tile_.fixed, lane, own_[lane].plain);
    });
    const u32 lowest = choose_lowest_exponent();
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE { write_codes(lowest, lane); });
    const tile_header header =
        tile_header::of(lowest, spilled_bytes_for(count_exceptions()), tile_.spill - spill_origin_);
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      write_keys(header, lane);
      if (lane == 0 && header.spilled_bytes() != 0) {
        memory_.store_shared(shared_ + code_bytes, header.bits);
      } else if (lane == 0) {
        memory_.store_shared(shared_ + code_bytes, static_cast<u16>(header.bits));
      }
    });
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      copy_out(tile_.fixed + plain_bytes, 0, fixed_key_bytes, lane);
      copy_out(tile_.spill, fixed_key_bytes, in_whole_lines(header.spilled_bytes()), lane);
    });
  }

  GPUFERRY_KERNEL_CODE void decode() {
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      load_vectors(memory_, tile_.fixed, lane, own_[lane].plain);
      copy_in(0, tile_.fixed + plain_bytes, fixed_key_bytes, lane);
    });
    const tile_header header{memory_.template load_shared<u64>(shared_ + code_bytes)};
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      copy_in(fixed_key_bytes, spill_origin_ + header.spill(), header.spilled_bytes(), lane);
      read_codes(header.lowest_exponent(), lane);
    });
    count_exceptions();
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      read_keys(header, lane);
      own_[lane].store(memory_, tile_.values, tile_.count, lane);
    });
  }

 private:
  using values = lane_values<Type>;
  template <class T>
  using per_lane = typename Warp::template per_lane<T>;

  static constexpr u32 plain_bytes = values::format.plain_bytes();
  static constexpr u32 code_bytes = values::format.code_bytes();
  static constexpr u32 code_words = code_bytes / 4 / warp_lanes;
  static constexpr u32 fixed_key_bytes = values::format.fixed_key_bytes();
  static constexpr u32 most_spilled_bytes = values::format.most_spilled_bytes();

  /// The highest coded exponent is one above the mean of the lanes' largest of eight. For a bell
  /// curve that is within 3% of the best choice, and a few zeros or outliers do not move it.
  GPUFERRY_KERNEL_CODE u32 choose_lowest_exponent() {
    constexpr u32 one_lane = 1U << 16;
    per_lane<u32> samples;
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      u32 largest = 0;
      GPUFERRY_UNROLL
      for (const u32 key : own_[lane].keys) {
        const u32 exponent = values::exponents_in(key) & 0xFF;
        largest = exponent > largest ? exponent : largest;
      }
      samples[lane] = largest != 0 ? one_lane + largest : 0;
    });
    const u32 sum = warp_.exclusive_sum(samples);
    const u32 above_highest = sum != 0 ? sum % one_lane / (sum / one_lane) + 2 : 0;
    constexpr u32 limit = values::is_fp16 ? 0x1F : 0xFF;  // Adding a code must not carry.
    return above_highest < exception_code
               ? 0
               : (above_highest < limit ? above_highest : limit) - exception_code;
  }

  GPUFERRY_KERNEL_CODE void write_codes(u32 lowest, u32 lane) {
    constexpr u32 top = in_each_byte(0x80);
    const u32 subtracted = in_each_byte(lowest);
    u32 codes[lane_words];
    u32 other_bits[lane_words];
    exceptions_[lane] = 0;
    GPUFERRY_UNROLL
    for (u32 word = 0; word < lane_words; ++word) {
      const u32 exponents = values::exponents_in(own_[lane].keys[word]);
      const u32 distances =
          ((exponents | top) - (subtracted & ~top)) ^ ((exponents ^ ~subtracted) & top);
      const u32 outside =
          (((distances & ~top) + in_each_byte(0x80 - exception_code)) | distances) >> 7 &
          in_each_byte(1);
      codes[word] = (distances | outside * exception_code) & in_each_byte(exception_code);
      other_bits[word] = values::other_bits_in(own_[lane].keys[word]);
      exceptions_[lane] |= outside << word;
    }
    u32 packed[6];
    pack_3_bits(codes, packed);
    pack_3_bits(other_bits, packed + 3);
    GPUFERRY_UNROLL
    for (u32 word = 0; word < code_words; ++word) {
      memory_.store_shared(shared_word(word, lane), packed[word]);
    }
    if (code_bytes + 4 * lane < fixed_key_bytes) {  // What is not used is the same every time.
      memory_.store_shared(shared_ + code_bytes + 4 * lane, u32{0});
    }
  }

  GPUFERRY_KERNEL_CODE void read_codes(u32 lowest, u32 lane) {
    u32 packed[6]{};
    GPUFERRY_UNROLL
    for (u32 word = 0; word < code_words; ++word) {
      packed[word] = memory_.template load_shared<u32>(shared_word(word, lane));
    }
    u32 codes[lane_words];
    u32 other_bits[lane_words];
    unpack_3_bits(packed, codes);
    unpack_3_bits(packed + 3, other_bits);
    exceptions_[lane] = 0;
    GPUFERRY_UNROLL
    for (u32 word = 0; word < lane_words; ++word) {
      exceptions_[lane] |= ((codes[word] + in_each_byte(1)) >> 3 & in_each_byte(1)) << word;
      own_[lane].keys[word] = values::key_of(codes[word] + in_each_byte(lowest), other_bits[word]);
    }
  }

  /// Finds where each lane's exceptions start in the list.
  GPUFERRY_KERNEL_CODE u32 count_exceptions() {
    warp_.each_lane([&](u32 lane) GPUFERRY_ALWAYS_INLINE {
      first_exception_[lane] = static_cast<u32>(__builtin_popcount(exceptions_[lane]));
    });
    return warp_.exclusive_sum(first_exception_);
  }

  GPUFERRY_KERNEL_CODE static u32 spilled_bytes_for(u32 exceptions) {
    constexpr u32 room = fixed_key_bytes - code_bytes;
    if (sizeof(u16) + exceptions <= room) {
      return 0;
    }
    const u32 beyond = static_cast<u32>(sizeof(tile_header)) + exceptions - room;
    return beyond < most_spilled_bytes ? (beyond + vector_bytes - 1) & ~(vector_bytes - 1)
                                       : most_spilled_bytes;
  }

  /// Those of the exceptions, or all of them.
  GPUFERRY_KERNEL_CODE void write_keys(const tile_header& header, u32 lane) {
    const u32(&keys)[lane_words] = own_[lane].keys;
    if (header.spilled_bytes() == most_spilled_bytes) {
      GPUFERRY_UNROLL
      for (u32 word = 0; word < lane_words; ++word) {
        memory_.store_shared(shared_word(word, lane), keys[word]);
      }
      return;
    }
    for_each_exception(header, lane, [&](u32 word, u32 byte, u32 at) GPUFERRY_ALWAYS_INLINE {
      memory_.store_shared(at, static_cast<u8>(keys[word] >> 8 * byte));
    });
  }

  GPUFERRY_KERNEL_CODE void read_keys(const tile_header& header, u32 lane) {
    u32(&keys)[lane_words] = own_[lane].keys;
    if (header.spilled_bytes() == most_spilled_bytes) {
      GPUFERRY_UNROLL
      for (u32 word = 0; word < lane_words; ++word) {
        keys[word] = memory_.template load_shared<u32>(shared_word(word, lane));
      }
      return;
    }
    for_each_exception(header, lane, [&](u32 word, u32 byte, u32 at) GPUFERRY_ALWAYS_INLINE {
      const u32 replacing = (0x3210 & ~(0xFU << 4 * byte)) | 4U << 4 * byte;
      keys[word] = select_bytes(keys[word], memory_.template load_shared<u8>(at), replacing);
    });
  }

  /// Unrolled, so that the keys stay in registers and the time does not depend on the data.
  template <class Visit>
  GPUFERRY_KERNEL_CODE void for_each_exception(const tile_header& header, u32 lane, Visit visit) {
    // Codes that were never written can mark more exceptions than a tile holds. Each lane must
    // still stay within its warp's shared memory.
    constexpr u32 limit = warp_shared_bytes - tile_values / warp_lanes;
    const u32 first = code_bytes + header.size() + first_exception_[lane];
    u32 at = shared_ + (first < limit ? first : limit);
    GPUFERRY_UNROLL
    for (u32 bit = 0; bit < 32; ++bit) {
      if ((exceptions_[lane] >> bit & 1) != 0) {
        visit(bit % 8, bit / 8, at++);
      }
    }
  }

  /// Of the codes, or of keys that are not coded.
  [[nodiscard]] GPUFERRY_KERNEL_CODE u32 shared_word(u32 word, u32 lane) const {
    return shared_ + (word * warp_lanes + lane) * 4 + (word < code_words ? 0 : vector_bytes);
  }

  GPUFERRY_KERNEL_CODE void copy_out(u64 to, u32 from, u32 bytes, u32 lane) {
    GPUFERRY_NO_UNROLL
    for (u32 at = lane * vector_bytes; at < bytes; at += warp_lanes * vector_bytes) {
      memory_.store(to + at, memory_.template load_shared<u128>(shared_ + from + at));
    }
  }

  /// Both loads are in flight at once, since they may cross a link.
  GPUFERRY_KERNEL_CODE void copy_in(u32 to, u64 from, u32 bytes, u32 lane) {
    const u32 first = lane * vector_bytes;
    const u32 second = first + warp_lanes * vector_bytes;
    if (first < bytes) {
      const u128 one = memory_.template load<u128>(from + first);
      if (second < bytes) {
        memory_.store_shared(shared_ + to + second, memory_.template load<u128>(from + second));
      }
      memory_.store_shared(shared_ + to + first, one);
    }
  }

  Memory& memory_;
  const Warp& warp_;
  const tile_place tile_;
  const u64 spill_origin_;
  const u32 shared_;
  per_lane<values> own_;
  per_lane<u32> exceptions_;  ///< Bit `8 * byte + word` stands for that key.
  per_lane<u32> first_exception_;
};

template <coding Way, float_format Type, class Memory, class Warp>
GPUFERRY_KERNEL_CODE void code_tiles(Memory& memory, const codec_arguments& job, const Warp& warp) {
  constexpr tile_format format{Type};
  constexpr u32 tile_bytes = tile_values * format.value_bytes();
  constexpr u32 fixed_bytes = format.fixed_bytes();
  constexpr u32 spill_bytes = format.spill_pitch();
  u32 run = 0;
  u32 first_tile = 0;
  for (u32 tile = warp.index; tile < job.tiles; tile += warp.count) {
    while (tile >= job.runs[run].end_tile) {
      first_tile = job.runs[run++].end_tile;
    }
    const u32 nth = tile - first_tile;
    const u32 left = job.runs[run].count - nth * tile_values;
    const tile_place place{
        job.runs[run].values + u64{nth} * tile_bytes, left < tile_values ? left : tile_values,
        job.runs[run].fixed + u64{nth} * fixed_bytes, job.runs[run].spill + u64{nth} * spill_bytes};
    tile_coder<Type, Memory, Warp> coder{memory, warp, place, job.spill_origin};
    if constexpr (Way == coding::encode) {
      coder.encode();
    } else {
      coder.decode();
    }
    if (job.paced != 0) {
      memory.fence();
    }
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
// NOLINTEND(modernize-avoid-c-arrays)
