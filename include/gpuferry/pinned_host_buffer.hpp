#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns uninitialised pinned host memory that every GPU can reach, and is a contiguous range. It
/// may be destroyed with copies in flight.
///
/// The constructors take a size in elements. They never fall back to pageable memory: they throw
/// `out_of_memory` if the system will not pin that much, `invalid_argument` if the size overflows,
/// and `cuda_error` for any other failure of CUDA's.
template <class T>
class pinned_host_buffer : public detail::basic_buffer<T, detail::space::host> {
  using base = detail::basic_buffer<T, detail::space::host>;

 public:
  pinned_host_buffer() = default;

  /// Pinning needs a context. This uses one that exists; failing that, it makes one on the first
  /// `device` that the program named, or else on device 0.
  explicit pinned_host_buffer(std::size_t size)
      : base{detail::allocate_pinned(detail::checked_bytes(size, sizeof(T)), detail::any_device)} {}

  /// Lies on this device's NUMA node. It pins through that device's context, and creates no other.
  pinned_host_buffer(std::size_t size, device through)
      : base{detail::allocate_pinned(detail::checked_bytes(size, sizeof(T)), through.id())} {}

  /// Keeps the memory from being freed under your own work on the stream, such as a kernel. A
  /// `gpuferry::stream` counts until the buffer is destroyed. A raw handle counts for the work
  /// enqueued so far, so call this after the launch.
  /// @throws invalid_argument if the buffer has been moved from.
  /// @throws cuda_error if CUDA reports a failure.
  void used_on(stream_ref stream) const { this->memory().used_on(detail::handle_of(stream)); }

  [[nodiscard]] T* begin() noexcept { return this->data(); }
  [[nodiscard]] T* end() noexcept { return this->data() + this->size(); }
  [[nodiscard]] const T* begin() const noexcept { return this->data(); }
  [[nodiscard]] const T* end() const noexcept { return this->data() + this->size(); }
  [[nodiscard]] T& operator[](std::size_t index) noexcept { return this->data()[index]; }
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept {
    return this->data()[index];
  }
};

}  // namespace GPUFERRY_NAMESPACE
