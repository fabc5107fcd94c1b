#pragma once

#include <cublas_v2.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "load_kernels.hpp"
#include "support/workspace.hpp"

namespace bench {

/// Square matrix products are by cuBLAS, and named for their type and size. For
/// `bf16_4096_spare`, cuBLAS is told to leave four SMs alone.
enum class load { short_kernels, fp32_4096, bf16_4096, bf16_4096_spare, bf16_8192, long_kernel };

inline std::string to_string(load kind) {
  constexpr std::array names{"short_kernels",   "fp32_4096", "bf16_4096",
                             "bf16_4096_spare", "bf16_8192", "long_kernel"};
  return names.at(static_cast<std::size_t>(kind));
}

/// Keeps the near GPU busy from a stream of its own.
class gpu_load {
 public:
  /// One `start` is as many kernels, back to back, as take `duration` alone.
  gpu_load(workspace& work, load kind, std::chrono::milliseconds duration)
      : kind_{kind}, duration_{duration}, stream_{work.device(side::near)} {
    check(
        cudaDeviceGetAttribute(&sm_count_, cudaDevAttrMultiProcessorCount, stream_.device().id()));
    launch_random_fill(reinterpret_cast<std::uint16_t*>(matrices_.get()), matrix_bytes,
                       stream_.get());
    cublasHandle_t made = nullptr;
    require(cublasCreate(&made));
    blas_.reset(made);
    require(cublasSetStream(made, stream_.get()));
    if (kind == load::bf16_4096_spare) require(cublasSetSmCountTarget(made, sm_count_ - 4));
    start();  // It loads the kernels.
    if (kind != load::long_kernel) {
      kernels_ = 4;
      start();
      kernels_ = static_cast<int>(
          std::ceil(4 * std::chrono::duration<double>{duration}.count() / seconds_taken()));
    }
    stream_.synchronize();
  }

  gpu_load(const gpu_load&) = delete;
  gpu_load& operator=(const gpu_load&) = delete;
  ~gpu_load() { cudaStreamSynchronize(stream_.get()); }

  void start() {
    began_ = stream_.record();
    for (int launched = 0; launched < kernels_; ++launched) launch_one();
    ended_ = stream_.record();
  }

  [[nodiscard]] bool is_running() const { return !stream_.ready(); }

  /// Waits for the last `start`.
  [[nodiscard]] double seconds_taken() const {
    return std::chrono::duration<double>{elapsed(began_, ended_)}.count();
  }

 private:
  static constexpr std::size_t matrix_bytes = 128 * mib;

  static void require(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
      throw std::runtime_error{std::string{"cuBLAS: "} + cublasGetStatusString(status)};
    }
  }

  void launch_one() const {
    std::byte* const a = matrices_.get();
    if (kind_ == load::short_kernels) {
      return launch_short_kernel(reinterpret_cast<float*>(a), sm_count_, stream_.get());
    }
    if (kind_ == load::long_kernel) return launch_long_kernel(duration_, sm_count_, stream_.get());
    const int n = kind_ == load::bf16_8192 ? 8192 : 4096;
    const cudaDataType type = kind_ == load::fp32_4096 ? CUDA_R_32F : CUDA_R_16BF;
    const float one = 1;
    const float zero = 0;
    require(cublasGemmEx(blas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, type, n,
                         a + matrix_bytes, type, n, &zero, a + 2 * matrix_bytes, type, n,
                         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

  load kind_;
  std::chrono::milliseconds duration_;
  gf::stream stream_;
  gf::event began_ = stream_.record();
  gf::event ended_ = stream_.record();
  plain_memory matrices_ = plain_device(3 * matrix_bytes);
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_{nullptr, cublasDestroy};
  int sm_count_ = 0;
  int kernels_ = 1;
};

}  // namespace bench
