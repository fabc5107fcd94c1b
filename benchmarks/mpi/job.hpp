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
};
inline constexpr std::array method_names{"library", "baseline", "staged", "window", "host"};

/// One call by both ranks.
struct job {
  call what;
  method how;
  std::size_t floats;  ///< What each rank gives.
};

}  // namespace bench
