#pragma once

// What each block does to copy the tiles of a box. `Block` has its `index`, the `count` of blocks,
// and `each_thread(body)`, which calls `body(thread)` and then waits for the whole block.
// `each_thread_alone` does not wait.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

GPUFERRY_KERNEL_CODE tile_offsets start_of_tile(const strided_arguments& job, u32 tile) {
  tile_offsets start{job.dst, job.src};
  GPUFERRY_NO_UNROLL
  for (u32 axis = 0; axis < job.rank; ++axis) {
    const grid_axis& along = job.axes[axis];
    const auto outer = static_cast<u32>(u64{tile} * along.multiplier >> along.shift);
    const u64 unshifted = u64{tile - outer * along.tiles} * along.tile_extent;
    const u64 first = unshifted < along.last_start ? unshifted : along.last_start;
    start.dst += first * along.dst_stride;
    start.src += first * along.src_stride;
    tile = outer;
  }
  return start;
}

/// Where a thread's first word lies in any tile.
GPUFERRY_KERNEL_CODE tile_offsets offsets_of_thread(const tile_pass& pass, u32 thread) {
  tile_offsets sum{0, 0};
  GPUFERRY_NO_UNROLL
  for (u32 axis = 0; axis < pass.rank; ++axis) {
    const thread_axis& along = pass.axes[axis];
    sum.dst += thread * along.carry.dst;
    sum.src += thread * along.carry.src;
    thread = thread * along.multiplier >> thread_axis::shift;
  }
  return sum;
}

template <class Word, class Memory>
struct global_words {
  Memory& memory;
  u64 start;

  [[nodiscard]] GPUFERRY_KERNEL_CODE Word load(u64 offset) const {
    return memory.template load_near<Word>(start + offset);
  }
  GPUFERRY_KERNEL_CODE void store(u64 offset, Word word) const {
    memory.store(start + offset, word);
  }
};

template <class Word, class Memory>
struct shared_words {
  Memory& memory;
  u64 start;

  [[nodiscard]] GPUFERRY_KERNEL_CODE Word load(u64 offset) const {
    return memory.template load_shared<Word>(static_cast<u32>(start + offset));
  }
  GPUFERRY_KERNEL_CODE void store(u64 offset, Word word) const {
    memory.store_shared(static_cast<u32>(start + offset), word);
  }
};

template <u32 Loads, class Dst, class Src>
GPUFERRY_KERNEL_CODE void take_steps(const Dst& dst, const Src& src, const tile_pass& pass,
                                     u32 first) {
  decltype(src.load(0)) words[Loads];  // NOLINT(modernize-avoid-c-arrays): kernels have no library.
  GPUFERRY_UNROLL
  for (u32 nth = 0; nth < Loads; ++nth) {
    words[nth] = src.load(pass.steps[u64{first} + nth].src);
  }
  GPUFERRY_UNROLL
  for (u32 nth = 0; nth < Loads; ++nth) {
    dst.store(pass.steps[u64{first} + nth].dst, words[nth]);
  }
}

/// Moves one thread's words. With `Deep`, twice as many loads are in flight.
template <bool Deep, class Dst, class Src>
GPUFERRY_KERNEL_CODE void run_pass(const tile_pass& pass, u32 thread, const Dst& dst,
                                   const Src& src) {
  constexpr u32 few = tile_pass::step_multiple;
  if (thread >= pass.threads) {
    return;
  }
  const tile_offsets own = offsets_of_thread(pass, thread);
  const Dst to{dst.memory, dst.start + own.dst};
  const Src from{src.memory, src.start + own.src};
  u32 step = 0;
  if constexpr (Deep) {
    GPUFERRY_NO_UNROLL
    for (; step + 2 * few <= pass.words; step += 2 * few) {
      take_steps<2 * few>(to, from, pass, step);
    }
  }
  GPUFERRY_NO_UNROLL
  for (; step < pass.words; step += few) {
    take_steps<few>(to, from, pass, step);
  }
}

/// Each size of word has a kernel of its own, so that narrow ones need few registers.
template <class Word, class Memory, class Block>
GPUFERRY_KERNEL_CODE void copy_strided(Memory& memory, const strided_arguments& job,
                                       const Block& block) {
  using global = global_words<Word, Memory>;
  using shared = shared_words<Word, Memory>;
  constexpr bool deep = sizeof(Word) <= 4;
  GPUFERRY_NO_UNROLL
  for (u32 tile = block.index; tile < job.tiles; tile += block.count) {
    const tile_offsets start = start_of_tile(job, tile);
    const global dst{memory, start.dst};
    const global src{memory, start.src};
    if (job.shared_bytes == 0) {
      block.each_thread_alone([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
        run_pass<deep>(job.passes[0], thread, dst, src);
      });
      continue;
    }
    block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
      run_pass<deep>(job.passes[0], thread, shared{memory, 0}, src);
    });
    block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
      run_pass<false>(job.passes[1], thread, dst, shared{memory, 0});
    });
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
