// The runtime API: memory and events shared between processes.

#include <bit>

#include "core/ipc.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

extern "C" {

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* result, void* pointer) {
  return context_call(__func__, [&] {
    require(result != nullptr);
    CUipcMemHandle handle{};
    export_memory(&handle, address_of(pointer));
    *result = std::bit_cast<cudaIpcMemHandle_t>(handle);
  });
}

cudaError_t cudaIpcOpenMemHandle(void** result, cudaIpcMemHandle_t handle, unsigned flags) {
  return context_call(__func__, [&] {
    require(result != nullptr);
    CUdeviceptr address = 0;
    open_memory(&address, std::bit_cast<CUipcMemHandle>(handle), flags);
    *result = pointer_to(address);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return context_call(__func__, [&] { close_memory(address_of(pointer)); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* result, cudaEvent_t mark) {
  return context_call(__func__, [&] {
    require(result != nullptr);
    CUipcEventHandle handle{};
    export_event(&handle, mark);
    *result = std::bit_cast<cudaIpcEventHandle_t>(handle);
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* result, cudaIpcEventHandle_t handle) {
  return context_call(__func__,
                      [&] { open_event(result, std::bit_cast<CUipcEventHandle>(handle)); });
}

}  // extern "C"
