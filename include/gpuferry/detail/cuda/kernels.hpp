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
  static constexpr std::size_t max_entries = 4;

  const char* ptx;
  std::array<const char*, max_entries> entries;  ///< Null after the last.
};

/// How much of the GPU a launch may take, and how soon.
struct launch_limits {
  unsigned max_sms = 0;  ///< 0 for all.
  gpuferry::priority priority = gpuferry::priority::normal;
  bool stores_to_host = false;
};

/// The grid for work that could keep `threads` busy. Blocks hold whole groups of any tile.
struct launch_grid {
  unsigned blocks;
  unsigned block_threads = kernel::block_threads;

  [[nodiscard]] static launch_grid of(kernel::u64 threads, unsigned max_sms) noexcept {
    constexpr std::size_t max_blocks = 1 << 14;
    const auto blocks =
        static_cast<unsigned>(std::min(ceil_div(threads, kernel::block_threads), max_blocks));
    if (max_sms == 0 || blocks <= max_sms) {
      return {blocks};
    }
    return {max_sms, std::min((blocks + max_sms - 1) / max_sms * kernel::block_threads,
                              kernel::max_block_threads)};
  }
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
  kernel_loader(const cuda_context& context, const module_image& image) noexcept
      : context_{&context}, image_{image} {}

  [[gnu::noinline]] void launch_entry(std::size_t entry, const void* job, kernel::u64 threads,
                                      const resolved_stream& stream,
                                      const launch_limits& limits) const {
    const context_guard guard{*context_};
    const launch_grid grid =
        launch_grid::of(threads, limits.max_sms < context_->sm_count ? limits.max_sms : 0);
    CUlaunchAttribute level{};
    level.id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
    level.value.priority = cuda_priority_for(limits.priority, stream);
    const CUlaunchConfig config{grid.blocks,   1,      1, grid.block_threads, 1, 1, 0,
                                stream.handle, &level, 1};
    void* arguments = const_cast<void*>(job);
    driver().launch(&config, functions_[entry], &arguments, nullptr);
  }

 private:
  /// With a priority above the program's, blocks start as soon as an SM has room, and not after all
  /// the blocks of kernels that were launched earlier.
  [[nodiscard]] int cuda_priority_for(priority wanted, const resolved_stream& stream) const {
    const int highest = context_->highest_priority;
    if (wanted == priority::urgent) {
      return highest;
    }
    const int second_highest = highest < -1 ? highest + 1 : highest;
    return std::min(stream.cuda_priority(), wanted == priority::normal ? second_highest : 0);
  }

  /// Loads in flight are held in the L1 cache. Unless a kernel asks for all of that, it keeps the
  /// small share that a matrix product has left on its SM, and copies at a third of the rate.
  bool find_entry(CUfunction& function, CUmodule code, const char* name) const noexcept {
    return driver().find_kernel.succeeds(&function, code, name) &&
           driver().set_kernel_attribute.succeeds(
               function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
               CU_SHAREDMEM_CARVEOUT_MAX_L1);
  }

  [[gnu::cold, gnu::noinline]] bool load_now() noexcept {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    CUmodule code = nullptr;
    if (!driver().load_module.succeeds(&code, image_.ptx)) {
      return false;
    }
    for (std::size_t entry = 0; entry < functions_.size(); ++entry) {
      const char* const name = image_.entries[entry];
      if (name != nullptr && !find_entry(functions_[entry], code, name)) {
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
    constexpr std::size_t line_bytes = 128;  // A narrower group would read a link in short packets.
    const std::size_t word = word_of(stats);
    const std::size_t words = ceil_div(bytes / stats.pieces, word);
    const std::size_t rounded = std::bit_ceil(words);
    const std::size_t group =
        words >= widest_group * kernel::tile_loads
            ? widest_group
            : std::clamp(rounded / kernel::tile_loads, std::min(rounded, line_bytes / word), warp);
    return {static_cast<kernel::u32>(std::countr_zero(group)), group * kernel::tile_loads * word};
  }

  [[nodiscard]] static std::size_t word_of(const layout_stats& stats) noexcept {
    return stats.word == 16 ? 16 : 4;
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

  void launch(kernel::table_arguments job, const resolved_stream& stream,
              const launch_limits& limits) const {
    job.paced = limits.stores_to_host ? 1 : 0;
    launch_entry(0, &job, kernel::u64{job.count} << job.group_log2, stream, limits);
  }
  void launch(const kernel::inline_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    launch_entry(1, &job, kernel::u64{job.count} << job.group_log2, stream, limits);
  }
  void launch(const kernel::box_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    launch_entry(2, &job, job.words, stream, limits);
  }
  void launch(const contiguous_copy& whole, const resolved_stream& stream,
              const launch_limits& limits) const {
    const kernel::range_arguments job{address_of(whole.dst), address_of(whole.src), whole.bytes,
                                      limits.stores_to_host ? 1U : 0U};
    launch_entry(3, &job, job.count() << kernel::range_arguments::group_log2, stream, limits);
  }

 private:
  static constexpr module_image image{.ptx = kernel::copy_ptx,
                                      .entries = {"gpuferry_copy_table", "gpuferry_copy_inline",
                                                  "gpuferry_copy_box", "gpuferry_copy_range"}};
};

using kernel_modules = module_table<kernel_module>;

}  // namespace GPUFERRY_NAMESPACE::detail
