#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/span.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Owns an allocation, and hands it back to the heap that made it.
class storage {
 public:
  storage() = default;
  explicit storage(const allocation_handle& held) noexcept : held_{held} {}

  storage(storage&& other) noexcept
      : held_{std::exchange(other.held_, {})},
        moved_from_{std::exchange(other.moved_from_, true)} {}

  storage& operator=(storage&& other) noexcept {
    storage taken{std::move(other)};
    std::swap(held_, taken.held_);
    std::swap(moved_from_, taken.moved_from_);
    return *this;
  }

  ~storage() {
    if (held_.alloc != nullptr) {
      held_.end(*held_.alloc, nullptr);
    }
  }

  [[nodiscard]] std::byte* data() const noexcept { return held_.data; }
  [[nodiscard]] std::size_t bytes() const noexcept { return held_.bytes; }

  /// Null for an empty buffer.
  [[nodiscard]] allocation* alloc() const {
    if (moved_from_) {
      throw_invalid_argument("gpuferry: the buffer has been moved from");
    }
    return held_.alloc;
  }

  void used_on(const stream_handle& stream) const {
    if (allocation* const used = alloc()) {
      record_stream(*used, stream);
    }
  }

  void reset(const stream_handle& stream) {
    if (held_.alloc != nullptr) {
      retire_after(held_, stream);
    }
    held_ = {};
    moved_from_ = false;
  }

 private:
  allocation_handle held_;
  bool moved_from_ = false;
};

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

  [[nodiscard]] view span() { return access::make<view>(data(), size(), storage_.alloc()); }
  [[nodiscard]] const_view span() const {
    return access::make<const_view>(data(), size(), storage_.alloc());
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

 protected:
  basic_buffer() = default;
  explicit basic_buffer(const allocation_handle& memory) noexcept : storage_{memory} {}

  [[nodiscard]] storage& memory() noexcept { return storage_; }
  [[nodiscard]] const storage& memory() const noexcept { return storage_; }

 private:
  storage storage_;
};

}  // namespace adl_barrier

using adl_barrier::basic_buffer;

}  // namespace GPUFERRY_NAMESPACE::detail
