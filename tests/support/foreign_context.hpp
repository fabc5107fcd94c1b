#pragma once

// A context of the program's own, made with plain CUDA.

#include <cudaTypedefs.h>

#include <cstdlib>

#include "support/cuda.hpp"

namespace gpuferry_test {

/// The shim spends the real GPU's contexts on its pretence, and knows no others.
inline bool under_shim() { return std::getenv("GPUFERRY_SHIM") != nullptr; }

/// A context that is not the primary one, with one non-blocking stream. Making and destroying it
/// leave the thread's current context as it was.
class foreign_context {
 public:
  /// Whether the toolkit and the driver have green contexts.
  static bool can_be_green() {
    int version = 0;
    must(DRIVER(cuDriverGetVersion)(&version));
    return CUDA_VERSION >= green_since && version >= green_since;
  }

  foreign_context(int device, bool green) {
    const scoped_device primary{device};
    if (green) {
      make_green(device);
    } else {
      using create = CUresult(CUcontext*, CUexecAffinityParam*, int, unsigned, CUdevice);
      must(driver_function<create>("cuCtxCreate")(&context_, nullptr, 0, 0, device));
    }
    make_current();
    must(DRIVER(cuStreamCreate)(&stream_, CU_STREAM_NON_BLOCKING));
  }

  foreign_context(const foreign_context&) = delete;
  foreign_context& operator=(const foreign_context&) = delete;

  /// CUDA waits for the queued work, unless the context is green.
  ~foreign_context() {
    destroy_stream_(stream_);
    destroy_(green_ != nullptr ? green_ : context_);
  }

  [[nodiscard]] CUcontext get() const { return context_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Calls `action()` with this context current.
  template <class Action>
  auto while_current(Action action) const {  // NOLINT(modernize-use-nodiscard): it may be void.
    const scoped_device restores{0};
    make_current();
    return action();
  }

 private:
  static constexpr int green_since = 12040;

  void make_current() const { must(DRIVER(cuCtxSetCurrent)(context_)); }

  void make_green([[maybe_unused]] int device) {
#if CUDA_VERSION >= 12040
    CUdevResource all{};
    CUdevResourceDesc description = nullptr;
    CUgreenCtx green = nullptr;
    must(NEWER_DRIVER(cuDeviceGetDevResource, 12040)(device, &all, CU_DEV_RESOURCE_TYPE_SM));
    must(NEWER_DRIVER(cuDevResourceGenerateDesc, 12040)(&description, &all, 1));
    must(NEWER_DRIVER(cuGreenCtxCreate, 12040)(&green, description, device,
                                               CU_GREEN_CTX_DEFAULT_STREAM));
    must(NEWER_DRIVER(cuCtxFromGreenCtx, 12040)(&context_, green));
    green_ = green;
    destroy_ = driver_function<CUresult(void*)>("cuGreenCtxDestroy", green_since);
#endif
  }

  CUcontext context_ = nullptr;
  void* green_ = nullptr;
  CUstream stream_ = nullptr;
  decltype(cuStreamDestroy)* destroy_stream_ = DRIVER(cuStreamDestroy);
  CUresult (*destroy_)(void*) = driver_function<CUresult(void*)>("cuCtxDestroy");
};

}  // namespace gpuferry_test
