#pragma once

// Owners for what CUDA shares between processes.

#include "sim/conformance/plain_cuda.hpp"
#include "support/partner.hpp"

namespace conformance {

using gpuferry_test::channel;
using gpuferry_test::together;

/// Smaller blocks may share their backing with others.
inline constexpr std::size_t ipc_block = 2 * mebibyte;

inline cudaIpcMemHandle_t memory_handle(void* memory) {
  cudaIpcMemHandle_t handle{};
  must(cudaIpcGetMemHandle(&handle, memory));
  return handle;
}

inline cudaError_t open_handle(unsigned char** result, const cudaIpcMemHandle_t& handle) {
  return cudaIpcOpenMemHandle(reinterpret_cast<void**>(result), handle,
                              cudaIpcMemLazyEnablePeerAccess);
}

/// It is opened and closed on the current device.
struct mapping : owner<unsigned char*, cudaIpcCloseMemHandle> {
  explicit mapping(const cudaIpcMemHandle_t& handle) { must(open_handle(out(), handle)); }
  explicit mapping(channel from) : mapping{from.receive<cudaIpcMemHandle_t>()} {}
};

struct exported_event : event {
  explicit exported_event(channel to) : event{0, cudaEventInterprocess | cudaEventDisableTiming} {
    cudaIpcEventHandle_t handle{};
    must(cudaIpcGetEventHandle(&handle, get()));
    to.send(handle);
  }
};

struct imported_event : owner<cudaEvent_t, cudaEventDestroy> {
  explicit imported_event(channel from) {
    must(cudaIpcOpenEventHandle(out(), from.receive<cudaIpcEventHandle_t>()));
  }
};

inline void set_bytes(void* memory, std::size_t size, unsigned char value) {
  must(cudaMemset(memory, value, size));
  must(cudaDeviceSynchronize());
}

}  // namespace conformance
