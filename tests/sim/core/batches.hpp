#pragma once

// Batches of copies, which CUDA has from 12.8 on.

#include <cuda.h>

#include <cstddef>

#if CUDA_VERSION >= 12080
namespace gpuferry_sim {

/// `failed` may be null. It receives the index of a refused member, or else SIZE_MAX.
void copy_batch(const CUdeviceptr* dsts, const CUdeviceptr* srcs, const std::size_t* sizes,
                std::size_t count, const CUmemcpyAttributes* attributes,
                const std::size_t* attribute_starts, std::size_t attribute_count,
                std::size_t* failed, CUstream handle);

}  // namespace gpuferry_sim
#endif
