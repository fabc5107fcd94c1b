#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <type_traits>

#include <gpuferry/compressed_span.hpp>
#include <gpuferry/device.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns pinned host memory that holds floating-point values without loss, in a form that crosses a
/// GPU's link sooner. A GPU compresses and decompresses them as they are copied, with kernels. Any
/// bits fit; trained bfloat16 weights take about 0.71 of their size. Only `copy` and the batches of
/// pairs reach the values, which start unspecified. It may be destroyed with copies in flight.
template <class T>
class compressed_host_buffer {
  static_assert(compressible<T> && !std::is_const_v<T>,
                "gpuferry: a compressed buffer holds __nv_bfloat16, __half or float");

 public:
  using value_type = T;

  /// A part starts at a multiple of this many elements, and ends at one or at the buffer's end.
  static constexpr std::size_t granularity = detail::compression_granularity;

  compressed_host_buffer() = default;

  /// Pins room for any `size` values, as `pinned_host_buffer` does, and throws as that does. The
  /// first on a device loads the codec's kernels, which may wait for that GPU.
  explicit compressed_host_buffer(std::size_t size)
      : storage_{detail::allocate_compressed(size, format, detail::any_device)} {}

  /// Lies on this device's NUMA node.
  compressed_host_buffer(std::size_t size, device through)
      : storage_{detail::allocate_compressed(size, format, through.id())} {}

  [[nodiscard]] std::size_t size() const noexcept { return size_bytes() / sizeof(T); }
  /// Of the values, before compression.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return storage_.bytes(); }
  [[nodiscard]] bool empty() const noexcept { return size_bytes() == 0; }

  /// What the values take, and a copy of them moves. It waits for the copies into the buffer, but
  /// not for a graph's: synchronize with those yourself.
  /// @throws invalid_argument if the buffer has been moved from, or such a copy's stream is
  /// capturing.
  [[nodiscard]] std::size_t stored_bytes() const {
    return detail::stored_bytes_of(detail::access::contents(span()));
  }

  /// The pinned memory that it holds.
  [[nodiscard]] std::size_t capacity_bytes() const {
    return storage_.alloc() != nullptr ? detail::capacity_of(*storage_.alloc()) : 0;
  }

  /// Waits for the buffer's copies, and frees the room that its values do not need. As any
  /// unpinning does, that waits for the GPU. Views stay valid, and the next copy into it allocates
  /// the room again. It does nothing while a graph holds the buffer.
  /// @throws As `stored_bytes` does, and `out_of_memory`. The values stay as they were.
  void shrink_to_fit() {
    if (storage_.alloc() != nullptr) {
      detail::shrink_compressed(*storage_.alloc());
    }
  }

  [[nodiscard]] compressed_span<T> span() { return whole<T>(); }
  [[nodiscard]] compressed_span<const T> span() const { return whole<const T>(); }

  // NOLINTBEGIN(google-explicit-constructor): a buffer can be passed where a span is wanted.
  operator compressed_span<T>() { return span(); }
  operator compressed_span<const T>() const { return span(); }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] auto subspan(std::size_t offset) { return span().subspan(offset); }
  [[nodiscard]] auto subspan(std::size_t offset) const { return span().subspan(offset); }
  [[nodiscard]] auto subspan(std::size_t offset, std::size_t count) {
    return span().subspan(offset, count);
  }
  [[nodiscard]] auto subspan(std::size_t offset, std::size_t count) const {
    return span().subspan(offset, count);
  }
  [[nodiscard]] auto first(std::size_t count) { return span().first(count); }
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
