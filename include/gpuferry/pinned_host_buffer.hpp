#pragma once

/// \file
/// Pinned host memory that may be destroyed while copies of it are in flight.

#include <gpuferry/version.hpp>

#include <cstddef>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns uninitialised pinned host memory that every GPU can reach.
///
/// It is move-only, and a contiguous range. Its allocation is rounded up to whole pages.
///
/// **Members.** It also has `data()`, `size()`, `size_bytes()`, `empty()`, `subspan(offset)`,
/// `subspan(offset, count)`, `first(count)` and `as<U>()`, as a `host_span` does. `span()` gives
/// that span, and the buffer converts to it.
///
/// **Lifetime.** The destructor does not block. As with a plain `device_buffer`, the memory is not
/// freed or reused until its copies, and all other work queued before the destructor, have
/// completed. It is then kept for later buffers, within `settings::pinned_cache`.
///
/// **Blocks.** The constructors block in the cases that `resources.hpp` lists. If the cache has
/// suitable memory that a busy GPU might still use, they wait for it no longer than pinning new
/// memory would take.
///
/// **Throws.** The constructors never fall back to pageable memory. They throw `out_of_memory` if
/// the system will not pin that much, `invalid_argument` if the size in bytes overflows, and
/// `cuda_error` if CUDA reports another failure.
template <class T>
class pinned_host_buffer : public detail::basic_buffer<T, detail::space::host> {
  using base = detail::basic_buffer<T, detail::space::host>;

 public:
  /// An empty buffer.
  pinned_host_buffer() = default;

  /// Allocates `size` elements.
  ///
  /// Pinning needs a CUDA context. This uses the primary context of the current device, or of any
  /// device in use. If there is none, it creates one on the first `device` that the program
  /// constructed, or else on device 0.
  explicit pinned_host_buffer(std::size_t size)
      : base{detail::allocate_pinned(detail::checked_bytes(size, sizeof(T)), detail::any_device)} {}

  /// Allocates `size` elements on this GPU's NUMA node. It pins them through that GPU's context,
  /// and creates no other.
  pinned_host_buffer(std::size_t size, device through)
      : base{detail::allocate_pinned(detail::checked_bytes(size, sizeof(T)), through.id())} {}

  /// Keeps the memory from being freed or reused while your own work on the stream, such as a
  /// kernel, uses it.
  ///
  /// For a `gpuferry::stream`, one call covers all work on it until the buffer is destroyed. For a
  /// raw stream it covers only the work queued so far, so call it after the launch.
  ///
  /// **Throws** `invalid_argument` if the buffer has been moved from, and `cuda_error` if CUDA
  /// reports a failure.
  void used_on(stream_ref stream) const { this->memory().used_on(detail::handle_of(stream)); }

  [[nodiscard]] T* begin() noexcept { return this->data(); }
  [[nodiscard]] T* end() noexcept { return this->data() + this->size(); }
  [[nodiscard]] const T* begin() const noexcept { return this->data(); }
  [[nodiscard]] const T* end() const noexcept { return this->data() + this->size(); }
  /// The element at `index`, which is not checked.
  [[nodiscard]] T& operator[](std::size_t index) noexcept { return this->data()[index]; }
  /// The same for a const buffer.
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept {
    return this->data()[index];
  }
};

}  // namespace GPUFERRY_NAMESPACE
