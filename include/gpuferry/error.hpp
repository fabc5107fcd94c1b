#pragma once

/// \file
/// The exceptions that gpuferry throws. Catch `std::exception` to get these and `std::bad_alloc`.

#include <gpuferry/version.hpp>

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace gpuferry {

// These four are outside the versioned namespace and have default visibility, so that one shared
// library can catch what another throws, whatever their versions. Their layout must never change.
#pragma GCC visibility push(default)

/// The base of the exceptions that gpuferry itself throws. A call may also throw `std::bad_alloc`
/// when the heap is exhausted, and lets through what your own callback or memory resource throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The arguments were rejected, and nothing was queued.
class invalid_argument : public error {
 public:
  using error::error;
};

/// Device or pinned memory ran out, even after freeing that of destroyed buffers.
class out_of_memory : public error {
 public:
  using error::error;
};

/// CUDA reported a failure, which may stem from earlier asynchronous work.
///
/// The contents of the destination are unspecified.
///
/// After a sticky GPU error, worker threads may still be accessing the pageable memory of an
/// asynchronous copy. They have stopped by the time gpuferry's `synchronize`, `ready` or an MPI
/// call throws, so you can free the memory then. An error from `cudaStreamSynchronize` gives no
/// such guarantee.
class cuda_error : public error {
 public:
  /// Takes CUDA's error code, and the text for `what()`.
  cuda_error(cudaError_t code, const std::string& message) : error{message}, code_{code} {}

  /// CUDA's error code.
  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

#pragma GCC visibility pop

}  // namespace gpuferry
