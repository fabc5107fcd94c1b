#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace modelled {

inline void must(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

}  // namespace modelled
