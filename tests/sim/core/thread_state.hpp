#pragma once

#include <cuda.h>

#include <cstdint>

namespace gpuferry_sim {

struct context;

/// Trivially destructible, so that it can be used from static destructors.
struct thread_state {
  context* current = nullptr;
  int runtime_device = 0;  ///< The runtime's device while no context is current.
  int last_error = 0;
  CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::uint64_t number = 0;  ///< Unique, and given out at the thread's first call.
  bool inside_simulator = false;
  bool runs_callbacks = false;
};

inline constinit thread_local thread_state this_thread;

}  // namespace gpuferry_sim
