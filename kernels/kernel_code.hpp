#pragma once

// Kernels' logic reaches memory only through `Memory`, which has `load<Word>(address)` and
// `store(address, word)`, so that the same code runs on a GPU and on a CPU.

#include <gpuferry/detail/cuda/kernel_arguments.hpp>

#if defined(__CUDA__)
#define GPUFERRY_KERNEL_CODE __attribute__((device, always_inline)) inline
#else
#define GPUFERRY_KERNEL_CODE inline
#endif

namespace GPUFERRY_NAMESPACE::detail::kernel {

using u8 = unsigned char;
using u16 = unsigned short;
using u128 = u64 __attribute__((vector_size(16)));

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
