#pragma once

// Plain CUDA for the tests, so that the library is never the judge of its own work.

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace gpuferry_test {

inline void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw std::runtime_error{std::string{"the test's own CUDA call failed: "} +
                           cudaGetErrorName(status)};
}

inline void must(CUresult status) { must(static_cast<cudaError_t>(status)); }

/// A driver function, in the ABI of that version of CUDA.
template <class Function>
Function* driver_function(const char* name, [[maybe_unused]] unsigned version = 12000) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  must(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream, nullptr));
#else
  must(cudaGetDriverEntryPoint(name, &address, cudaEnableLegacyStream, nullptr));
#endif
  if (address == nullptr) throw std::runtime_error{std::string{"the driver lacks "} + name};
  return reinterpret_cast<Function*>(address);
}

#define DRIVER(function) ::gpuferry_test::driver_function<decltype(function)>(#function)
#define NEWER_DRIVER(function, version) \
  ::gpuferry_test::driver_function<decltype(function)>(#function, version)

inline CUcontext current_context() {
  CUcontext context = nullptr;
  must(DRIVER(cuCtxGetCurrent)(&context));
  return context;
}

inline bool has_context(int device) {
  unsigned flags = 0;
  int active = 0;
  must(DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &active));
  return active != 0;
}

/// Makes a device current, then restores the thread's context, a null one included.
class scoped_device {
 public:
  explicit scoped_device(int device) { must(cudaSetDevice(device)); }
  scoped_device(const scoped_device&) = delete;
  scoped_device& operator=(const scoped_device&) = delete;
  ~scoped_device() { set_context_(previous_); }

 private:
  decltype(cuCtxSetCurrent)* set_context_ = DRIVER(cuCtxSetCurrent);
  CUcontext previous_ = current_context();
};

using plain_stream = std::shared_ptr<CUstream_st>;

inline plain_stream make_plain_stream(int device) {
  const scoped_device current{device};
  cudaStream_t handle = nullptr;
  must(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking));
  return {handle, cudaStreamDestroy};
}

inline int gpu_count() {
  int count = 0;
  must(cudaGetDeviceCount(&count));
  return count;
}

inline bool peer_capable(int from, int to) {
  int capable = 0;
  must(cudaDeviceCanAccessPeer(&capable, from, to));
  return capable != 0;
}

inline cudaMemoryType memory_type(const void* address) {
  cudaPointerAttributes attributes{};
  must(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

}  // namespace gpuferry_test
