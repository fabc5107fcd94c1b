#pragma once

// What each thread does to copy tiles. Threads share nothing, and every access is aligned
// and inside the bytes being copied.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

/// One thread's place among those that share a tile.
struct teammate {
  u32 index;
  u32 count;
};

/// Stores `word_at(offset)` at each of this thread's offsets, with `Loads` of them in flight.
template <class Word, u32 Loads, class Memory, class WordAt>
GPUFERRY_KERNEL_CODE void write_words(Memory& memory, u64 dst, u32 bytes, teammate me,
                                      WordAt word_at) {
  const u32 step = me.count * u32{sizeof(Word)};
  for (u32 first = me.index * u32{sizeof(Word)}; first < bytes; first += Loads * step) {
    Word words[Loads]{};  // NOLINT(modernize-avoid-c-arrays): kernels have no library.
    for (u32 nth = 0; nth < Loads; ++nth) {
      if (const u32 at = first + nth * step; at < bytes) {
        words[nth] = word_at(at);
      }
    }
    for (u32 nth = 0; nth < Loads; ++nth) {
      if (const u32 at = first + nth * step; at < bytes) {
        memory.store(dst + at, words[nth]);
      }
    }
  }
}

template <class Word, u32 Loads = tile_loads, class Memory>
GPUFERRY_KERNEL_CODE void copy_words(Memory& memory, u64 dst, u64 src, u32 bytes, teammate me) {
  write_words<Word, Loads>(memory, dst, bytes, me,
                           [&](u32 at) { return memory.template load<Word>(src + at); });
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
  write_words<u32, tile_loads / 2>(memory, dst + head, body, me, word_at);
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
    copy_words<u8, 2>(memory, dst, src, bytes, me);
  } else {
    copy_shifted(memory, dst, src, bytes, me);
  }
}

/// Each group takes every so many tiles, and skips those with no destination. It asks for the next
/// before it copies one, since a table may lie across the link.
///
/// Stores to a link that are not `paced` back up into the GPU's crossbar, and slow every SM down.
template <class Memory, class TileAt>
GPUFERRY_KERNEL_CODE void copy_tiles(Memory& memory, u64 count, u32 group_log2, bool paced,
                                     grid_place me, TileAt tile_at) {
  constexpr u32 smallest_paced_tile = 1024;
  u64 index = me.thread >> group_log2;
  memory.await_stream();
  tile next = index < count ? tile_at(index) : tile{};
  while (index < count) {
    const tile work = next;
    index += me.threads >> group_log2;
    if (index < count) {
      next = tile_at(index);
    }
    if (work.dst() != 0) {
      copy_tile(memory, work, me.thread, group_log2);
    }
    if (paced && work.bytes() >= smallest_paced_tile) {
      memory.fence();
    }
  }
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_table(Memory& memory, const table_arguments& job, grid_place me) {
  copy_tiles(memory, job.count, job.group_log2, job.paced != 0, me, [&](u64 index) {
    const u128 entry = memory.template load<u128>(job.tiles + index * sizeof(tile));
    return tile{entry[0], entry[1]};
  });
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_inline(Memory& memory, const inline_arguments& job, grid_place me) {
  copy_tiles(memory, job.count, job.group_log2, false, me, [&](u64 index) {
    return tile{job.tiles[index].dst_and_low_size, job.tiles[index].src_and_high_size};
  });
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_range(Memory& memory, const range_arguments& job, grid_place me) {
  copy_tiles(memory, job.count(), range_arguments::group_log2, job.paced != 0, me, [&](u64 index) {
    const u64 at = index * tile::max_bytes;
    return tile::of(job.dst + at, job.src + at,
                    job.bytes - at < tile::max_bytes ? job.bytes - at : tile::max_bytes);
  });
}

struct block_id {
  u64 value;
  bool is_padding;
};

template <class Memory>
GPUFERRY_KERNEL_CODE block_id read_id(Memory& memory, const block_side& side, u64 pair) {
  u64 value = 0;
  if (side.id_bytes == 0) {
    value = side.ids + pair;
  } else if (side.id_bytes == 8) {
    value = side.ids == 0 ? u64{side.listed[2 * pair + 1]} << 32 | side.listed[2 * pair]
                          : memory.template load_cached<u64>(side.ids + 8 * pair);
  } else {
    const u32 narrow =
        side.ids == 0 ? side.listed[pair] : memory.template load_cached<u32>(side.ids + 4 * pair);
    value = side.ids_signed != 0 ? static_cast<u64>(i64{static_cast<int>(narrow)}) : narrow;
  }
  return {value, side.ids_signed != 0 && static_cast<i64>(value) < 0};
}

template <class Memory>
GPUFERRY_KERNEL_CODE void copy_blocks(Memory& memory, const blocks_arguments& job, grid_place me) {
  copy_tiles(memory, job.count(), job.group_log2, job.paced != 0, me, [&](u64 index) {
    const u64 block = index / job.tiles_per_block;
    const u64 at = (index - block * job.tiles_per_block) * job.tile_bytes;
    const u64 pair = block / job.layers;
    const u64 layer = block - pair * job.layers;
    const block_id to = read_id(memory, job.dst, pair);
    const block_id from = read_id(memory, job.src, pair);
    if (to.is_padding || from.is_padding) {
      return tile{};
    }
    if (const bool source = from.value >= job.src.blocks; source || to.value >= job.dst.blocks) {
      const id_error found =
          id_error::of(source ? from.value : to.value, source, job.first_pair + pair);
      if (job.only_marks == 0) {
        memory.store(job.error, u128{found.id, found.detail});
      }
      return tile{};
    }
    if (job.is_read != 0) {
      if (to.value == from.value) {
        return tile{};
      }
      if (job.only_marks != 0) {
        memory.store(job.is_read + from.value, static_cast<unsigned char>(1));
        return tile{};
      }
      if (memory.template load_cached<unsigned char>(job.is_read + to.value) != 0) {
        const id_error found = id_error::of(to.value, false, job.first_pair + pair);
        memory.store(job.error, u128{found.id, found.detail | id_error::overlaps});
        return tile{};
      }
    }
    const u64 left = job.block_bytes - at;
    return tile::of(job.dst.layers[layer] + to.value * job.dst.stride + at,
                    job.src.layers[layer] + from.value * job.src.stride + at,
                    left < job.tile_bytes ? left : job.tile_bytes);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
