#pragma once

// The kernels that the simulator can run. It does not interpret PTX: it knows them by name.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gpuferry_sim {

class kernel_memory;

/// A one-dimensional grid.
struct grid {
  unsigned blocks = 0;
  unsigned block_threads = 0;
  bool backwards = false;  ///< Blocks have no order.
  unsigned shared_bytes = 0;
};

/// A kernel with one parameter.
struct kernel_program {
  std::string_view name;
  std::size_t parameter_size;
  void (*run)(kernel_memory& memory, const std::byte* parameter, grid shape);
};

/// The program of that name, or null.
const kernel_program* find_kernel_program(std::string_view name);

}  // namespace gpuferry_sim
