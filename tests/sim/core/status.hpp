#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace gpuferry_sim {

/// Thrown by the core and returned by the faces. Driver and runtime number their errors alike.
struct refusal {
  CUresult code;
};

[[noreturn]] inline void refuse(CUresult code) { throw refusal{code}; }

inline void require(bool condition, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!condition) refuse(otherwise);
}

/// The object behind an output parameter, which must not be null.
template <class T>
T& out(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

[[noreturn]] inline void abort_with(std::string_view heading, std::string_view detail) {
  std::fprintf(stderr, "gpuferry_sim: %.*s: %.*s\n", static_cast<int>(heading.size()),
               heading.data(), static_cast<int>(detail.size()), detail.data());
  std::abort();
}

[[noreturn]] inline void undefined_behaviour(std::string_view what) {
  abort_with("undefined behaviour", what);
}

}  // namespace gpuferry_sim
