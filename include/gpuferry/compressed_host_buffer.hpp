#pragma once

/// \file
/// Pinned host memory that holds floating-point data compressed without loss.
///
/// A GPU codes the exponents of the values as they are copied, so that fewer bytes cross the link
/// and every bit comes back. The same kernels serve `compression::lossless`, which lets a copy
/// between GPUs or a message between machines be compressed on its way. The following applies to
/// both.
///
/// **SMs.** In a large copy the copy engine crosses the link, and a short kernel codes each chunk,
/// in up to 64 MiB of scratch memory. Those kernels take all the SMs, because that costs a program
/// less than long kernels on a few. A small or urgent copy, a message, and a copy over a peer link
/// use a kernel that crosses the link itself, on as few SMs as fill it. `settings::max_sms` limits
/// both kinds. Beside long kernels of your own, a compressed copy waits for SMs, and can be
/// slower than a plain one.
///
/// **Without kernels.** Under `kernels::never`, `compression::lossless` is ignored, and a copy to
/// or from a compressed buffer throws.
///
/// **First use.** The first compressed buffer, copy or message on a GPU loads the kernels, which
/// waits for the work queued on that GPU. The driver compiles them once, and keeps them in its
/// cache.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <type_traits>

#include <gpuferry/compressed_span.hpp>
#include <gpuferry/device.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns pinned host memory that holds `__nv_bfloat16`, `__half` or `float` values, compressed
/// without loss.
///
/// The buffer is an operand of `copy`, `explain` and the batches of pairs, also when they are
/// prepared or captured in a graph. Nothing else reaches the values, which start unspecified. Any
/// bit patterns fit. The format is private to the process, so the buffer cannot be saved or sent.
///
/// It may be destroyed with copies in flight, and the destructor does not block.
template <class T>
class compressed_host_buffer {
  static_assert(compressible<T> && !std::is_const_v<T>,
                "gpuferry: a compressed buffer holds __nv_bfloat16, __half or float");

 public:
  /// The type of the values.
  using value_type = T;

  /// A part starts at a multiple of this many elements (1,024), and ends at such a multiple or at
  /// the buffer's end.
  static constexpr std::size_t granularity = detail::compression_granularity;

  /// Makes an empty buffer.
  compressed_host_buffer() = default;

  /// Pins room for any `size` values.
  ///
  /// That is 1.02 times their size, after `size` is rounded up to a multiple of `granularity`.
  ///
  /// **Blocks** and throws as `pinned_host_buffer(n)` does. The first buffer on a GPU also loads
  /// the compression kernels, which waits for that GPU.
  explicit compressed_host_buffer(std::size_t size)
      : storage_{detail::allocate_compressed(size, format, detail::any_device)} {}

  /// Pins room for any `size` values on the NUMA node of the GPU `through`.
  compressed_host_buffer(std::size_t size, device through)
      : storage_{detail::allocate_compressed(size, format, through.id())} {}

  /// The number of values.
  [[nodiscard]] std::size_t size() const noexcept { return size_bytes() / sizeof(T); }
  /// The size of the values before compression.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return storage_.bytes(); }
  [[nodiscard]] bool empty() const noexcept { return size_bytes() == 0; }

  /// The size of the values after compression, which is what a copy of them moves.
  ///
  /// It is at least 0.71 of `size_bytes()` for bfloat16, 0.85 for float32 and 0.90 for float16,
  /// even for zeros, and at most 1.01. Trained weights are near the lower bound. Values after a
  /// ReLU shrink little.
  ///
  /// **Blocks** until the copies into the buffer have completed. It does not wait for a graph's
  /// launch, so synchronize with that yourself.
  ///
  /// **Throws** `invalid_argument` if the buffer has been moved from, or the stream of such a copy
  /// is capturing a graph.
  [[nodiscard]] std::size_t stored_bytes() const {
    return detail::stored_bytes_of(detail::access::contents(span()));
  }

  /// The pinned memory that the buffer holds now.
  [[nodiscard]] std::size_t capacity_bytes() const {
    return storage_.alloc() != nullptr ? detail::capacity_of(*storage_.alloc()) : 0;
  }

  /// Frees the pinned memory beyond `stored_bytes()`.
  ///
  /// Views stay valid. The next copy into the buffer pins the room again.
  ///
  /// **Graphs.** It does nothing while a graph holds the buffer, and CUDA may let a graph do so for
  /// a moment after it is destroyed. So shrink the buffer before the capture.
  ///
  /// **Blocks** until all the buffer's copies have completed, and then waits for the GPU as
  /// `cudaFreeHost` does.
  ///
  /// **Throws** as `stored_bytes` does, or `out_of_memory`. The values then stay as they were.
  void shrink_to_fit() {
    if (storage_.alloc() != nullptr) {
      detail::shrink_compressed(*storage_.alloc());
    }
  }

  /// A view of the whole buffer.
  [[nodiscard]] compressed_span<T> span() { return whole<T>(); }
  /// A read-only view of the whole buffer.
  [[nodiscard]] compressed_span<const T> span() const { return whole<const T>(); }

  // NOLINTBEGIN(google-explicit-constructor): a buffer can be passed where a span is wanted.
  /// Converts to a view of the whole buffer.
  operator compressed_span<T>() { return span(); }
  /// Converts to a read-only view of the whole buffer.
  operator compressed_span<const T>() const { return span(); }
  // NOLINTEND(google-explicit-constructor)

  /// A view from `offset` to the end; see `compressed_span::subspan`.
  [[nodiscard]] auto subspan(std::size_t offset) { return span().subspan(offset); }
  /// A read-only view from `offset` to the end; see `compressed_span::subspan`.
  [[nodiscard]] auto subspan(std::size_t offset) const { return span().subspan(offset); }
  /// A view of `count` elements from `offset`; see `compressed_span::subspan`.
  [[nodiscard]] auto subspan(std::size_t offset, std::size_t count) {
    return span().subspan(offset, count);
  }
  /// A read-only view of `count` elements from `offset`; see `compressed_span::subspan`.
  [[nodiscard]] auto subspan(std::size_t offset, std::size_t count) const {
    return span().subspan(offset, count);
  }
  /// A view of the first `count` elements; see `compressed_span::subspan`.
  [[nodiscard]] auto first(std::size_t count) { return span().first(count); }
  /// A read-only view of the first `count` elements; see `compressed_span::subspan`.
  [[nodiscard]] auto first(std::size_t count) const { return span().first(count); }

 private:
  static constexpr detail::float_format format = detail::float_format_of<T>;

  template <class U>
  [[nodiscard]] compressed_span<U> whole() const {
    return detail::access::make<compressed_span<U>>(
        detail::memory_ref{storage_.data(), storage_.bytes(), storage_.alloc()});
  }

  detail::storage storage_;
};

}  // namespace GPUFERRY_NAMESPACE
