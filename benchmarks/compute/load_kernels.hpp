#pragma once

// Kernels that stand for a program's own work on the GPU.

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace bench {

/// Arithmetic in eight waves of blocks that each fill the GPU: about 0.2 ms on an H100.
void launch_short_kernel(float* result, int sm_count, cudaStream_t stream);

/// Takes every thread of every SM for that long.
void launch_long_kernel(std::chrono::nanoseconds duration, int sm_count, cudaStream_t stream);

/// Writes small random numbers, which read as such in bfloat16 and in float.
void launch_random_fill(std::uint16_t* words, std::size_t count, cudaStream_t stream);

}  // namespace bench
