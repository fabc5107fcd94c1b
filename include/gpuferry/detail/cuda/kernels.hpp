#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/copy_ptx.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline constexpr std::size_t warp_threads = 32;

/// A kernel in embedded PTX. It takes one parameter.
struct kernel_entry {
  const char* name;
  bool uses_shared_memory = false;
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
  unsigned shared_bytes = 0;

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

/// Some kernels in one context.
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
  static constexpr std::size_t max_entries = 13;

  kernel_loader(const cuda_context& context, const char* ptx,
                std::span<const kernel_entry> entries) noexcept
      : context_{&context}, ptx_{ptx}, entries_{entries} {}

  /// 0 if the launch may take the whole GPU.
  [[nodiscard]] unsigned max_sms_of(const launch_limits& limits) const noexcept {
    return limits.max_sms < context_->sm_count ? limits.max_sms : 0;
  }

  void launch_entry(std::size_t entry, const void* job, kernel::u64 threads,
                    const resolved_stream& stream, const launch_limits& limits) const {
    launch_entry(entry, job, launch_grid::of(threads, max_sms_of(limits)), stream, limits);
  }

  [[gnu::noinline]] void launch_entry(std::size_t entry, const void* job, const launch_grid& grid,
                                      const resolved_stream& stream,
                                      const launch_limits& limits) const {
    const context_guard guard{*context_};
    std::array<CUlaunchAttribute, 2> attributes{};
    attributes[0].id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
    attributes[0].value.priority = cuda_priority_for(limits.priority, stream);
    attributes[1].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    attributes[1].value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig config{grid.blocks,
                                1,
                                1,
                                grid.block_threads,
                                1,
                                1,
                                grid.shared_bytes,
                                stream.handle,
                                attributes.data(),
                                awaits_stream_ && !stream.capturing ? 2U : 1U};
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
  static bool find_entry(CUfunction& function, CUmodule code, const kernel_entry& entry) noexcept {
    return driver().find_kernel.succeeds(&function, code, entry.name) &&
           (entry.uses_shared_memory ||
            driver().set_kernel_attribute.succeeds(
                function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                CU_SHAREDMEM_CARVEOUT_MAX_L1));
  }

  /// A programmatic dependent launch overlaps the end of the kernel before it, and waits for that
  /// inside. The PTX suits older GPUs too, so it has those waits in comments. The kernels never
  /// release the next launch early, since that may read their destination before its own wait.
  [[nodiscard]] std::string text_for_gpu() {
    constexpr std::string_view wait = "/*griddepcontrol.wait;*/";
    std::string text = ptx_;
    awaits_stream_ = context_->has_dependent_launch && text.find(wait) != std::string::npos;
    if (awaits_stream_) {
      text.replace(0, text.find(".address_size"), ".version 7.8\n.target sm_90\n");
      for (std::size_t at = 0; (at = text.find(wait, at)) != std::string::npos;) {
        text.replace(at, wait.size(), "  griddepcontrol.wait;  ");
      }
    }
    return text;
  }

  [[gnu::cold, gnu::noinline]] bool load_now() {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    CUmodule code = nullptr;
    if (!driver().load_module.succeeds(&code, text_for_gpu().c_str())) {
      return false;
    }
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (!find_entry(functions_[index], code, entries_[index])) {
        driver().unload_module.attempt(code);
        return false;
      }
    }
    return true;
  }

  const cuda_context* context_;
  const char* ptx_;
  std::span<const kernel_entry> entries_;
  std::mutex mutex_;
  bool tried_ = false;
  bool awaits_stream_ = false;
  std::atomic<bool> loaded_{false};
  std::array<CUfunction, max_entries> functions_{};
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
    constexpr std::size_t widest_group = 128;
    constexpr std::size_t line_bytes = 128;  // A narrower group would read a link in short packets.
    const std::size_t word = word_of(stats);
    const std::size_t words = ceil_div(bytes / stats.pieces, word);
    const std::size_t rounded = std::bit_ceil(words);
    const std::size_t group = words >= widest_group * kernel::tile_loads
                                  ? widest_group
                                  : std::clamp(rounded / kernel::tile_loads,
                                               std::min(rounded, line_bytes / word), warp_threads);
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
  explicit kernel_module(const cuda_context& context) noexcept
      : kernel_loader{context, kernel::copy_ptx, entries} {}

  void launch(kernel::table_arguments job, const resolved_stream& stream,
              const launch_limits& limits) const {
    job.paced = limits.stores_to_host ? 1 : 0;
    launch_entry(table, &job, kernel::u64{job.count} << job.group_log2, stream, limits);
  }
  void launch(const kernel::inline_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    launch_entry(few_tiles, &job, kernel::u64{job.count} << job.group_log2, stream, limits);
  }
  void launch(const kernel::box_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    launch_entry(one_box, &job, threads_for_words(job.words), stream, limits);
  }
  void launch(const contiguous_copy& whole, const resolved_stream& stream,
              const launch_limits& limits) const {
    const kernel::range_arguments job{address_of(whole.dst), address_of(whole.src), whole.bytes,
                                      limits.stores_to_host ? 1U : 0U};
    launch_entry(range, &job, job.count() << kernel::range_arguments::group_log2, stream, limits);
  }

  void launch(kernel::blocks_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    job.paced = limits.stores_to_host ? 1 : 0;
    launch_entry(blocks, &job, job.count() << job.group_log2, stream, limits);
  }
  void launch(const kernel::boxes_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    kernel::u64 words = 0;
    for (const auto& each : std::span{job.boxes, job.count}) {
      words += each.words;
    }
    launch_entry(boxes, &job, threads_for_words(words), stream, limits);
  }

  /// `tiles.arguments(block_threads)` gives the `permute_arguments` for blocks of that size.
  template <class Tiles>
  requires requires(const Tiles& tiles) { tiles.arguments(1); }
  void launch(const Tiles& tiles, const resolved_stream& stream,
              const launch_limits& limits) const {
    constexpr unsigned max_blocks = 1U << 20;
    const unsigned sms = max_sms_of(limits);
    const unsigned threads = sms != 0 ? kernel::max_block_threads : kernel::block_threads;
    const kernel::permute_arguments job = tiles.arguments(threads);
    const auto count =
        static_cast<unsigned>(std::min<kernel::u64>(job.tiles, sms != 0 ? sms : max_blocks));
    launch_entry(permute, &job, launch_grid{count, threads, job.shared_bytes}, stream, limits);
  }

  void launch(const kernel::strided_arguments& job, const resolved_stream& stream,
              const launch_limits& limits) const {
    const unsigned sms = max_sms_of(limits);
    const unsigned threads =
        std::max(job.passes[0].threads, job.shared_bytes != 0 ? job.passes[1].threads : 0);
    const launch_grid grid{sms != 0 ? std::min(sms, job.tiles) : blocks_for(job, threads),
                           static_cast<unsigned>(round_up(threads, warp_threads)),
                           job.shared_bytes};
    launch_entry(shifted + static_cast<std::size_t>(std::bit_width(job.word_bytes)), &job, grid,
                 stream, limits);
  }

 private:
  /// Where finding a thread's words is much of its work, each block takes several tiles, as long as
  /// the blocks still fill the GPU.
  [[nodiscard]] unsigned blocks_for(const kernel::strided_arguments& job,
                                    unsigned threads) const noexcept {
    if (job.shared_bytes == 0 || (job.word_bytes > 2 && job.rank <= 2 * tuning::few_tile_axes)) {
      return job.tiles;
    }
    const std::size_t resident =
        context().sm_count * (2 * kernel::max_block_threads / round_up(threads, warp_threads));
    return static_cast<unsigned>(std::max(std::min<std::size_t>(job.tiles, resident),
                                          ceil_div(job.tiles, tuning::tiles_for_each_block)));
  }

  /// A word for each thread, until the GPU is full. From there, each thread has several in flight.
  [[nodiscard]] kernel::u64 threads_for_words(kernel::u64 words) const noexcept {
    const kernel::u64 resident = kernel::u64{context().sm_count} * kernel::max_block_threads;
    return std::max<kernel::u64>(std::min(words, resident), ceil_div(words, kernel::box_loads));
  }

  enum position : std::size_t { table, few_tiles, range, blocks, one_box, boxes, permute, shifted };

  static constexpr std::array<kernel_entry, max_entries> entries{{
      {"gpuferry_copy_table"},
      {"gpuferry_copy_inline"},
      {"gpuferry_copy_range"},
      {"gpuferry_copy_blocks"},
      {"gpuferry_copy_box"},
      {"gpuferry_copy_boxes"},
      {"gpuferry_permute", true},
      {"gpuferry_copy_shifted"},
      {"gpuferry_copy_strided_1", true},
      {"gpuferry_copy_strided_2", true},
      {"gpuferry_copy_strided_4", true},
      {"gpuferry_copy_strided_8", true},
      {"gpuferry_copy_strided_16", true},
  }};
};

using kernel_modules = module_table<kernel_module>;

}  // namespace GPUFERRY_NAMESPACE::detail
