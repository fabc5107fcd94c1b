// The few functions of the CUDA runtime that the library calls, made from the driver's. A real
// runtime refuses every driver that is older than its own major version; these work from 12.0.

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace {

constexpr int oldest_driver = 12000;

/// The driver and the runtime number their errors alike.
cudaError_t from_driver(CUresult result) { return static_cast<cudaError_t>(result); }

/// Null if there is no driver, or it is older than 12.0, which was the first to have this function.
PFN_cuGetProcAddress_v12000 driver_lookup() {
  static const auto lookup = [] {
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    return reinterpret_cast<PFN_cuGetProcAddress_v12000>(
        driver != nullptr ? dlsym(driver, "cuGetProcAddress_v2") : nullptr);
  }();
  return lookup;
}

/// The runtime's flags and results of a lookup have the values of the driver's.
cudaError_t look_up(const char* name, void** function, int version, unsigned long long flags,
                    cudaDriverEntryPointQueryResult* status) {
  if (driver_lookup() == nullptr) {
    return cudaErrorInsufficientDriver;
  }
  CUdriverProcAddressQueryResult found{};
  const CUresult result = driver_lookup()(name, function, version, flags, &found);
  if (status != nullptr) {
    *status = static_cast<cudaDriverEntryPointQueryResult>(found);
  }
  return from_driver(result);
}

/// A driver function, or the reason why it cannot be had, which every call then returns.
template <class Function>
class driver_function {
 public:
  explicit driver_function(const char* name)
      : lookup_error_{look_up(name, &address_, oldest_driver, cudaEnableLegacyStream, nullptr)} {}

  template <class... Arguments>
  cudaError_t operator()(Arguments... arguments) const {
    return lookup_error_ != cudaSuccess
               ? lookup_error_
               : from_driver(reinterpret_cast<Function>(address_)(arguments...));
  }

 private:
  void* address_ = nullptr;
  cudaError_t lookup_error_;
};

}  // namespace

extern "C" {

#if CUDART_VERSION >= 13000
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return look_up(name, function, static_cast<int>(version), flags, status);
}
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return look_up(name, function, oldest_driver, flags, status);
}
#endif

/// The library's first call, so this is where the driver starts.
cudaError_t cudaGetDeviceCount(int* count) {
  static const driver_function<PFN_cuInit_v2000> start{"cuInit"};
  static const driver_function<PFN_cuDeviceGetCount_v2000> get_count{"cuDeviceGetCount"};
  const cudaError_t started = start(0U);
  return started != cudaSuccess ? started : get_count(count);
}

/// The GPU of the thread's context, and GPU 0 for a thread that has none.
cudaError_t cudaGetDevice(int* device) {
  static const driver_function<PFN_cuCtxGetDevice_v2000> get_device{"cuCtxGetDevice"};
  const cudaError_t result = get_device(device);
  if (result == cudaErrorDeviceUninitialized || result == cudaErrorContextIsDestroyed) {
    *device = 0;
    return cudaSuccess;
  }
  return result;
}

/// A runtime knows the `__device__` variables of its own module, and this module has none.
cudaError_t cudaGetSymbolAddress(void**, const void*) { return cudaErrorInvalidSymbol; }

// The library takes each error from the call that returns it, so none is kept.
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t code) {
  static const driver_function<PFN_cuGetErrorString_v6000> describe{"cuGetErrorString"};
  if (code == cudaErrorInsufficientDriver) {
    return "gpuferry needs a driver for CUDA 12.0 or later";
  }
  if (code == cudaErrorStubLibrary) {
    return "CUDA driver is a stub library";
  }
  const char* text = nullptr;
  return describe(static_cast<CUresult>(code), &text) == cudaSuccess ? text : "unknown error";
}

}  // extern "C"
