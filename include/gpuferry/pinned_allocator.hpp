#pragma once

#include <cstddef>

#include <gpuferry/detail/bytes.hpp>

namespace gpuferry {

namespace detail {
[[nodiscard]] void* allocate_pinned(std::size_t bytes);
void deallocate_pinned(void* data) noexcept;
}  // namespace detail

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
    return static_cast<T*>(detail::allocate_pinned(detail::checked_bytes(count, sizeof(T))));
  }

  void deallocate(T* data, std::size_t /*count*/) noexcept { detail::deallocate_pinned(data); }

  template <class U>
  constexpr bool operator==(const pinned_allocator<U>& /*other*/) const noexcept {
    return true;
  }
};

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/pinned_allocator.hpp>
#endif
