#pragma once

#include <string_view>

namespace gpuferry_sim {

struct driver_lookup {
  void* function = nullptr;
  bool needs_newer_version = false;
};

/// The driver function of that base name, with the signature that it had in CUDA `version`.
driver_lookup find_driver_function(std::string_view name, unsigned version, bool per_thread_stream);

}  // namespace gpuferry_sim

/// For libcuda.so.1: the function of that base name as CUDA 12.0 defined it.
extern "C" void* gpuferry_sim_driver_function(std::string_view name);
