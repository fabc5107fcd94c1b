#pragma once

// The CUDA runtime, checked. Baselines and verification use only this, never the library.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
  }
}

inline void plain_copy(void* dst, const void* src, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, stream));
}

/// Memory from cudaHostAlloc or cudaMalloc.
using plain_memory = std::unique_ptr<std::byte, cudaError_t (*)(void*)>;

inline plain_memory plain_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
  return {static_cast<std::byte*>(memory), cudaFreeHost};
}

inline plain_memory plain_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {static_cast<std::byte*>(memory), cudaFree};
}

using plain_stream_owner = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

inline plain_stream_owner make_plain_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

}  // namespace bench
