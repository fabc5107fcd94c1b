#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

#include <gpuferry/detail/message.hpp>
#include <gpuferry/error.hpp>

namespace gpuferry::detail {

/// Driver functions are asked for as this version defined them, whatever the toolkit.
inline constexpr int driver_abi = 12000;

[[gnu::cold, gnu::noinline]] inline const char* remedy_for(cudaError_t code) noexcept {
  switch (code) {
    case cudaErrorNoDevice:
      return "; no GPU is visible to this process: check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "; no NVIDIA driver is installed, or it is older than this CUDA runtime";
    case cudaErrorInitializationError:
      return "; CUDA cannot be used in a child made by fork() after its parent used CUDA";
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
#if CUDART_VERSION >= 12050
  call_runtime(name, [&] {
    return cudaGetDriverEntryPointByVersion(name, &function, static_cast<unsigned>(abi),
                                            cudaEnableLegacyStream, nullptr);
  });
#else
  // These runtimes cannot ask for an older ABI, but the driver's own lookup can.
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

}  // namespace gpuferry::detail
