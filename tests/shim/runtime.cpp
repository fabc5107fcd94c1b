// The runtime functions that take or give an ordinal. The others work on whichever context is
// current, and need no help. CMakeLists.txt finds the functions to wrap by reading this file.

#include "driver.hpp"
#include "gpus.hpp"

namespace gpuferry_shim {
namespace {

/// The runtime's current device on a thread that has no context.
thread_local int chosen_gpu = 0;

/// The shim's own refusals do not reach the thread's last error.
template <class Action>
cudaError_t error_of(Action action) {
  return static_cast<cudaError_t>(result_of(action));
}

int runtime_gpu() {
  CUcontext context = current_context();
  return context != nullptr ? gpu_of(context) : chosen_gpu;
}

cudaError_t substitute(cudaError_t lookup, const char* name, void** function) {
  void* stand_in = stand_in_for(name);
  if (lookup == cudaSuccess && stand_in != nullptr) *function = stand_in;
  return lookup;
}

}  // namespace

#if CUDART_VERSION >= 12050
WRAP(cudaGetDriverEntryPointByVersion, const char* name, void** function, unsigned version,
     unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  return substitute(real_cudaGetDriverEntryPointByVersion(name, function, version, flags, status),
                    name, function);
}

WRAP(cudaGetDriverEntryPointByVersion_ptsz, const char* name, void** function, unsigned version,
     unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  return substitute(
      real_cudaGetDriverEntryPointByVersion_ptsz(name, function, version, flags, status), name,
      function);
}
#else
WRAP(cudaGetDriverEntryPoint, const char* name, void** function, unsigned long long flags,
     cudaDriverEntryPointQueryResult* status) {
  return substitute(real_cudaGetDriverEntryPoint(name, function, flags, status), name, function);
}

WRAP(cudaGetDriverEntryPoint_ptsz, const char* name, void** function, unsigned long long flags,
     cudaDriverEntryPointQueryResult* status) {
  return substitute(real_cudaGetDriverEntryPoint_ptsz(name, function, flags, status), name,
                    function);
}
#endif

void* real_function(const char* name, int version) {
  void* lookup = nullptr;
#if CUDART_VERSION >= 12050
  must(real_cudaGetDriverEntryPointByVersion("cuGetProcAddress", &lookup, 12000, 0, nullptr));
#else
  must(real_cudaGetDriverEntryPoint("cuGetProcAddress", &lookup, 0, nullptr));
#endif
  void* function = nullptr;
  must(reinterpret_cast<PFN_cuGetProcAddress_v12000>(lookup)(
      name, &function, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr));
  require(function != nullptr, CUDA_ERROR_NOT_SUPPORTED);
  return function;
}

WRAP(cudaGetDeviceCount, int* count) {
  const cudaError_t result = real_cudaGetDeviceCount(count);
  if (result == cudaSuccess && *count > 0) *count = hardware().devices;
  return result;
}

WRAP(cudaGetDevice, int* gpu) {
  return error_of([&] { *gpu = runtime_gpu(); });
}

WRAP(cudaSetDevice, int gpu) {
  if (gpu < 0 || gpu >= hardware().devices) return real_cudaSetDevice(-1);
  chosen_gpu = gpu;
  if (gpu == 0) return real_cudaSetDevice(real_gpu);
  return error_of([&] { must(REAL(cuCtxSetCurrent, 4000)(primary_context(gpu))); });
}

WRAP(cudaDeviceReset, void) {
  return error_of([] {
    const int gpu = runtime_gpu();
    reset(gpu);
    if (gpu == 0) must(real_cudaDeviceReset());
  });
}

WRAP(cudaDeviceCanAccessPeer, int* capable, int from, int to) {
  return error_of([&] {
    require_gpu(from);
    require_gpu(to);
    *capable = hardware().capable(from, to) ? 1 : 0;
  });
}

WRAP(cudaDeviceEnablePeerAccess, int peer, unsigned flags) {
  return error_of([&] {
    require(flags == 0);
    primary_context(peer);
    enable_peer(runtime_gpu(), peer);
  });
}

WRAP(cudaDeviceDisablePeerAccess, int peer) {
  return error_of([&] {
    require_gpu(peer);
    disable_peer(runtime_gpu(), peer);
  });
}

WRAP(cudaMemcpyPeerAsync, void* dst, int dst_gpu, const void* src, int src_gpu, size_t bytes,
     cudaStream_t stream) {
  return error_of([&] {
    must(REAL(cuMemcpyPeerAsync, 4000)(reinterpret_cast<CUdeviceptr>(dst), primary_context(dst_gpu),
                                       reinterpret_cast<CUdeviceptr>(src), primary_context(src_gpu),
                                       bytes, stream));
  });
}

WRAP(cudaPointerGetAttributes, cudaPointerAttributes* attributes, const void* pointer) {
  return error_of([&] {
    must(real_cudaPointerGetAttributes(attributes, pointer));
    if (attributes->type == cudaMemoryTypeUnregistered) return;
    const auto address = reinterpret_cast<CUdeviceptr>(pointer);
    attributes->device = owner_of(address);
    if (attributes->type != cudaMemoryTypeDevice) return;
    attributes->devicePointer =
        is_open_to_current_gpu(address) ? const_cast<void*>(pointer) : nullptr;
  });
}

WRAP(cudaMemPoolGetAccess, cudaMemAccessFlags* flags, cudaMemPool_t pool,
     cudaMemLocation* location) {
  return error_of([&] {
    *flags = has_pool_access(pool, location->id) ? cudaMemAccessFlagsProtReadWrite
                                                 : cudaMemAccessFlagsProtNone;
  });
}

}  // namespace gpuferry_shim
