#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <utility>

#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/detail/cuda/copy_ptx.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Embedded PTX and its kernels, each of which takes one parameter.
struct module_image {
  static constexpr std::size_t max_entries = 3;

  const char* ptx;
  std::array<const char*, max_entries> entries;  ///< Null after the last.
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
    if (!driver().load_module.succeeds(&code, image_.ptx)) {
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

/// One module for each context, never removed. The one that was used last is found first.
template <class Module>
class module_table {
 public:
  [[gnu::noinline]] Module& of(const cuda_context& context) {
    const std::lock_guard lock{mutex_};
    for (auto before = modules_.before_begin(); std::next(before) != modules_.end(); ++before) {
      if (&std::next(before)->context() == &context) {
        modules_.splice_after(modules_.before_begin(), modules_, before);
        return modules_.front();
      }
    }
    return modules_.emplace_front(context);
  }

 private:
  std::mutex mutex_;
  std::forward_list<Module> modules_;
};

/// How pieces are cut into tiles for the kernels: a group of threads that suits the average piece,
/// and tiles small enough that one long piece does not hold up the rest.
struct tiling {
  kernel::u32 group_log2;
  std::size_t tile_bytes;

  [[nodiscard]] static tiling of(const layout_stats& stats, std::size_t bytes) noexcept {
    constexpr std::size_t warp = 32;
    constexpr std::size_t widest_group = 128;
    constexpr std::size_t words_per_thread = 8;
    const std::size_t word = stats.word == 16 ? 16 : 4;
    const std::size_t words = ceil_div(bytes / stats.pieces, word);
    const std::size_t group = words >= widest_group * words_per_thread
                                  ? widest_group
                                  : std::min(warp, std::bit_ceil(words));
    return {static_cast<kernel::u32>(std::countr_zero(group)), group * words_per_thread * word};
  }

  /// The piece must not be empty.
  template <class Visit>
  void cut(const contiguous_copy& whole, Visit visit) const {
    std::uintptr_t dst = address_of(whole.dst);
    std::uintptr_t src = address_of(whole.src);
    std::size_t left = whole.bytes;
    for (; left > tile_bytes; left -= tile_bytes, dst += tile_bytes, src += tile_bytes) {
      visit(kernel::tile::of(dst, src, tile_bytes));
    }
    visit(kernel::tile::of(dst, src, left));
  }
};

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

  /// Copies one range that is small enough for its tiles to travel with the launch.
  [[gnu::cold]] void copy(const contiguous_copy& whole, CUstream stream) const {
    const tiling cuts = tiling::of({.pieces = 1, .word = 16}, whole.bytes);
    kernel::inline_arguments job{0, cuts.group_log2, {}};
    cuts.cut(whole, [&](const kernel::tile& next) { job.tiles[job.count++] = next; });
    launch(job, stream);
  }

 private:
  static constexpr module_image image{
      .ptx = kernel::copy_ptx,
      .entries = {"gpuferry_copy_table", "gpuferry_copy_inline", "gpuferry_copy_box"}};
};

using kernel_modules = module_table<kernel_module>;

}  // namespace GPUFERRY_NAMESPACE::detail
