#pragma once

// What each thread does to copy boxes word by word.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

struct word_addresses {
  u64 dst;
  u64 src;
};

template <class Box>
GPUFERRY_KERNEL_CODE word_addresses locate_box_word(const Box& job, u64 nth) {
  const u64 word = job.first_word + nth;
  u64 row = word / job.row_words;
  u64 dst = (word - row * job.row_words) * job.word_bytes;
  u64 src = dst;
  GPUFERRY_NO_UNROLL
  for (u32 axis = 0; axis < job.rank; ++axis) {
    const u64 extent = job.dimensions[axis].extent;
    const u64 outer = axis + 1 < job.rank ? row / extent : 0;
    dst += (row - outer * extent) * job.dimensions[axis].dst_stride;
    src += (row - outer * extent) * job.dimensions[axis].src_stride;
    row = outer;
  }
  const u64 packed = nth * job.word_bytes;
  return {job.dst + (job.dst_packed != 0 ? packed : dst),
          job.src + (job.src_packed != 0 ? packed : src)};
}

// NOLINTBEGIN(modernize-avoid-c-arrays): kernels have no library.

/// Skips the places whose addresses are 0.
template <class Word, class Memory>
GPUFERRY_KERNEL_CODE void copy_box_words(Memory& memory,
                                         const word_addresses (&places)[box_loads]) {
  Word words[box_loads]{};
  for (u32 nth = 0; nth < box_loads; ++nth) {
    if (places[nth].src != 0) {
      words[nth] = memory.template load<Word>(places[nth].src);
    }
  }
  for (u32 nth = 0; nth < box_loads; ++nth) {
    if (places[nth].src != 0) {
      memory.store(places[nth].dst, words[nth]);
    }
  }
}

/// Neighbouring threads take neighbouring words, so a contiguous side is accessed in long runs.
/// Returns how far past the box this thread's next word would lie.
template <class Memory, class Box>
GPUFERRY_KERNEL_CODE u64 copy_box(Memory& memory, const Box& job, grid_place me) {
  u64 word = me.thread;
  while (word < job.words) {
    word_addresses places[box_loads]{};
    GPUFERRY_UNROLL
    for (word_addresses& place : places) {
      if (word < job.words) {
        place = locate_box_word(job, word);
        word += me.threads;
      }
    }
    memory.await_stream();
    switch (job.word_bytes) {
      case 16:
        copy_box_words<u128>(memory, places);
        break;
      case 8:
        copy_box_words<u64>(memory, places);
        break;
      case 4:
        copy_box_words<u32>(memory, places);
        break;
      case 2:
        copy_box_words<u16>(memory, places);
        break;
      default:
        copy_box_words<u8>(memory, places);
    }
  }
  return word - job.words;
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_boxes(Memory& memory, const boxes_arguments& job, grid_place me) {
  GPUFERRY_NO_UNROLL
  for (u32 nth = 0; nth < job.count; ++nth) {
    me.thread = copy_box(memory, job.boxes[nth], me);
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
