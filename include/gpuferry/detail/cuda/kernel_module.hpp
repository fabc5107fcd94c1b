#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <forward_list>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/cuda/kernel_ptx.hpp>

namespace gpuferry::detail {

/// The copy kernels in one context.
class kernel_module {
 public:
  explicit kernel_module(const context& home) noexcept : home_{&home} {}

  [[nodiscard]] const context& home() const noexcept { return *home_; }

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

  void launch(const kernel::table_arguments& job, CUstream stream) const {
    launch(table_, &job, kernel::u64{job.count} << job.group_log2, stream);
  }
  void launch(const kernel::inline_arguments& job, CUstream stream) const {
    launch(inline_, &job, kernel::u64{job.count} << job.group_log2, stream);
  }
  void launch(const kernel::box_arguments& job, CUstream stream) const {
    launch(box_, &job, std::min(job.words, most_box_threads), stream);
  }

 private:
  static constexpr kernel::u64 most_box_threads = 1 << 22;

  void launch(CUfunction function, const void* job, kernel::u64 threads, CUstream stream) const {
    const context_guard guard{*home_};
    void* arguments = const_cast<void*>(job);
    driver().launch(function, static_cast<unsigned>(ceil_div(threads, kernel::block_threads)), 1, 1,
                    kernel::block_threads, 1, 1, 0, stream, &arguments, nullptr);
  }

  [[gnu::cold, gnu::noinline]] bool load_now() noexcept {
    const context_guard guard{*home_};
    const relaxed_capture relaxed;
    CUmodule image = nullptr;
    if (!home_->reaches_pinned_by_host_address ||
        !driver().load_module.succeeds(&image, kernel::ptx)) {
      return false;
    }
    const bool complete = driver().find_kernel.succeeds(&table_, image, "gpuferry_copy_table") &&
                          driver().find_kernel.succeeds(&inline_, image, "gpuferry_copy_inline") &&
                          driver().find_kernel.succeeds(&box_, image, "gpuferry_copy_box");
    if (!complete) {
      driver().unload_module.attempt(image);
    }
    return complete;
  }

  const context* home_;
  std::mutex mutex_;
  bool tried_ = false;
  std::atomic<bool> loaded_{false};
  CUfunction table_ = nullptr;
  CUfunction inline_ = nullptr;
  CUfunction box_ = nullptr;
};

/// One module for each context, never removed.
class kernel_modules {
 public:
  [[gnu::noinline]] kernel_module& of(const context& home) {
    const std::lock_guard lock{mutex_};
    const auto known = std::find_if(modules_.begin(), modules_.end(),
                                    [&](const kernel_module& m) { return &m.home() == &home; });
    return known != modules_.end() ? *known : modules_.emplace_front(home);
  }

 private:
  std::mutex mutex_;
  std::forward_list<kernel_module> modules_;
};

}  // namespace gpuferry::detail
