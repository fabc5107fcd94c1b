#pragma once

#include <array>
#include <cstddef>

namespace bench {

/// `send` and `broadcast` go from rank 1 to rank 0; the other messages go both ways.
enum class call { send, nonblocking, sendrecv, broadcast, all_gather, all_reduce };
inline constexpr std::array call_names{"send",      "nonblocking", "sendrecv",
                                       "broadcast", "all_gather",  "all_reduce"};

enum class method {
  library,   ///< On buffers, with IPC.
  baseline,  ///< cudaMemcpy to a kept pinned buffer, the MPI call, and cudaMemcpy back.
  staged,    ///< The library with IPC turned off.
  window,    ///< The library with IPC, from pool memory, which cannot be mapped where it lies.
  host,      ///< The MPI call alone, from host memory to host memory.
  // Under a CUDA-aware MPI:
  automatic,  ///< The library with the default options.
  forced,     ///< With `force_cuda_aware`.
  unaware,    ///< With `cuda_aware = false`.
};
inline constexpr std::array method_names{"library", "baseline",  "staged", "window",
                                         "host",    "automatic", "forced", "unaware"};

/// Of both operands, for the methods under a CUDA-aware MPI.
enum class memory { plain, cuda_malloc, pool };
inline constexpr std::array memory_names{"plain", "cuda_malloc", "pool"};

/// One call by both ranks.
struct job {
  call what;
  method how;
  std::size_t floats;  ///< What each rank gives.
  memory kind = memory::plain;
};

}  // namespace bench
