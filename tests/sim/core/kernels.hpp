#pragma once

// Modules, and launching and running their kernels.

#include "core/command.hpp"

namespace gpuferry_sim {

/// Takes PTX text. Loading waits for the device's queued work, and so does the first request for
/// each function, which is when a lazy driver loads it.
void load_module(CUmodule* result, const void* image);
void get_module_function(CUfunction* result, CUmodule handle, const char* name);
void unload_module(CUmodule handle);

void launch_kernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   CUstream stream_handle, void** parameters, void** extra);
void launch_configured(const CUlaunchConfig* config, CUfunction handle, void** parameters,
                       void** extra);
void set_function_attribute(CUfunction handle, CUfunction_attribute attribute, int value);

/// Runs every thread, under the lock, and returns the modelled end. A bad access faults the GPU.
double run_kernel(const kernel_command& launch, double start);

}  // namespace gpuferry_sim
