#pragma once

#include <algorithm>

#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/cuda/kernel_loader.hpp>
#include <gpuferry/detail/cuda/kernel_ptx.hpp>

namespace gpuferry::detail {

/// The copy kernels in one context.
class kernel_module : public kernel_loader {
 public:
  explicit kernel_module(const cuda_context& context) noexcept : kernel_loader{context, image} {}

  void launch(const kernel::table_arguments& job, CUstream stream) const {
    launch_entry(0, &job, kernel::u64{job.count} << job.group_log2, stream);
  }
  void launch(const kernel::inline_arguments& job, CUstream stream) const {
    launch_entry(1, &job, kernel::u64{job.count} << job.group_log2, stream);
  }
  void launch(const kernel::box_arguments& job, CUstream stream) const {
    launch_entry(2, &job, std::min(job.words, max_grid_stride_threads), stream);
  }

 private:
  static constexpr module_image image{
      .ptx = kernel::ptx,
      .entries = {"gpuferry_copy_table", "gpuferry_copy_inline", "gpuferry_copy_box"},
      .touches_pinned_memory = true};
};

using kernel_modules = module_table<kernel_module>;

}  // namespace gpuferry::detail
