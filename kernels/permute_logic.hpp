#pragma once

// What each block does to permute narrow elements. `Block` has its `index`, the `count` of blocks,
// and `each_thread(body)`, which calls `body(thread)` and then waits for the whole block.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

template <class Element>
inline constexpr u32 elements_in = u32{sizeof(u32)} / u32{sizeof(Element)};

/// The part of a tile that lies inside the box, on one side.
struct tile_runs {
  u64 start;
  u32 runs;
  u32 words;  ///< In each run.
};

/// One thread's words of a tile, on one side. They are evenly spaced, along a run or across the
/// runs.
struct thread_words {
  u32 count;
  u64 global;
  u64 global_step;
  u32 shared;
  u32 shared_step;
};

template <class Element>
GPUFERRY_KERNEL_CODE thread_words words_of_thread(const tile_side& side, const tile_runs& part,
                                                  u32 thread) {
  const u32 run = thread >> side.threads_in_run_log2;
  const u32 word = thread - (run << side.threads_in_run_log2);
  const u32 shared_word_stride = elements_in<Element> * side.shared_element_stride;
  const u32 left = side.along_runs != 0 ? part.words - word : part.runs - run;
  return {run < part.runs && word < part.words ? ((left - 1) >> side.step_log2) + 1 : 0,
          part.start + run * side.run_stride + word * u64{sizeof(u32)},
          (side.along_runs != 0 ? u64{sizeof(u32)} : side.run_stride) << side.step_log2,
          run * side.shared_run_stride + word * shared_word_stride,
          (side.along_runs != 0 ? shared_word_stride : side.shared_run_stride) << side.step_log2};
}

template <class Element, class Memory>
GPUFERRY_KERNEL_CODE void read_tile(Memory& memory, const tile_side& side, const tile_runs& part,
                                    u32 thread) {
  const thread_words own = words_of_thread<Element>(side, part, thread);
  u32 words[permute_loads]{};  // NOLINT(modernize-avoid-c-arrays): kernels have no library.
  GPUFERRY_UNROLL
  for (u32 nth = 0; nth < permute_loads; ++nth) {
    if (nth < own.count) {
      words[nth] = memory.template load<u32>(own.global + nth * own.global_step);
    }
  }
  GPUFERRY_UNROLL
  for (u32 nth = 0; nth < permute_loads; ++nth) {
    const u32 at = own.shared + nth * own.shared_step;
    if (nth >= own.count) {
      continue;
    }
    for (u32 element = 0; element < elements_in<Element>; ++element) {
      memory.store_shared(at + element * side.shared_element_stride,
                          static_cast<Element>(words[nth] >> (8 * sizeof(Element) * element)));
    }
  }
}

template <class Element, class Memory>
GPUFERRY_KERNEL_CODE void write_tile(Memory& memory, const tile_side& side, const tile_runs& part,
                                     u32 thread) {
  const thread_words own = words_of_thread<Element>(side, part, thread);
  GPUFERRY_UNROLL
  for (u32 nth = 0; nth < permute_loads; ++nth) {
    const u32 at = own.shared + nth * own.shared_step;
    if (nth >= own.count) {
      continue;
    }
    u32 word = memory.template load_shared<Element>(at);
    for (u32 element = 1; element < elements_in<Element>; ++element) {
      word |= u32{memory.template load_shared<Element>(at + element * side.shared_element_stride)}
              << (8 * sizeof(Element) * element);
    }
    memory.store(own.global + nth * own.global_step, word);
  }
}

template <class Element, class Memory, class Block>
GPUFERRY_KERNEL_CODE void permute_tile(Memory& memory, const permute_arguments& job,
                                       const Block& block, tile_runs from, tile_runs to) {
  from.words /= elements_in<Element>;
  to.words /= elements_in<Element>;
  block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
    read_tile<Element>(memory, job.sides[0], from, thread);
  });
  block.each_thread([&](u32 thread) GPUFERRY_ALWAYS_INLINE {
    write_tile<Element>(memory, job.sides[1], to, thread);
  });
}

/// Finds a tile on both sides, with the lengths of its runs in elements.
GPUFERRY_KERNEL_CODE void locate_tile(const permute_arguments& job, u32 tile, tile_runs& from,
                                      tile_runs& to) {
  from.start = job.sides[0].start;
  to.start = job.sides[1].start;
  const auto take_step = [&](u32 axis) GPUFERRY_ALWAYS_INLINE {
    const dimension& along = job.dimensions[axis];
    const u32 outer = axis + 1 < job.rank ? tile / static_cast<u32>(along.extent) : 0;
    const u32 step = tile - outer * static_cast<u32>(along.extent);
    from.start += step * along.src_stride;
    to.start += step * along.dst_stride;
    tile = outer;
    return step;
  };
  const auto inside = [](const tile_side& side, u64 step) {
    const u64 left = side.extent - step * side.tile_extent;
    return left < side.tile_extent ? static_cast<u32>(left) : side.tile_extent;
  };
  from.words = to.runs = inside(job.sides[0], take_step(0));
  to.words = from.runs = inside(job.sides[1], take_step(1));
  GPUFERRY_NO_UNROLL
  for (u32 axis = 2; axis < job.rank; ++axis) {
    take_step(axis);
  }
  if (job.sides[0].one_run != 0) {
    from = {from.start, 1, from.runs * from.words};
  }
  if (job.sides[1].one_run != 0) {
    to = {to.start, 1, to.runs * to.words};
  }
}

template <class Memory, class Block>
GPUFERRY_KERNEL_CODE void permute(Memory& memory, const permute_arguments& job,
                                  const Block& block) {
  for (u32 tile = block.index; tile < static_cast<u32>(job.tiles); tile += block.count) {
    tile_runs from{};
    tile_runs to{};
    locate_tile(job, tile, from, to);
    memory.await_stream();
    job.element_bytes == 1 ? permute_tile<u8>(memory, job, block, from, to)
                           : permute_tile<u16>(memory, job, block, from, to);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
