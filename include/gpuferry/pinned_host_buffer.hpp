#pragma once

#include <cstddef>
#include <optional>

#include <gpuferry/detail/basic_buffer.hpp>

namespace gpuferry {

namespace detail {

[[nodiscard]] storage pinned_storage(std::size_t bytes, std::optional<device> through);

}  // namespace detail

/// Owns uninitialised pinned host memory that every GPU can reach, and is a contiguous range. It
/// may be destroyed with copies in flight. If pinning fails it throws; it is never pageable.
template <class T>
class pinned_host_buffer : public detail::basic_buffer<T, detail::space::host> {
  using base = detail::basic_buffer<T, detail::space::host>;

 public:
  pinned_host_buffer() = default;

  /// Pinning needs a context. This uses one that exists; failing that, it makes one on the first
  /// `device` that the program named, or else on device 0.
  explicit pinned_host_buffer(std::size_t size)
      : base{detail::pinned_storage(detail::checked_bytes(size, sizeof(T)), std::nullopt)} {}

  /// Makes no context but this device's.
  pinned_host_buffer(std::size_t size, device through)
      : base{detail::pinned_storage(detail::checked_bytes(size, sizeof(T)), through)} {}

  [[nodiscard]] T* begin() noexcept { return this->data(); }
  [[nodiscard]] T* end() noexcept { return this->data() + this->size(); }
  [[nodiscard]] const T* begin() const noexcept { return this->data(); }
  [[nodiscard]] const T* end() const noexcept { return this->data() + this->size(); }
  [[nodiscard]] T& operator[](std::size_t index) noexcept { return this->data()[index]; }
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept {
    return this->data()[index];
  }
};

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/pinned_host_buffer.hpp>
#endif
