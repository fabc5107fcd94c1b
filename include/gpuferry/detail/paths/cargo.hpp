#pragma once

#include <cstddef>
#include <cstring>

#include <gpuferry/detail/arguments/scatter.hpp>
#include <gpuferry/detail/cuda/batch_call.hpp>
#include <gpuferry/detail/cuda/kernel_module.hpp>
#include <gpuferry/detail/host/host_copy.hpp>
#include <gpuferry/detail/memory/staging_pool.hpp>
#include <gpuferry/detail/paths/direct.hpp>

namespace gpuferry::detail {

/// The means to move cargo on one stream.
struct launch_context {
  resolved_stream stream;
  const kernel_module* kernels = nullptr;  ///< Null for the copy engine.
  staging_pool* staging = nullptr;         ///< Lends tile tables to the kernels.
  batching batches = batching::off;

  /// The operands that the driver has to stage. Other code may have pinned any part of them.
  const operand* pageable_dst = nullptr;
  const operand* pageable_src = nullptr;
  bool met_pinned_part = false;  ///< Its copy is still going on after the call.

  staging_pool::lease table{};  ///< Filled across windows, and given back with the courier.
  std::size_t tiles_in_table = 0;

  [[nodiscard]] bool starts_in_pinned_part(const std::byte* dst, const std::byte* src) const {
    const auto pinned = [](const operand* side, const std::byte* start) {
      return side != nullptr &&
             (side->base != address_of(start) || side->kind != memory_kind::pageable) &&
             is_known_to_cuda(start);
    };
    return pinned(pageable_dst, dst) || pinned(pageable_src, src);
  }

  /// One driver copy, or more where a registration ends inside it.
  void copy(std::byte* dst, const std::byte* src, std::size_t bytes) {
    if (starts_in_pinned_part(dst, src)) {
      met_pinned_part = true;
      copy_across_registrations(dst, src, bytes, stream);
    } else {
      copy_unified(dst, src, bytes, stream);
    }
  }
};

/// The bytes of a transfer, wherever they lie. Executors move cargo window by window without
/// knowing its shape. This base class is one contiguous range.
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
  virtual ~copy_layout() = default;  // May run on a worker, so no cargo owns anything of CUDA's.

  [[nodiscard]] const layout_stats& stats() const noexcept { return stats_; }
  [[nodiscard]] const address_range& dst_range() const noexcept { return dst_range_; }
  [[nodiscard]] const address_range& src_range() const noexcept { return src_range_; }

  /// About how many tiles a kernel would need written for this cargo at each copy.
  [[nodiscard]] virtual std::size_t tiles_to_write() const noexcept { return 0; }

  void copy_on_host(const layout_window& part, bool non_temporal) const noexcept {
    if (!is_contiguous(part)) {
      copy_pieces_on_host(part);
    } else if (non_temporal) {
      copy_non_temporal(dst_of(part), src_of(part), part.bytes);
    } else {
      std::memcpy(dst_of(part), src_of(part), part.bytes);
    }
  }

  /// A packed side is host memory. Contiguous cargo must be given one.
  void enqueue(const layout_window& part, launch_context& launch) const {
    if (!is_contiguous(part) || (part.dst == nullptr && part.src == nullptr)) {
      const context_guard guard{*launch.stream.context};
      enqueue_pieces(part, launch);
    } else if (part.src != nullptr) {
      upload(dst_of(part), part.src, part.bytes, launch.stream);
    } else {
      download(part.dst, src_of(part), part.bytes, launch.stream);
    }
  }

 protected:
  /// `dst` and `src` are those of the first piece.
  copy_layout(std::byte* dst, const address_range& all_dst, const std::byte* src,
              const address_range& all_src, const layout_stats& stats) noexcept
      : dst_{dst}, src_{src}, dst_range_{all_dst}, src_range_{all_src}, stats_{stats} {}

  virtual void copy_pieces_on_host(const layout_window& /*part*/) const noexcept {}
  virtual void enqueue_pieces(const layout_window& /*part*/, launch_context& /*launch*/) const {}

 private:
  [[nodiscard]] bool is_contiguous(const layout_window& part) const noexcept {
    return (part.dst != nullptr || stats_.dst_contiguous) &&
           (part.src != nullptr || stats_.src_contiguous);
  }
  [[nodiscard]] std::byte* dst_of(const layout_window& part) const noexcept {
    return part.dst != nullptr ? part.dst : dst_ + part.offset;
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

}  // namespace gpuferry::detail
