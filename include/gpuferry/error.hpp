#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace gpuferry {

// Default visibility lets one shared library catch what another throws.
#pragma GCC visibility push(default)

/// The base of every exception that gpuferry throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request was refused before anything was queued.
class invalid_argument : public error {
 public:
  using error::error;
};

/// Device or pinned memory ran out, even after reclaiming all that awaited release.
class out_of_memory : public error {
 public:
  using error::error;
};

/// CUDA reported a failure, which may stem from earlier asynchronous work.
class cuda_error : public error {
 public:
  cuda_error(cudaError_t code, const std::string& message) : error{message}, code_{code} {}

  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

#pragma GCC visibility pop

}  // namespace gpuferry
