#pragma once

// One lane's 32 values of a tile, as the codec takes them apart. Each word holds a byte of four.

#include <gpuferry/detail/cuda/codec_arguments.hpp>

#include "kernel_code.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace GPUFERRY_NAMESPACE::detail::kernel {

constexpr u32 lane_words = tile_values / warp_lanes / 4;

GPUFERRY_KERNEL_CODE constexpr u32 in_each_byte(u32 byte) { return byte * 0x01010101U; }

/// The bits of `a` where the mask is set, and of `b` elsewhere.
GPUFERRY_KERNEL_CODE u32 blend(u32 mask, u32 a, u32 b) { return (a & mask) | (b & ~mask); }

GPUFERRY_KERNEL_CODE u128 vector_of(const u32* words) {
  return u128{words[0] | u64{words[1]} << 32, words[2] | u64{words[3]} << 32};
}

GPUFERRY_KERNEL_CODE void take_words(u128 vector, u32* words) {
  words[0] = static_cast<u32>(vector[0]);
  words[1] = static_cast<u32>(vector[0] >> 32);
  words[2] = static_cast<u32>(vector[1]);
  words[3] = static_cast<u32>(vector[1] >> 32);
}

/// The lanes take turns at vectors, so that a warp's access is contiguous.
GPUFERRY_KERNEL_CODE constexpr u32 offset_of_word(u32 word, u32 lane) {
  return (word / 4 * warp_lanes + lane) * vector_bytes + word % 4 * 4;
}

template <class Memory, u32 Words>
GPUFERRY_KERNEL_CODE void load_vectors(Memory& memory, u64 start, u32 lane, u32 (&words)[Words]) {
  GPUFERRY_UNROLL
  for (u32 word = 0; word < Words; word += 4) {
    take_words(memory.template load<u128>(start + offset_of_word(word, lane)), words + word);
  }
}

template <class Memory, u32 Words>
GPUFERRY_KERNEL_CODE void store_vectors(Memory& memory, u64 start, u32 lane,
                                        const u32 (&words)[Words]) {
  GPUFERRY_UNROLL
  for (u32 word = 0; word < Words; word += 4) {
    memory.store(start + offset_of_word(word, lane), vector_of(words + word));
  }
}

/// Three bits of each byte of eight words, in three words.
GPUFERRY_KERNEL_CODE void pack_3_bits(const u32 (&loose)[lane_words], u32* packed) {
  packed[0] = loose[0] | loose[1] << 3 | (loose[6] & in_each_byte(3)) << 6;
  packed[1] = loose[2] | loose[3] << 3 | (loose[7] & in_each_byte(3)) << 6;
  packed[2] = loose[4] | loose[5] << 3 | (loose[6] & in_each_byte(4)) << 4 |
              (loose[7] & in_each_byte(4)) << 5;
}

GPUFERRY_KERNEL_CODE void unpack_3_bits(const u32* packed, u32 (&loose)[lane_words]) {
  GPUFERRY_UNROLL
  for (u32 word = 0; word < 6; ++word) {
    loose[word] = packed[word / 2] >> word % 2 * 3 & in_each_byte(7);
  }
  loose[6] = (packed[0] >> 6 & in_each_byte(3)) | (packed[2] >> 4 & in_each_byte(4));
  loose[7] = (packed[1] >> 6 & in_each_byte(3)) | (packed[2] >> 5 & in_each_byte(4));
}

template <float_format Type>
struct lane_values {
  static constexpr tile_format format{Type};
  static constexpr u32 value_bytes = format.value_bytes();
  static constexpr u32 value_words = lane_words * value_bytes;
  static constexpr bool is_fp16 = Type == float_format::fp16;

  u32 keys[lane_words];
  u32 plain[value_words - lane_words];

  GPUFERRY_KERNEL_CODE static u32 exponents_in(u32 key) {
    return is_fp16 ? key >> 2 & in_each_byte(0x1F) : key;
  }

  /// For fp16: the sign and the two highest bits of the mantissa.
  GPUFERRY_KERNEL_CODE static u32 other_bits_in(u32 key) {
    return (key & in_each_byte(3)) | (key >> 5 & in_each_byte(4));
  }

  GPUFERRY_KERNEL_CODE static u32 key_of(u32 exponents, u32 other_bits) {
    return is_fp16 ? exponents << 2 | (other_bits & in_each_byte(3)) |
                         (other_bits & in_each_byte(4)) << 5
                   : exponents;
  }

  /// The last value of a short tile stands in for those that it lacks, and so is no exception.
  template <class Memory>
  GPUFERRY_KERNEL_CODE void load(Memory& memory, u64 start, u32 count, u32 lane) {
    u32 words[value_words];
    if (is_whole_and_aligned(start, count)) {
      load_vectors(memory, start, lane, words);
    } else {
      const auto at = [&](u32 offset) GPUFERRY_ALWAYS_INLINE {
        const u32 last = (count - 1) * value_bytes;
        return start + (offset < last ? offset : last);
      };
      GPUFERRY_UNROLL
      for (u32 word = 0; word < value_words; ++word) {
        const u32 offset = offset_of_word(word, lane);
        if constexpr (value_bytes == 4) {
          words[word] = memory.template load_near<u32>(at(offset));
        } else {
          words[word] = memory.template load_near<u16>(at(offset)) |
                        u32{memory.template load_near<u16>(at(offset + 2))} << 16;
        }
      }
    }
    split(words);
  }

  template <class Memory>
  GPUFERRY_KERNEL_CODE void store(Memory& memory, u64 start, u32 count, u32 lane) const {
    u32 words[value_words];
    join(words);
    if (is_whole_and_aligned(start, count)) {
      return store_vectors(memory, start, lane, words);
    }
    const auto store_one = [&](u32 offset, auto value) GPUFERRY_ALWAYS_INLINE {
      if (offset < count * value_bytes) {
        memory.store(start + offset, value);
      }
    };
    GPUFERRY_UNROLL
    for (u32 word = 0; word < value_words; ++word) {
      const u32 offset = offset_of_word(word, lane);
      if constexpr (value_bytes == 4) {
        store_one(offset, words[word]);
      } else {
        store_one(offset, static_cast<u16>(words[word]));
        store_one(offset + 2, static_cast<u16>(words[word] >> 16));
      }
    }
  }

 private:
  GPUFERRY_KERNEL_CODE static bool is_whole_and_aligned(u64 start, u32 count) {
    return count == tile_values && start % vector_bytes == 0;
  }

  /// The upper half of an fp32 is a bf16, whose sign changes places with its exponent's lowest bit.
  GPUFERRY_KERNEL_CODE void split(const u32 (&words)[value_words]) {
    GPUFERRY_UNROLL
    for (u32 word = 0; word < lane_words; ++word) {
      u32 pairs[2];
      GPUFERRY_UNROLL
      for (u32 half = 0; half < 2; ++half) {
        const u32 at = 2 * word + half;
        if constexpr (value_bytes == 4) {
          pairs[half] = select_bytes(words[2 * at], words[2 * at + 1], 0x7632);
          plain[lane_words + at] = select_bytes(words[2 * at], words[2 * at + 1], 0x5410);
        } else {
          pairs[half] = words[at];
        }
      }
      const u32 high = select_bytes(pairs[0], pairs[1], 0x7531);
      const u32 low = select_bytes(pairs[0], pairs[1], 0x6420);
      keys[word] = is_fp16 ? high : blend(in_each_byte(1), low >> 7, high << 1);
      plain[word] = is_fp16 ? low : blend(in_each_byte(0x80), high, low);
    }
  }

  GPUFERRY_KERNEL_CODE void join(u32 (&words)[value_words]) const {
    GPUFERRY_UNROLL
    for (u32 word = 0; word < lane_words; ++word) {
      const u32 key = keys[word];
      const u32 high = is_fp16 ? key : blend(in_each_byte(0x80), plain[word], key >> 1);
      const u32 low = is_fp16 ? plain[word] : blend(in_each_byte(0x80), key << 7, plain[word]);
      GPUFERRY_UNROLL
      for (u32 half = 0; half < 2; ++half) {
        const u32 at = 2 * word + half;
        const u32 pair = select_bytes(low, high, half == 0 ? 0x5140 : 0x7362);
        if constexpr (value_bytes == 4) {
          words[2 * at] = select_bytes(plain[lane_words + at], pair, 0x5410);
          words[2 * at + 1] = select_bytes(plain[lane_words + at], pair, 0x7632);
        } else {
          words[at] = pair;
        }
      }
    }
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
// NOLINTEND(modernize-avoid-c-arrays)
