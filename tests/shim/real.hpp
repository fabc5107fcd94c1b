#pragma once

// The real driver, and the means of standing in front of the real runtime.

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

#include "core/status.hpp"

namespace gpuferry_shim {

using gpuferry_sim::refusal;
using gpuferry_sim::require;

/// The real GPU behind every pretended one.
inline constexpr int real_gpu = 0;

/// Throws a refusal if a real call failed. Driver and runtime number their errors alike.
inline void must(CUresult result) { require(result == CUDA_SUCCESS, result); }
inline void must(cudaError_t result) { must(static_cast<CUresult>(result)); }

/// A function of the real driver, as CUDA `version` defined it.
void* real_function(const char* name, int version);

/// Runs `action`, and gives its refusal as a result code.
template <class Action>
CUresult result_of(Action action) noexcept try {
  action();
  return CUDA_SUCCESS;
} catch (const refusal& refused) {
  return refused.code;
}

}  // namespace gpuferry_shim

/// The real driver's function, looked up once. The version is the one in its PFN_ type's name.
#define REAL(name, version)                                                                      \
  [] {                                                                                           \
    static const auto looked_up =                                                                \
        reinterpret_cast<PFN_##name##_v##version>(gpuferry_shim::real_function(#name, version)); \
    return looked_up;                                                                            \
  }()

/// Declares `real_<name>`, and begins the function that the linker's --wrap puts in its place.
#define WRAP(name, ...)                                                 \
  extern "C" cudaError_t real_##name(__VA_ARGS__) asm("__real_" #name); \
  extern "C" cudaError_t wrap_##name(__VA_ARGS__) asm("__wrap_" #name); \
  extern "C" cudaError_t wrap_##name(__VA_ARGS__)
