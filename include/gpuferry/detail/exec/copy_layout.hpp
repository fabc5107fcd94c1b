#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/cuda/kernels.hpp>
#include <gpuferry/detail/cuda/memcpy.hpp>
#include <gpuferry/detail/host/host_copier.hpp>
#include <gpuferry/detail/staging/workspace.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// How the pieces of a transfer are to be moved, whichever stream they are enqueued on.
struct launch_options {
  kernel_modules* kernels = nullptr;  ///< Null to use the copy engine.
  staging_pool* staging = nullptr;    ///< Provides the kernels' tile tables.
  batching batches = batching::off;   ///< What the memory allows; a stream may allow less.
  // The operands that the driver has to stage itself. Other code may have pinned any part of them.
  const operand* pageable_dst = nullptr;
  const operand* pageable_src = nullptr;
  launch_limits limits{};
  std::size_t background_chunk = 0;  ///< If set, the copy engine is let go after so many bytes.
  // Device memory in which a box lies packed on its way to or from the host, a part at a time.
  const chunk_run* scratch = nullptr;
};

/// Stream, kernels and staging pool used to enqueue a copy over one link.
struct launch_context {
  launch_options options;
  resolved_stream stream{nullptr, nullptr};
  // The two ends of the link; null for the host.
  const cuda_context* dst_gpu = nullptr;
  const cuda_context* src_gpu = nullptr;

  bool met_pinned_part = false;  ///< If set, that part's copy is still running after the call.
  host_written table{};          ///< The tile table, which is filled across windows.
  std::size_t tiles_in_table = 0;

  template <class Job>
  void launch_kernel(Job&& job) const {
    launch_limits limits = options.limits;
    limits.stores_to_host = dst_gpu == nullptr;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a resolved stream has a context.
    options.kernels->of(*stream.context).launch(job, stream, limits);
  }

  [[nodiscard]] batching batch_mode() const {
    return takes_batch_call(stream) ? options.batches : batching::off;
  }

  /// Only an urgent copy gains from a kernel where its bytes are contiguous.
  [[nodiscard]] bool uses_kernel(bool contiguous) const noexcept {
    return options.kernels != nullptr &&
           (!contiguous || options.limits.priority == priority::urgent);
  }

  /// Copies one range from `src_gpu` to `dst_gpu`.
  [[gnu::noinline]] void copy_range(std::byte* dst, const std::byte* src, std::size_t bytes) const {
    if (uses_kernel(true)) {
      launch_kernel(contiguous_copy{dst, src, bytes});
    } else if (src_gpu == nullptr) {
      upload(dst, src, bytes, stream);
    } else if (dst_gpu == nullptr) {
      download(dst, src, bytes, stream);
    } else if (dst_gpu == src_gpu || stream.capturing) {
      copy_unified(dst, src, bytes, stream);
    } else {
      copy_peer(dst, *dst_gpu, src, *src_gpu, bytes, stream);
    }
  }

  /// Copies one piece of many: in one driver call, or more where a registration ends inside it.
  void copy_piece(std::byte* dst, const std::byte* src, std::size_t bytes) {
    if (starts_in_pinned_part(dst, src)) {
      met_pinned_part = true;
      copy_across_registrations(dst, src, bytes, stream);
    } else {
      copy_unified(dst, src, bytes, stream);
    }
  }

  /// Takes pieces for the driver's batch call, or for `copy_piece` where that cannot be used.
  [[nodiscard]] auto batch_of_pieces() {
    return batch_call{stream.handle, batch_mode(),
                      [this](std::byte* dst, const std::byte* src, std::size_t bytes) {
                        copy_piece(dst, src, bytes);
                      }};
  }

  [[nodiscard]] bool starts_in_pinned_part(const std::byte* dst, const std::byte* src) const {
    const auto pinned = [](const operand* side, const std::byte* start) {
      return side != nullptr &&
             (side->base != address_of(start) || side->kind != memory_kind::pageable) &&
             is_known_to_cuda(start);
    };
    return pinned(options.pageable_dst, dst) || pinned(options.pageable_src, src);
  }
};

[[nodiscard]] inline std::size_t table_bytes_for(std::size_t tiles,
                                                 const launch_limits& limits) noexcept {
  return std::min(tiles * sizeof(kernel::tile),
                  limits.max_sms != 0 ? tuning::largest_table : tuning::table_on_gpu);
}

class box_launcher;

/// Where the bytes of a transfer lie, on both sides. Executors move a layout window by window
/// without knowing its shape. This base class is one contiguous range.
class copy_layout {
 public:
  copy_layout(std::byte* dst, const std::byte* src, std::size_t bytes) noexcept
      : copy_layout{dst,
                    address_range::of(dst, bytes),
                    src,
                    address_range::of(src, bytes),
                    {1, 1, 1, false, true, true}} {}

  copy_layout(const copy_layout&) = delete;
  copy_layout& operator=(const copy_layout&) = delete;
  virtual ~copy_layout() = default;  // May run on a worker, so a layout owns nothing of CUDA's.

  [[nodiscard]] const layout_stats& stats() const noexcept { return stats_; }
  [[nodiscard]] const address_range& dst_range() const noexcept { return dst_range_; }
  [[nodiscard]] const address_range& src_range() const noexcept { return src_range_; }

  /// Whether any of its destinations lies there.
  [[nodiscard]] virtual bool writes(const address_range& memory) const noexcept {
    return dst_range_.overlaps(memory);
  }

  [[nodiscard, gnu::cold]] bool writes_shared_mapping() const noexcept {
    return any_shared_mapping([&](const address_range& each) { return writes(each); });
  }

  /// About how many tile descriptions each copy by a kernel has to write.
  [[nodiscard]] virtual std::size_t tiles_to_write() const noexcept { return 0; }

  /// Hands a window to a launcher that it may share with other layouts. False unless it is made of
  /// boxes.
  virtual bool add_boxes(const layout_window& /*part*/, box_launcher& /*launcher*/) const {
    return false;
  }

  /// Where a window starts in the destination, which must be contiguous or replaced by the window.
  [[nodiscard]] std::byte* dst_of(const layout_window& part) const noexcept {
    return part.dst != nullptr ? part.dst : dst_ + part.offset;
  }

  /// Copies a window with the CPU.
  void copy_on_host(const layout_window& part, bool non_temporal) const noexcept {
    const host_copier cpu{non_temporal};
    if (is_contiguous(part)) {
      cpu.copy(dst_of(part), src_of(part), part.bytes);
    } else {
      copy_pieces_on_host(part, cpu);
    }
  }

  /// Enqueues the copy of a window on the launch's stream.
  [[gnu::noinline]] void enqueue(const layout_window& part, launch_context& launch) const {
    const context_guard guard{*launch.stream.context};
    const bool one_range = is_contiguous(part) && (part.dst != nullptr || part.src != nullptr);
    const auto enqueue_part = [&](std::size_t offset, std::size_t bytes) {
      if (one_range) {
        copy_layout::enqueue_pieces(part.subwindow(offset, bytes), launch);
      } else {
        enqueue_pieces(part.subwindow(offset, bytes), launch);
      }
    };
    if (launch.options.background_chunk == 0 || launch.uses_kernel(one_range)) {
      enqueue_part(0, part.bytes);
    } else {
      enqueue_in_background({part.bytes, launch.options.background_chunk}, launch.stream,
                            enqueue_part);
    }
  }

 protected:
  /// `dst` and `src` are those of the first piece.
  copy_layout(std::byte* dst, const address_range& all_dst, const std::byte* src,
              const address_range& all_src, const layout_stats& stats) noexcept
      : dst_{dst}, src_{src}, dst_range_{all_dst}, src_range_{all_src}, stats_{stats} {}

  virtual void copy_pieces_on_host(const layout_window& /*part*/,
                                   const host_copier& /*cpu*/) const noexcept {}

  virtual void enqueue_pieces(const layout_window& part, launch_context& launch) const {
    launch.copy_range(dst_of(part), src_of(part), part.bytes);
  }

 private:
  [[nodiscard]] bool is_contiguous(const layout_window& part) const noexcept {
    return (part.dst != nullptr || stats_.dst_contiguous) &&
           (part.src != nullptr || stats_.src_contiguous);
  }

  [[nodiscard]] const std::byte* src_of(const layout_window& part) const noexcept {
    return part.src != nullptr ? part.src : src_ + part.offset;
  }

  std::byte* dst_;
  const std::byte* src_;
  address_range dst_range_;
  address_range src_range_;
  layout_stats stats_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
