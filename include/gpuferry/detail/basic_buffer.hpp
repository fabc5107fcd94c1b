#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/storage.hpp>
#include <gpuferry/span.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry::detail {

namespace adl_barrier {

/// What device and pinned buffers have in common. Their elements start uninitialised.
template <class T, space Space>
class basic_buffer {
  static_assert(element<T> && !std::is_const_v<T>,
                "gpuferry: the element type must be safe to copy bitwise, and not const");

  using view = basic_span<T, Space>;
  using const_view = basic_span<const T, Space>;

 public:
  using value_type = T;

  [[nodiscard]] T* data() noexcept { return reinterpret_cast<T*>(storage_.data()); }
  [[nodiscard]] const T* data() const noexcept { return reinterpret_cast<T*>(storage_.data()); }
  [[nodiscard]] std::size_t size() const noexcept { return size_bytes() / sizeof(T); }
  [[nodiscard]] std::size_t size_bytes() const noexcept { return storage_.bytes(); }
  [[nodiscard]] bool empty() const noexcept { return size_bytes() == 0; }

  [[nodiscard]] view span() { return access::make<view>(data(), size(), storage_.block()); }
  [[nodiscard]] const_view span() const {
    return access::make<const_view>(data(), size(), storage_.block());
  }

  // NOLINTBEGIN(google-explicit-constructor): a buffer can be passed where a span is wanted.
  operator view() { return span(); }
  operator const_view() const { return span(); }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] view subspan(std::size_t offset) { return span().subspan(offset); }
  [[nodiscard]] const_view subspan(std::size_t offset) const { return span().subspan(offset); }
  [[nodiscard]] view subspan(std::size_t offset, std::size_t count) {
    return span().subspan(offset, count);
  }
  [[nodiscard]] const_view subspan(std::size_t offset, std::size_t count) const {
    return span().subspan(offset, count);
  }
  [[nodiscard]] view first(std::size_t count) { return span().first(count); }
  [[nodiscard]] const_view first(std::size_t count) const { return span().first(count); }

  template <class U>
  [[nodiscard]] basic_span<U, Space> as() {
    return span().template as<U>();
  }
  template <class U>
  [[nodiscard]] basic_span<const U, Space> as() const {
    return span().template as<U>();
  }

  /// Keeps the memory alive for your own work on the stream. A `stream` counts until the buffer is
  /// destroyed; a raw handle counts for the work queued so far, so call this after the launch.
  /// Work queued on the stream afterwards also waits for a pool buffer's allocation.
  void used_on(stream_ref stream) const { storage_.used_on(stream); }

 protected:
  basic_buffer() = default;
  explicit basic_buffer(storage memory) noexcept : storage_{std::move(memory)} {}

  [[nodiscard]] storage& memory() noexcept { return storage_; }
  [[nodiscard]] const storage& memory() const noexcept { return storage_; }

 private:
  storage storage_;
};

}  // namespace adl_barrier

using adl_barrier::basic_buffer;

}  // namespace gpuferry::detail
