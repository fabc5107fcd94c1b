#pragma once

// What each thread of the copy kernels does. Threads share nothing, and every access is aligned
// and inside the bytes being copied.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

/// One thread's place among those that share a tile.
struct teammate {
  u32 index;
  u32 count;
};

/// Stores `word_at(offset)` at each of this thread's offsets.
template <class Word, class Memory, class WordAt>
GPUFERRY_KERNEL_CODE void write_words(Memory& memory, u64 dst, u32 bytes, teammate me,
                                      WordAt word_at) {
  const u64 step = me.count * sizeof(Word);
  for (u64 at = me.index * sizeof(Word); at < bytes; at += 4 * step) {
    // Four loads in flight hide the link's latency.
    const Word a = word_at(at);
    const Word b = at + step < bytes ? word_at(at + step) : a;
    const Word c = at + 2 * step < bytes ? word_at(at + 2 * step) : a;
    const Word d = at + 3 * step < bytes ? word_at(at + 3 * step) : a;
    const auto put = [&](u64 offset, Word word) {
      if (offset < bytes) {
        memory.store(dst + offset, word);
      }
    };
    put(at, a);
    put(at + step, b);
    put(at + 2 * step, c);
    put(at + 3 * step, d);
  }
}

template <class Word, class Memory>
GPUFERRY_KERNEL_CODE void copy_words(Memory& memory, u64 dst, u64 src, u32 bytes, teammate me) {
  write_words<Word>(memory, dst, bytes, me,
                    [&](u64 at) { return memory.template load<Word>(src + at); });
}

/// Writes whole words, each cut from two of the source's; the ends go byte by byte.
template <class Memory>
GPUFERRY_KERNEL_CODE void copy_shifted(Memory& memory, u64 dst, u64 src, u32 bytes, teammate me) {
  const u32 head = 4 + static_cast<u32>((4 - dst % 4) % 4);
  const u32 body = (bytes - head - 4) / 4 * 4;
  const u32 skew = static_cast<u32>((src + head) % 4);
  const u64 from = src + head - skew;
  const auto word_at = [&](u64 at) {
    const u64 low = memory.template load<u32>(from + at);
    const u64 high = memory.template load<u32>(from + at + 4);
    return static_cast<u32>((high << 32 | low) >> (8 * skew));
  };
  write_words<u32>(memory, dst + head, body, me, word_at);
  for (u32 nth = me.index; nth < bytes - body; nth += me.count) {
    const u32 at = nth < head ? nth : nth + body;
    memory.store(dst + at, memory.template load<u8>(src + at));
  }
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_tile(Memory& memory, tile work, u64 thread, u32 group_log2) {
  const teammate me{static_cast<u32>(thread) & ((1U << group_log2) - 1), 1U << group_log2};
  const u64 dst = work.dst();
  const u64 src = work.src();
  const u32 bytes = work.bytes();
  const u64 all = dst | src | bytes;
  if (all % 16 == 0) {
    copy_words<u128>(memory, dst, src, bytes, me);
  } else if (all % 4 == 0) {
    copy_words<u32>(memory, dst, src, bytes, me);
  } else if (bytes < 16) {
    copy_words<u8>(memory, dst, src, bytes, me);
  } else {
    copy_shifted(memory, dst, src, bytes, me);
  }
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_table(Memory& memory, const table_arguments& job, u64 thread) {
  if (const u64 index = thread >> job.group_log2; index < job.count) {
    const u128 entry = memory.template load<u128>(job.tiles + index * sizeof(tile));
    copy_tile(memory, tile{entry[0], entry[1]}, thread, job.group_log2);
  }
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_inline(Memory& memory, const inline_arguments& job, u64 thread) {
  if (const u64 index = thread >> job.group_log2; index < job.count) {
    copy_tile(memory, tile{job.tiles[index].dst_and_low_size, job.tiles[index].src_and_high_size},
              thread, job.group_log2);
  }
}

template <class Word, class Memory>
GPUFERRY_KERNEL_CODE void copy_box_word(Memory& memory, const box_arguments& job, u64 nth) {
  const u64 word = job.first_word + nth;
  u64 row = word / job.row_words;
  u64 dst = (word - row * job.row_words) * sizeof(Word);
  u64 src = dst;
  for (u32 axis = 0; axis < job.rank; ++axis) {
    const u64 extent = job.dimensions[axis].extent;
    const u64 outer = axis + 1 < job.rank ? row / extent : 0;
    dst += (row - outer * extent) * job.dimensions[axis].dst_stride;
    src += (row - outer * extent) * job.dimensions[axis].src_stride;
    row = outer;
  }
  const u64 packed = nth * sizeof(Word);
  memory.store(job.dst + (job.dst_packed != 0 ? packed : dst),
               memory.template load<Word>(job.src + (job.src_packed != 0 ? packed : src)));
}

/// Neighbouring threads take neighbouring words, so a contiguous side is accessed in long runs.
template <class Memory>
GPUFERRY_KERNEL_CODE void copy_box(Memory& memory, const box_arguments& job, u64 thread,
                                   u64 threads) {
  for (u64 nth = thread; nth < job.words; nth += threads) {
    switch (job.word_bytes) {
      case 16:
        copy_box_word<u128>(memory, job, nth);
        break;
      case 8:
        copy_box_word<u64>(memory, job, nth);
        break;
      case 4:
        copy_box_word<u32>(memory, job, nth);
        break;
      case 2:
        copy_box_word<u16>(memory, job, nth);
        break;
      default:
        copy_box_word<u8>(memory, job, nth);
    }
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
