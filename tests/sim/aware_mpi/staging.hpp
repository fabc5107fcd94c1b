#pragma once

// Device memory as a CUDA-aware MPI moves it: in the current context, on a stream of its own, and
// with no regard for the caller's streams.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "support/cuda.hpp"

namespace gpuferry_aware_mpi {

[[noreturn]] inline void give_up(const char* why) {
  std::fprintf(stderr, "gpuferry_aware_mpi: %s\n", why);
  std::abort();
}

/// A failure that a test injects is meant for the code under test, so a call gets a second try.
template <class... Parameters, class... Arguments>
bool succeeds(CUresult (*function)(Parameters...), Arguments... arguments) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (function(arguments...) == CUDA_SUCCESS) return true;
  }
  return false;
}

/// Whether the host cannot touch the memory. Where CUDA does not work, it can touch all.
inline bool is_on_device(const void* pointer) try {
  static const auto ask = DRIVER(cuPointerGetAttribute);
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  unsigned type = 0, managed = 0;
  return succeeds(ask, &type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) &&
         type == CU_MEMORYTYPE_DEVICE &&
         succeeds(ask, &managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address) && managed == 0;
} catch (const std::runtime_error&) {
  return false;
}

/// Copies to or from a GPU, and waits for that alone.
inline void copy_now(void* dst, const void* src, std::size_t size) {
  if (gpuferry_test::current_context() == nullptr) {
    give_up("MPI must move device memory, but the thread has no current context");
  }
  CUstream own = nullptr;
  const bool copied = succeeds(DRIVER(cuStreamCreate), &own, CU_STREAM_NON_BLOCKING) &&
                      succeeds(DRIVER(cuMemcpyAsync), reinterpret_cast<CUdeviceptr>(dst),
                               reinterpret_cast<CUdeviceptr>(src), size, own) &&
                      succeeds(DRIVER(cuStreamSynchronize), own) &&
                      succeeds(DRIVER(cuStreamDestroy), own);
  if (!copied) give_up("CUDA refused to copy a buffer that MPI was given");
}

/// Stands in for a buffer of MPI's if that is on a GPU, and otherwise is the buffer.
class staged_buffer {
 public:
  staged_buffer(const void* given, std::size_t size)
      : given_{const_cast<void*>(given)}, copy_(size > 0 && is_on_device(given) ? size : 0) {}

  [[nodiscard]] bool on_device() const { return !copy_.empty(); }
  [[nodiscard]] void* data() { return on_device() ? copy_.data() : given_; }

  void download() {
    if (on_device()) copy_now(copy_.data(), given_, copy_.size());
  }
  void upload(std::size_t size) const {
    if (on_device() && size > 0) copy_now(given_, copy_.data(), std::min(size, copy_.size()));
  }
  /// Whether the GPU still holds what was downloaded.
  [[nodiscard]] bool is_unchanged() const {
    staged_buffer now = *this;
    now.download();
    return now.copy_ == copy_;
  }

 private:
  void* given_;
  std::vector<unsigned char> copy_;
};

}  // namespace gpuferry_aware_mpi
