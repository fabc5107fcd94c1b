#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>

#include <gpuferry/detail/impl.hpp>

namespace GPUFERRY_NAMESPACE {

/// Gives a standard container the memory of a `pinned_host_buffer`, which outlives its copies even
/// if the container is destroyed or grows. Throws `gpuferry::out_of_memory` if pinning fails.
template <class T>
class pinned_allocator {
 public:
  using value_type = T;

  pinned_allocator() = default;

  template <class U>
  // NOLINTNEXTLINE(google-explicit-constructor): containers convert allocators.
  constexpr pinned_allocator(const pinned_allocator<U>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) {
    static_assert(alignof(T) <= 4 * detail::kib, "gpuferry: pinned memory is aligned to a page");
    return reinterpret_cast<T*>(
        detail::allocate_pinned(detail::checked_bytes(count, sizeof(T)), detail::any_device).data);
  }

  void deallocate(T* data, std::size_t /*count*/) noexcept { detail::retire_pinned_at(data); }

  template <class U>
  constexpr bool operator==(const pinned_allocator<U>& /*other*/) const noexcept {
    return true;
  }
};

}  // namespace GPUFERRY_NAMESPACE
