#pragma once

// What a test can ask of the CUDA-aware layer in front of MPI. It needs nothing at link time.

#include <dlfcn.h>

#include <cstdint>
#include <optional>

namespace gpuferry_aware_mpi {

/// How many device pointers this process has given to MPI, or nullopt without the layer.
[[nodiscard]] inline std::optional<std::uint64_t> device_pointers() {
  void* const entry = ::dlsym(RTLD_DEFAULT, "gpuferry_aware_mpi_device_pointers");
  if (entry == nullptr) return std::nullopt;
  return reinterpret_cast<std::uint64_t (*)()>(entry)();
}

}  // namespace gpuferry_aware_mpi
