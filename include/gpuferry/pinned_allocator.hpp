#pragma once

/// \file
/// Pinned memory for standard containers.

#include <gpuferry/version.hpp>

#include <cstddef>

#include <gpuferry/detail/impl.hpp>

namespace GPUFERRY_NAMESPACE {

/// An allocator of pinned host memory, as in `std::vector<float, pinned_allocator<float>>`.
///
/// As with a `pinned_host_buffer`, the memory is freed only after its copies have completed, even
/// if the container reallocates or is destroyed.
template <class T>
class pinned_allocator {
 public:
  using value_type = T;  ///< The type of the elements.

  /// The allocator has no state, so all instances are equal.
  pinned_allocator() = default;

  /// Converts from the allocator of another element type.
  template <class U>
  // NOLINTNEXTLINE(google-explicit-constructor): containers convert allocators.
  constexpr pinned_allocator(const pinned_allocator<U>& /*other*/) noexcept {}

  /// Allocates `count` elements, as `pinned_host_buffer` does.
  ///
  /// **Throws** `gpuferry::out_of_memory` if the system will not pin that much.
  [[nodiscard]] T* allocate(std::size_t count) {
    static_assert(alignof(T) <= 4 * detail::kib, "gpuferry: pinned memory is aligned to a page");
    return reinterpret_cast<T*>(
        detail::allocate_pinned(detail::checked_bytes(count, sizeof(T)), detail::any_device).data);
  }

  /// Releases memory from `allocate` once its copies have completed. Does not block.
  void deallocate(T* data, std::size_t /*count*/) noexcept { detail::retire_pinned_at(data); }

  template <class U>
  constexpr bool operator==(const pinned_allocator<U>& /*other*/) const noexcept {
    return true;
  }
};

}  // namespace GPUFERRY_NAMESPACE
