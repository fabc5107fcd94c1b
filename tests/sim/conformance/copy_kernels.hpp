#pragma once

#include <gpuferry/detail/cuda/copy_ptx.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>

#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

namespace kernel = gpuferry::detail::kernel;

/// The copy kernels, loaded into the current context through plain driver calls.
class copy_kernels {
 public:
  copy_kernels() {
    must(cudaFree(nullptr));
    must(DRIVER(cuModuleLoadData)(&code_, kernel::copy_ptx));
    must(find(&table_, "gpuferry_copy_table"));
    must(find(&inline_, "gpuferry_copy_inline"));
    must(find(&box_, "gpuferry_copy_box"));
  }
  copy_kernels(const copy_kernels&) = delete;
  copy_kernels& operator=(const copy_kernels&) = delete;
  ~copy_kernels() { DRIVER(cuModuleUnload)(code_); }

  CUresult find(CUfunction* function, const char* name) const {
    return DRIVER(cuModuleGetFunction)(function, code_, name);
  }

  /// Copies up to 16 KiB.
  CUresult copy(void* dst, const void* src, std::size_t size, cudaStream_t lane) const {
    kernel::inline_arguments job{1, 8, {kernel::tile::of(address(dst), address(src), size)}};
    return launch(inline_, 1, &job, lane);
  }
  CUresult copy_table(const void* tiles, unsigned count, cudaStream_t lane) const {
    kernel::table_arguments job{address(tiles), count, 8};
    return launch(table_, count, &job, lane);
  }
  CUresult copy_box(kernel::box_arguments job, cudaStream_t lane) const {
    return launch(box_, 2, &job, lane);
  }

 private:
  static CUresult launch(CUfunction function, unsigned blocks, void* job, cudaStream_t lane) {
    return DRIVER(cuLaunchKernel)(function, blocks, 1, 1, kernel::block_threads, 1, 1, 0, lane,
                                  &job, nullptr);
  }

  CUmodule code_ = nullptr;
  CUfunction table_ = nullptr, inline_ = nullptr, box_ = nullptr;
};

}  // namespace conformance
