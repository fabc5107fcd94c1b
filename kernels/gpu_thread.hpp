#pragma once

// Memory and the grid as a thread on a GPU sees them.

#include "kernel_code.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

#define GPUFERRY_GLOBAL_SPACE __attribute__((address_space(1)))
#define GPUFERRY_KERNEL extern "C" __attribute__((global, launch_bounds(max_block_threads))) void

extern "C" __attribute__((shared, aligned(16))) u8 gpuferry_shared[];

struct gpu_memory {
  /// Streaming loads: data that is read once leaves the cache to the partly written lines.
  template <class Word>
  GPUFERRY_KERNEL_CODE Word load(u64 address) const {
    u64 low = 0;
    if constexpr (sizeof(Word) == 16) {
      u64 high = 0;
      asm("ld.global.cs.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(address) : "memory");
      return Word{low, high};
    } else {
      asm("ld.global.cs.u%2 %0, [%1];"
          : "=l"(low)
          : "l"(address), "n"(8 * sizeof(Word))
          : "memory");
      return static_cast<Word>(low);
    }
  }

  template <class Word>
  GPUFERRY_KERNEL_CODE void store(u64 address, Word word) const {
    *reinterpret_cast<GPUFERRY_GLOBAL_SPACE Word*>(address) = word;
  }

  /// For a word whose neighbours other warps are about to read.
  template <class Word>
  GPUFERRY_KERNEL_CODE Word load_near(u64 address) const {
    return load_cached<Word>(address);
  }

  /// For what many threads read.
  template <class Word>
  GPUFERRY_KERNEL_CODE Word load_cached(u64 address) const {
    return *reinterpret_cast<const GPUFERRY_GLOBAL_SPACE Word*>(address);
  }

  template <class Word>
  GPUFERRY_KERNEL_CODE Word load_shared(u32 offset) const {
    return *reinterpret_cast<const Word*>(gpuferry_shared + offset);
  }

  template <class Word>
  GPUFERRY_KERNEL_CODE void store_shared(u32 offset, Word word) const {
    *reinterpret_cast<Word*>(gpuferry_shared + offset) = word;
  }

  GPUFERRY_KERNEL_CODE void prefetch(u64 address) const {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }

  /// Stands before a kernel's first access. `kernel_loader` makes it the wait of a dependent
  /// launch.
  GPUFERRY_KERNEL_CODE void await_stream() const {
    asm volatile("/*griddepcontrol.wait;*/" ::: "memory");
  }

  GPUFERRY_KERNEL_CODE void fence() const { __nvvm_membar_gl(); }
};

GPUFERRY_KERNEL_CODE grid_place this_thread() {
  const u64 block = static_cast<u32>(__nvvm_read_ptx_sreg_ntid_x());
  return {block * static_cast<u32>(__nvvm_read_ptx_sreg_ctaid_x()) +
              static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()),
          block * static_cast<u32>(__nvvm_read_ptx_sreg_nctaid_x())};
}

struct gpu_block {
  u32 index = static_cast<u32>(__nvvm_read_ptx_sreg_ctaid_x());
  u32 count = static_cast<u32>(__nvvm_read_ptx_sreg_nctaid_x());

  template <class Function>
  GPUFERRY_KERNEL_CODE auto once_for_each_thread(Function function) const {
    return [own = function(static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()))](u32 /*thread*/)
               GPUFERRY_ALWAYS_INLINE { return own; };
  }

  template <class Body>
  GPUFERRY_KERNEL_CODE void each_thread_alone(Body body) const {
    body(static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()));
  }

  template <class Body>
  GPUFERRY_KERNEL_CODE void each_thread(Body body) const {
    body(static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()));
    __syncthreads();
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
