#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/cuda/kernel_loader.hpp>
#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/reduce/kernel_ptx.hpp>
#include <gpuferry/detail/reduce/reduce_arguments.hpp>

namespace gpuferry::detail {

/// The reducing kernel in one context.
class reduce_module : public kernel_loader {
 public:
  explicit reduce_module(const cuda_context& context) noexcept : kernel_loader{context, image} {}

  void launch(const kernel::reduce_arguments& job, CUstream stream) const {
    launch_entry(0, &job, std::min(std::max(job.words, job.singles), max_grid_stride_threads),
                 stream);
  }

 private:
  static constexpr module_image image{
      .ptx = kernel::reduce_ptx, .entries = {"gpuferry_combine"}, .touches_pinned_memory = false};
};

inline namespace shared_v1 {
/// Apart from the rest of the process's state, so that only programs that reduce carry the PTX.
[[gnu::visibility("default")]] inline module_table<reduce_module>& reduce_modules() {
  static auto* const modules = new module_table<reduce_module>;
  return *modules;
}
}  // namespace shared_v1

/// Whether the kernel can run in a context. The first call may wait for the GPU's queued work, and
/// its answer stands.
[[nodiscard]] inline bool load_reduce_kernel(const cuda_context& context) {
  return reduce_modules().of(context).load(false);
}

/// Queues what `reduce_on_host` does, on memory that the stream's GPU can reach, aligned to the
/// number. It is quickest if the three addresses are equal modulo 16.
inline void enqueue_reduce(reduce_type type, reduce_op how, std::byte* out, const std::byte* a,
                           const std::byte* b, std::size_t count, const resolved_stream& stream) {
  if (count == 0) {
    return;
  }
  reduce_module& code = reduce_modules().of(*stream.context);
  if (!code.load(false)) {
    throw_cuda(cudaErrorNoKernelImageForDevice, "loading the reducing kernel");
  }
  code.launch(
      kernel::reduce_arguments::of(type, how, address_of(out), address_of(a), address_of(b), count),
      stream.handle);
}

}  // namespace gpuferry::detail
