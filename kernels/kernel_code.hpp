#pragma once

// Kernels' logic reaches memory only through `Memory`, which has the members of
// `gpu_memory`, so that the same code runs on a GPU and on a CPU.

#include <gpuferry/detail/cuda/kernel_arguments.hpp>

#if defined(__CUDA__)
#define GPUFERRY_KERNEL_CODE __attribute__((device, always_inline)) inline
#define GPUFERRY_ALWAYS_INLINE __attribute__((always_inline))
#define GPUFERRY_UNROLL _Pragma("unroll")
#define GPUFERRY_NO_UNROLL _Pragma("nounroll")
#else
#define GPUFERRY_KERNEL_CODE inline
#define GPUFERRY_ALWAYS_INLINE
#define GPUFERRY_UNROLL
#define GPUFERRY_NO_UNROLL
#endif

namespace GPUFERRY_NAMESPACE::detail::kernel {

using u8 = unsigned char;
using u16 = unsigned short;
using u128 = u64 __attribute__((vector_size(16)));

constexpr u32 warp_lanes = 32;

/// Each hexadecimal digit of `selector` names one of the eight bytes of `low` and `high`.
GPUFERRY_KERNEL_CODE u32 select_bytes(u32 low, u32 high, u32 selector) {
#if defined(__CUDA__)
  return static_cast<u32>(
      __nvvm_prmt(static_cast<int>(low), static_cast<int>(high), static_cast<int>(selector)));
#else
  const u64 both = low | u64{high} << 32;
  const auto byte = [&](u32 nth) {
    return static_cast<u32>(both >> 8 * (selector >> 4 * nth & 7) & 0xFF) << 8 * nth;
  };
  return byte(0) | byte(1) | byte(2) | byte(3);
#endif
}

/// A thread's number in the grid, and how many the grid has.
struct grid_place {
  u64 thread;
  u64 threads;
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
