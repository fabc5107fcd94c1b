#pragma once

// Legacy IPC: device memory and events that other processes open by handle.

#include <cuda.h>

#include "core/status.hpp"

namespace gpuferry_sim {

inline void export_memory(CUipcMemHandle*, CUdeviceptr) { refuse(CUDA_ERROR_NOT_SUPPORTED); }
inline void open_memory(CUdeviceptr*, CUipcMemHandle, unsigned) { refuse(CUDA_ERROR_NOT_SUPPORTED); }
inline void close_memory(CUdeviceptr) { refuse(CUDA_ERROR_NOT_SUPPORTED); }
inline void export_event(CUipcEventHandle*, CUevent) { refuse(CUDA_ERROR_NOT_SUPPORTED); }
inline void open_event(CUevent*, CUipcEventHandle) { refuse(CUDA_ERROR_NOT_SUPPORTED); }

}  // namespace gpuferry_sim
