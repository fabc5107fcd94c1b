#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <forward_list>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>

namespace gpuferry::detail {

/// Embedded PTX and its kernels, each of which takes one parameter.
struct module_image {
  static constexpr std::size_t max_entries = 3;

  const char* ptx;
  std::array<const char*, max_entries> entries;  ///< Null after the last.
  bool touches_pinned_memory;
};

/// One image in one context.
class kernel_loader {
 public:
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }

  /// Loads the kernels at the first call, which may wait for the GPU's queued work. A failure is
  /// slow too, so it stands until somebody asks to `retry`.
  [[nodiscard]] bool load(bool retry) {
    if (!loaded_) {
      const std::lock_guard lock{mutex_};
      if (!loaded_ && (!std::exchange(tried_, true) || retry)) {
        loaded_ = load_now();
      }
    }
    return loaded_;
  }

  [[nodiscard]] bool loaded() const noexcept { return loaded_; }

 protected:
  /// For a kernel whose threads loop over the work.
  static constexpr kernel::u64 max_grid_stride_threads = 1 << 22;

  kernel_loader(const cuda_context& context, const module_image& image) noexcept
      : context_{&context}, image_{image} {}

  void launch_entry(std::size_t entry, const void* job, kernel::u64 threads,
                    CUstream stream) const {
    const context_guard guard{*context_};
    void* arguments = const_cast<void*>(job);
    driver().launch(functions_[entry],
                    static_cast<unsigned>(ceil_div(threads, kernel::block_threads)), 1, 1,
                    kernel::block_threads, 1, 1, 0, stream, &arguments, nullptr);
  }

 private:
  [[gnu::cold, gnu::noinline]] bool load_now() noexcept {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    CUmodule code = nullptr;
    if ((image_.touches_pinned_memory && !context_->reaches_pinned_by_host_address) ||
        !driver().load_module.succeeds(&code, image_.ptx)) {
      return false;
    }
    for (std::size_t entry = 0; entry < functions_.size(); ++entry) {
      const char* const name = image_.entries[entry];
      if (name != nullptr && !driver().find_kernel.succeeds(&functions_[entry], code, name)) {
        driver().unload_module.attempt(code);
        return false;
      }
    }
    return true;
  }

  const cuda_context* context_;
  module_image image_;
  std::mutex mutex_;
  bool tried_ = false;
  std::atomic<bool> loaded_{false};
  std::array<CUfunction, module_image::max_entries> functions_{};
};

/// One module for each context, never removed.
template <class Module>
class module_table {
 public:
  [[gnu::noinline]] Module& of(const cuda_context& context) {
    const std::lock_guard lock{mutex_};
    for (Module& known : modules_) {
      if (&known.context() == &context) {
        return known;
      }
    }
    return modules_.emplace_front(context);
  }

 private:
  std::mutex mutex_;
  std::forward_list<Module> modules_;
};

}  // namespace gpuferry::detail
