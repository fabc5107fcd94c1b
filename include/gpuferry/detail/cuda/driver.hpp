#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <atomic>
#include <cstddef>
#include <string>

#include <gpuferry/detail/base/bytes.hpp>
#include <gpuferry/detail/host/process_phase.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Driver functions are asked for as this version defined them, whatever the toolkit.
inline constexpr int driver_abi = 12000;

[[gnu::cold, gnu::noinline]] inline const char* remedy_for(cudaError_t code) noexcept {
  switch (code) {
    case cudaErrorNoDevice:
      return "; no GPU is visible to this process: check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "; no NVIDIA driver is installed, or it is too old for this build";
    case cudaErrorInitializationError:
      return "; CUDA cannot be used in a child made by fork() after its parent used CUDA";
    case cudaErrorNotPermitted:
      return "; a host callback may destroy gpuferry's objects, but not queue work or allocate";
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
      return "; earlier work faulted on the GPU, and the process must restart to use it again";
    default:
      return "";
  }
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_cuda(cudaError_t code, const char* call) {
  const std::string message =
      format("%s failed with CUDA error %d (%s)%s", call, static_cast<int>(code),
             cudaGetErrorString(code), remedy_for(code));
  if (code == cudaErrorMemoryAllocation) {
    throw out_of_memory{message};
  }
  throw cuda_error{code, message};
}

/// The driver and the runtime number their errors alike.
inline void check(CUresult result, const char* call) {
  if (result != CUDA_SUCCESS) [[unlikely]] {
    throw_cuda(static_cast<cudaError_t>(result), call);
  }
}

/// Runs a runtime call; a failure is thrown and does not stay in a last-error slot that was clean.
template <class Call>
void call_runtime(const char* name, Call call) {
  const bool was_clean = cudaPeekAtLastError() == cudaSuccess;
  const cudaError_t code = call();
  if (code != cudaSuccess) {
    if (was_clean) {
      static_cast<void>(cudaGetLastError());
    }
    throw_cuda(code, name);
  }
}

[[gnu::cold, gnu::noinline]] inline void* find_driver_function(const char* name,
                                                               int abi = driver_abi) {
  void* function = nullptr;
#if CUDART_VERSION >= 13000
  call_runtime(name, [&] {
    return cudaGetDriverEntryPointByVersion(name, &function, static_cast<unsigned>(abi),
                                            cudaEnableLegacyStream, nullptr);
  });
#else
  // The program may be run with any shared runtime of CUDA 12, and those before 12.5 cannot ask for
  // an older ABI. The driver's own lookup can.
  void* lookup = nullptr;
  call_runtime("cuGetProcAddress", [&] {
    return cudaGetDriverEntryPoint("cuGetProcAddress", &lookup, cudaEnableLegacyStream, nullptr);
  });
  if (lookup != nullptr) {
    check(reinterpret_cast<PFN_cuGetProcAddress_v12000>(lookup)(
              name, &function, abi, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr),
          name);
  }
#endif
  if (function == nullptr) {
    throw_cuda(cudaErrorCallRequiresNewerDriver, name);
  }
  return function;
}

template <class Function>
class entry_point;

/// One driver function. Calling it throws on failure; `attempt` returns the result instead.
template <class... Arguments>
class entry_point<CUresult (*)(Arguments...)> {
 public:
  explicit entry_point(const char* name, int abi = driver_abi)
      : name_{name}, function_{reinterpret_cast<function_type>(find_driver_function(name, abi))} {}

  void operator()(Arguments... arguments) const { check(function_(arguments...), name_); }

  // NOLINTNEXTLINE(modernize-use-nodiscard): cleanup has no use for the result.
  CUresult attempt(Arguments... arguments) const noexcept { return function_(arguments...); }

  [[nodiscard]] bool succeeds(Arguments... arguments) const noexcept {
    return function_(arguments...) == CUDA_SUCCESS;
  }

 private:
  using function_type = CUresult (*)(Arguments...);

  const char* name_;
  function_type function_;
};

[[gnu::cold, gnu::noinline]] inline int count_devices() {
  int count = 0;
  call_runtime("cudaGetDeviceCount", [&] { return cudaGetDeviceCount(&count); });
  if (count == 0) {
    throw_cuda(cudaErrorNoDevice, "cudaGetDeviceCount");
  }
  return count;
}

/// Null if the driver is older than the function.
[[gnu::cold, gnu::noinline]] inline void* find_newer_function(const char* name, int first_version) {
  int version = 0;
  entry_point<PFN_cuDriverGetVersion_v2020>{"cuDriverGetVersion"}(&version);
  return version >= first_version ? find_driver_function(name, first_version) : nullptr;
}

/// Every CUDA call that the library makes. Unlike the runtime's, these never touch the thread's
/// last-error slot, never create a context unasked, and mean the same in every translation unit.
struct driver_api {
  int device_count = count_devices();

  entry_point<PFN_cuDeviceGetName_v2000> device_name{"cuDeviceGetName"};
  entry_point<PFN_cuDeviceGetUuid_v9020> device_uuid{"cuDeviceGetUuid", 9020};  // Not MIG's own.
  entry_point<PFN_cuDeviceGetAttribute_v2000> device_attribute{"cuDeviceGetAttribute"};
  entry_point<PFN_cuDeviceGetPCIBusId_v4010> device_bus_id{"cuDeviceGetPCIBusId"};
  entry_point<PFN_cuDeviceCanAccessPeer_v4000> can_access_peer{"cuDeviceCanAccessPeer"};
  entry_point<PFN_cuDeviceGetP2PAttribute_v8000> peer_attribute{"cuDeviceGetP2PAttribute"};

  entry_point<PFN_cuDevicePrimaryCtxRetain_v7000> retain_primary{"cuDevicePrimaryCtxRetain"};
  entry_point<PFN_cuDevicePrimaryCtxGetState_v7000> primary_state{"cuDevicePrimaryCtxGetState"};
  entry_point<PFN_cuCtxGetCurrent_v4000> get_context{"cuCtxGetCurrent"};
  entry_point<PFN_cuCtxSetCurrent_v4000> set_context{"cuCtxSetCurrent"};
  entry_point<PFN_cuCtxGetDevice_v2000> context_device{"cuCtxGetDevice"};
  entry_point<PFN_cuCtxGetId_v12000> context_id{"cuCtxGetId"};
  entry_point<PFN_cuCtxEnablePeerAccess_v4000> enable_peer{"cuCtxEnablePeerAccess"};
  entry_point<PFN_cuCtxDisablePeerAccess_v4000> disable_peer{"cuCtxDisablePeerAccess"};

  entry_point<PFN_cuCtxGetStreamPriorityRange_v5050> priority_range{"cuCtxGetStreamPriorityRange"};
  entry_point<PFN_cuStreamCreate_v2000> create_stream{"cuStreamCreate"};
  entry_point<PFN_cuStreamCreateWithPriority_v5050> create_stream_with_priority{
      "cuStreamCreateWithPriority"};
  entry_point<PFN_cuStreamGetPriority_v5050> priority_of_stream{"cuStreamGetPriority"};
  entry_point<PFN_cuStreamGetFlags_v5050> stream_flags{"cuStreamGetFlags"};
  entry_point<PFN_cuStreamDestroy_v4000> destroy_stream{"cuStreamDestroy"};
  entry_point<PFN_cuStreamSynchronize_v2000> synchronize_stream{"cuStreamSynchronize"};
  entry_point<PFN_cuStreamQuery_v2000> query_stream{"cuStreamQuery"};
  entry_point<PFN_cuStreamGetCtx_v9020> stream_context{"cuStreamGetCtx"};
  void* stream_green_context = find_newer_function("cuStreamGetGreenCtx", 12040);
  void* from_green_context = find_newer_function("cuCtxFromGreenCtx", 12040);
  entry_point<PFN_cuStreamGetId_v12000> stream_id{"cuStreamGetId"};
  entry_point<PFN_cuStreamWaitEvent_v3020> wait_event{"cuStreamWaitEvent"};
  entry_point<PFN_cuStreamBatchMemOp_v11070> memory_operations{"cuStreamBatchMemOp"};
  entry_point<PFN_cuLaunchHostFunc_v10000> launch_host_function{"cuLaunchHostFunc"};

  entry_point<PFN_cuEventCreate_v2000> create_event{"cuEventCreate"};
  entry_point<PFN_cuEventDestroy_v4000> destroy_event{"cuEventDestroy"};
  entry_point<PFN_cuEventRecord_v2000> record_event{"cuEventRecord"};
  entry_point<PFN_cuEventRecordWithFlags_v11010> record_event_with_flags{"cuEventRecordWithFlags"};
  entry_point<PFN_cuEventQuery_v2000> query_event{"cuEventQuery"};
  entry_point<PFN_cuEventSynchronize_v2000> synchronize_event{"cuEventSynchronize"};
  entry_point<PFN_cuEventElapsedTime_v2000> elapsed_time{"cuEventElapsedTime"};

  entry_point<PFN_cuStreamIsCapturing_v10000> is_capturing{"cuStreamIsCapturing"};
  entry_point<PFN_cuStreamGetCaptureInfo_v11030> capture_info{"cuStreamGetCaptureInfo"};
  entry_point<PFN_cuThreadExchangeStreamCaptureMode_v10010> exchange_capture_mode{
      "cuThreadExchangeStreamCaptureMode"};
  entry_point<PFN_cuUserObjectCreate_v11030> create_user_object{"cuUserObjectCreate"};
  entry_point<PFN_cuUserObjectRelease_v11030> release_user_object{"cuUserObjectRelease"};
  entry_point<PFN_cuGraphRetainUserObject_v11030> retain_in_graph{"cuGraphRetainUserObject"};

  entry_point<PFN_cuMemAlloc_v3020> allocate{"cuMemAlloc"};
  entry_point<PFN_cuMemFree_v3020> free{"cuMemFree"};
  entry_point<PFN_cuMemHostAlloc_v2020> allocate_host{"cuMemHostAlloc"};
  entry_point<PFN_cuMemFreeHost_v2000> free_host{"cuMemFreeHost"};
  entry_point<PFN_cuMemHostRegister_v6050> register_host{"cuMemHostRegister"};
  entry_point<PFN_cuMemHostUnregister_v4000> unregister_host{"cuMemHostUnregister"};
  entry_point<PFN_cuMemHostGetDevicePointer_v3020> host_device_pointer{"cuMemHostGetDevicePointer"};
  entry_point<PFN_cuPointerGetAttributes_v7000> pointer_attributes{"cuPointerGetAttributes"};
  entry_point<PFN_cuMemRetainAllocationHandle_v11000> retain_mapping{"cuMemRetainAllocationHandle"};
  entry_point<PFN_cuMemRelease_v10020> release_mapping{"cuMemRelease"};
  entry_point<PFN_cuMemGetAccess_v10020> mapping_access{"cuMemGetAccess"};

  entry_point<PFN_cuMemPoolCreate_v11020> create_pool{"cuMemPoolCreate"};
  entry_point<PFN_cuMemPoolDestroy_v11020> destroy_pool{"cuMemPoolDestroy"};
  entry_point<PFN_cuMemPoolSetAttribute_v11020> set_pool_attribute{"cuMemPoolSetAttribute"};
  entry_point<PFN_cuMemPoolGetAttribute_v11020> pool_attribute{"cuMemPoolGetAttribute"};
  entry_point<PFN_cuMemPoolSetAccess_v11020> set_pool_access{"cuMemPoolSetAccess"};
  entry_point<PFN_cuMemPoolGetAccess_v11020> pool_access{"cuMemPoolGetAccess"};
  entry_point<PFN_cuMemPoolTrimTo_v11020> trim_pool{"cuMemPoolTrimTo"};
  entry_point<PFN_cuMemAllocFromPoolAsync_v11020> allocate_from_pool{"cuMemAllocFromPoolAsync"};
  entry_point<PFN_cuMemFreeAsync_v11020> free_in_order{"cuMemFreeAsync"};

  entry_point<PFN_cuMemcpyAsync_v4000> copy_unified{"cuMemcpyAsync"};
  entry_point<PFN_cuMemcpyHtoDAsync_v3020> copy_up{"cuMemcpyHtoDAsync"};
  entry_point<PFN_cuMemcpyDtoHAsync_v3020> copy_down{"cuMemcpyDtoHAsync"};
  entry_point<PFN_cuMemcpyPeerAsync_v4000> copy_peer{"cuMemcpyPeerAsync"};
  entry_point<PFN_cuMemsetD8Async_v3020> set_8{"cuMemsetD8Async"};
  entry_point<PFN_cuMemsetD16Async_v3020> set_16{"cuMemsetD16Async"};
  entry_point<PFN_cuMemsetD32Async_v3020> set_32{"cuMemsetD32Async"};
  entry_point<PFN_cuMemcpy2DAsync_v3020> copy_2d{"cuMemcpy2DAsync"};
  void* copy_batch = find_newer_function("cuMemcpyBatchAsync", 12080);

  entry_point<PFN_cuModuleLoadData_v2000> load_module{"cuModuleLoadData"};
  entry_point<PFN_cuModuleUnload_v2000> unload_module{"cuModuleUnload"};
  entry_point<PFN_cuModuleGetFunction_v2000> find_kernel{"cuModuleGetFunction"};
  entry_point<PFN_cuFuncSetAttribute_v9000> set_kernel_attribute{"cuFuncSetAttribute"};
  entry_point<PFN_cuLaunchKernelEx_v11060> launch{"cuLaunchKernelEx"};
};

/// Under gpuferry-run, look-ups in this scope give the driver's own copy calls. Otherwise a link
/// that loses data would seem to work, since gpuferry-run would go round it.
class past_preload {
 public:
  past_preload() noexcept { tell(true); }
  past_preload(const past_preload&) = delete;
  past_preload& operator=(const past_preload&) = delete;
  ~past_preload() { tell(false); }

 private:
  static void tell(bool begins) noexcept {
    if (void* const found = dlsym(RTLD_DEFAULT, "gpuferry_run_look_past")) {
      reinterpret_cast<void (*)(bool)>(found)(begins);
    } else {
      static_cast<void>(dlerror());  // NOLINT(concurrency-mt-unsafe): each thread has its own.
    }
  }
};

[[gnu::cold, gnu::noinline]] inline const driver_api* load_driver() try {
  count_devices();  // The runtime makes its own look-ups at its first call.
  const past_preload direct;
  const auto* api = new driver_api;
  follow_fork_and_exit();
  return api;
} catch (const error&) {
  rethrow_from("starting CUDA");
}

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline std::atomic<const driver_api*> loaded_driver{nullptr};

[[gnu::visibility("default"), gnu::cold, gnu::noinline]] inline const driver_api&
load_driver_once() {
  static const driver_api* const api = load_driver();
  loaded_driver.store(api, std::memory_order_release);
  return *api;
}

}  // namespace shared_v1

/// The first call starts CUDA. It is kept this short because hundreds of calls inline it.
[[nodiscard]] inline const driver_api& driver() {
  const driver_api* const api = loaded_driver.load(std::memory_order_acquire);
  return api != nullptr ? *api : load_driver_once();
}

[[nodiscard]] inline CUdeviceptr device_address(const void* pointer) noexcept {
  return address_of(pointer);
}

[[nodiscard]] inline std::byte* as_pointer(CUdeviceptr address) noexcept {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// The answer of a stream or event query; throws if the work failed.
[[nodiscard]] inline bool is_complete(CUresult result, const char* call) {
  if (result == CUDA_ERROR_NOT_READY) {
    return false;
  }
  check(result, call);
  return true;
}

}  // namespace GPUFERRY_NAMESPACE::detail
