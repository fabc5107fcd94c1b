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
