#pragma once

// What each block does to copy the tiles of a box. `Block` has its `index`, the `count` of blocks,
// and `each_thread(body)`, which calls `body(thread)` and then waits for the whole block.
// `each_thread_alone` does not wait. `once_for_each_thread(f)` gives a function like `f`, whose
// value a thread keeps.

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

/// Where a thread's first word lies in any tile. Spare threads repeat the last one's words.
GPUFERRY_KERNEL_CODE tile_offsets offsets_of_thread(const tile_pass& pass, u32 thread) {
  tile_offsets sum{0, 0};
  thread = thread < pass.threads ? thread : pass.threads - 1;
  GPUFERRY_NO_UNROLL
  for (u32 axis = 0; axis < pass.rank; ++axis) {
    const thread_axis& along = pass.axes[axis];
    sum.dst += thread * along.carry.dst;
    sum.src += thread * along.carry.src;
    thread = thread * along.multiplier >> thread_axis::shift;
  }
  return sum;
}

GPUFERRY_KERNEL_CODE tile_offsets operator+(tile_offsets a, tile_offsets b) {
  return {a.dst + b.dst, a.src + b.src};
}

enum class space { global, shared };

template <class Word, space To, space From>
struct aligned_words {
  /// Narrow words need more loads in flight to keep global memory busy.
  static constexpr bool deep = From == space::global && sizeof(Word) <= 4;
  static constexpr bool unrolled = To != From && sizeof(Word) <= 2;

  template <class Memory>
  [[nodiscard]] static GPUFERRY_KERNEL_CODE Word load(Memory& memory, tile_offsets at) {
    if constexpr (From == space::shared) {
      return memory.template load_shared<Word>(static_cast<u32>(at.src));
    } else {
      return memory.template load_near<Word>(at.src);
    }
  }

  template <class Memory>
  static GPUFERRY_KERNEL_CODE void store(Memory& memory, tile_offsets at, Word word) {
    if constexpr (To == space::shared) {
      memory.store_shared(static_cast<u32>(at.dst), word);
    } else {
      memory.store(at.dst, word);
    }
  }
};

/// For the middles of misaligned rows. Each word moves back to where its destination is aligned,
/// and is cut from the two aligned words of the source that hold it.
struct shifted_words {
  static constexpr bool deep = false;
  static constexpr bool unrolled = false;

  template <class Memory>
  [[nodiscard]] static GPUFERRY_KERNEL_CODE u64 load(Memory& memory, tile_offsets at) {
    const u64 from = at.src - at.dst % 8;
    const u64 low = memory.template load_near<u64>(from - from % 8);
    const u64 high = memory.template load_near<u64>(from - from % 8 + 8);
    const u32 bits = static_cast<u32>(from % 8) * 8;
    return low >> bits | high << 1 << (63 - bits);
  }

  template <class Memory>
  static GPUFERRY_KERNEL_CODE void store(Memory& memory, tile_offsets at, u64 word) {
    memory.store(at.dst - at.dst % 8, word);
  }
};

/// Takes four steps, or with `twice` eight, with all their loads in flight.
template <class Words, class Memory>
GPUFERRY_KERNEL_CODE void take_steps(Memory& memory, const tile_pass& pass, tile_offsets start,
                                     u32 first, bool twice) {
  constexpr u32 few = tile_pass::step_multiple;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): kernels have no library.
  decltype(Words::load(memory, start)) words[2 * few]{};
  const auto load = [&](u32 from) GPUFERRY_ALWAYS_INLINE {
    GPUFERRY_UNROLL
    for (u32 nth = from; nth < from + few; ++nth) {
      words[nth] = Words::load(memory, start + pass.steps[u64{first} + nth]);
    }
  };
  const auto store = [&](u32 from) GPUFERRY_ALWAYS_INLINE {
    GPUFERRY_UNROLL
    for (u32 nth = from; nth < from + few; ++nth) {
      Words::store(memory, start + pass.steps[u64{first} + nth], words[nth]);
    }
  };
  load(0);
  if (twice) {
    load(few);
  }
  store(0);
  if (twice) {
    store(few);
  }
}

/// Moves the words of the thread whose first is at `start`. In a loop between barriers, each thread
/// loads the steps for itself; unrolled, they are constants, which narrow words are worth.
template <class Words, class Memory>
GPUFERRY_KERNEL_CODE void run_pass(Memory& memory, const tile_pass& pass, tile_offsets start) {
  constexpr u32 few = tile_pass::step_multiple;
  if constexpr (Words::unrolled) {
    GPUFERRY_UNROLL
    for (u32 step = 0; step < tile_pass::max_steps; step += Words::deep ? 2 * few : few) {
      if (step != 0 && step >= pass.words) {
        return;
      }
      take_steps<Words>(memory, pass, start, step, Words::deep && step + few < pass.words);
    }
  } else {
    u32 step = 0;
    GPUFERRY_NO_UNROLL
    for (; Words::deep && step + 2 * few <= pass.words; step += 2 * few) {
      take_steps<Words>(memory, pass, start, step, true);
    }
    GPUFERRY_NO_UNROLL
    for (; step < pass.words; step += few) {
      take_steps<Words>(memory, pass, start, step, false);
    }
  }
}

template <class Block>
GPUFERRY_KERNEL_CODE auto offsets_of_threads(const tile_pass& pass, const Block& block) {
  return block.once_for_each_thread(
      [&pass](u32 thread) GPUFERRY_ALWAYS_INLINE { return offsets_of_thread(pass, thread); });
}

template <class Words, class Memory, class Block>
GPUFERRY_KERNEL_CODE void copy_direct(Memory& memory, const strided_arguments& job,
                                      const Block& block) {
  const auto own = offsets_of_threads(job.passes[0], block);
  GPUFERRY_NO_UNROLL
  for (u32 tile = block.index; tile < job.tiles; tile += block.count) {
    const tile_offsets start = start_of_tile(job, tile);
    block.each_thread_alone([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
      const tile_offsets first = start + own(thread);
      memory.await_stream();
      GPUFERRY_NO_UNROLL
      for (u32 step = 0; job.prefetches_dst != 0 && step < job.passes[0].words; ++step) {
        memory.prefetch(first.dst + job.passes[0].steps[step].dst);
      }
      run_pass<Words>(memory, job.passes[0], first);
    });
  }
}

/// Each size of word has a kernel of its own, so that narrow ones need few registers.
template <class Word, class Memory, class Block>
GPUFERRY_KERNEL_CODE void copy_strided(Memory& memory, const strided_arguments& job,
                                       const Block& block) {
  constexpr space global = space::global;
  constexpr space shared = space::shared;
  if (job.shared_bytes == 0) {
    return copy_direct<aligned_words<Word, global, global>>(memory, job, block);
  }
  const auto reading = offsets_of_threads(job.passes[0], block);
  const auto writing = offsets_of_threads(job.passes[1], block);
  GPUFERRY_NO_UNROLL
  for (u32 tile = block.index; tile < job.tiles; tile += block.count) {
    const tile_offsets start = start_of_tile(job, tile);
    block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
      const tile_offsets first = tile_offsets{0, start.src} + reading(thread);
      memory.await_stream();
      run_pass<aligned_words<Word, shared, global>>(memory, job.passes[0], first);
    });
    block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
      run_pass<aligned_words<Word, global, shared>>(memory, job.passes[1],
                                                    tile_offsets{start.dst, 0} + writing(thread));
    });
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
