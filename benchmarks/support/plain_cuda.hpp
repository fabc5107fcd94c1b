#pragma once

// The CUDA runtime, checked. Baselines and verification use only this, never the library.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
  }
}

inline void plain_copy(void* dst, const void* src, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, stream));
}

/// The arrays that cudaMemcpyBatchAsync takes.
class plain_batch {
 public:
  void add(void* dst, const void* src, std::size_t bytes) {
    dsts_.push_back(dst);
    srcs_.push_back(src);
    sizes_.push_back(bytes);
  }

  void copy([[maybe_unused]] cudaStream_t stream) {
#if CUDART_VERSION >= 12080
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    std::size_t first = 0;
#if CUDART_VERSION >= 13000
    check(cudaMemcpyBatchAsync(dsts_.data(), srcs_.data(), sizes_.data(), sizes_.size(),
                               &attributes, &first, 1, stream));
#else
    std::size_t failed = 0;
    check(cudaMemcpyBatchAsync(dsts_.data(), const_cast<void**>(srcs_.data()), sizes_.data(),
                               sizes_.size(), &attributes, &first, 1, &failed, stream));
#endif
#else
    check(cudaErrorNotSupported);
#endif
  }

 private:
  std::vector<void*> dsts_;
  std::vector<const void*> srcs_;
  std::vector<std::size_t> sizes_;
};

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
