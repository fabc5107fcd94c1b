#pragma once

/// \file
/// `device_span<T>` and `host_span<T>`: views of memory that something else owns.
///
/// Make one as `device_span{pointer, count}` or `host_span{pointer, count}`. `T` can be deduced.
/// The count is in elements and may be any integer; a negative one throws. A buffer converts to its
/// span, and a span of `T` to a span of `const T`. A span must not be used after its buffer is
/// destroyed.
///
/// | Member | Meaning |
/// | --- | --- |
/// | `data()`, `size()`, `size_bytes()`, `empty()` | As for `std::span` |
/// | `subspan(offset)`, `subspan(offset, count)`, `first(count)` | A part, which must be in range |
/// | `as<U>()` | The same bytes as elements of `U`; the size and alignment must fit |
/// | `begin()`, `end()`, `[]` | The elements; for a `device_span`, only in device code |
///
/// A failed check throws `invalid_argument` in host code, and traps in device code.
///
/// **Kernels** can take a `device_span`, or a `host_span` of pinned memory, and use `[]`, a
/// range-based `for`, `data`, `size`, `subspan` and `first`. In host code a `device_span` is not a
/// range and indexing it does not compile, so no host algorithm can run over it by mistake.
///
/// **Kinds of memory.** A `device_span` is of device or managed memory, and a copy refuses one that
/// points to host memory. A `host_span` may be of pageable, pinned, registered or managed memory;
/// the library asks CUDA which.
///
/// **Device variables.** For a `__device__` or `__constant__` variable, make a `device_span` of the
/// address that `cudaGetSymbolAddress` gives. In host code the variable's name refers to a
/// placeholder in host memory, which the library refuses. It cannot recognise a pointer into the
/// middle of such a placeholder, or a variable of another shared library.

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <gpuferry/detail/api/arguments.hpp>
#include <gpuferry/element.hpp>

#if defined(__CUDACC__)
#define GPUFERRY_DETAIL_HOST_DEVICE __host__ __device__
#else
#define GPUFERRY_DETAIL_HOST_DEVICE
#endif

namespace GPUFERRY_NAMESPACE {

namespace detail {

enum class space { host, device };

template <class From, class To>
concept adds_const = std::is_same_v<const From, To> || std::is_same_v<From, To>;

template <class From, class To>
using like_const = std::conditional_t<std::is_const_v<From>, const To, To>;

namespace adl_barrier {

template <class T>
class device_span;
template <class T>
class host_span;

template <class T, space Space>
using basic_span = std::conditional_t<Space == space::host, host_span<T>, device_span<T>>;

#if defined(__CUDACC__)
/// Enough for a range-based `for`, and on purpose no standard iterator: a device span must not pass
/// for a range, which host code would convert to a `std::span` or hand to an algorithm.
template <class T>
struct device_cursor {
  T* at;

  __device__ T& operator*() const noexcept { return *at; }
  __device__ void operator++() noexcept { ++at; }
  __device__ bool operator!=(device_cursor other) const noexcept { return at != other.at; }
};
#endif

/// A view of elements that something else owns. A view made from a buffer remembers the buffer,
/// whose memory then outlives the view's copies.
template <class T, space Space>
class span_base {
  static_assert(element<T>, "gpuferry: the element type must be safe to copy bitwise");
  static constexpr bool on_host = Space == space::host;
  using view = basic_span<T, Space>;

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  span_base() = default;

  /// Views `size` elements at `data`. Throws `invalid_argument` if their size in bytes overflows.
  GPUFERRY_DETAIL_HOST_DEVICE span_base(T* data, std::size_t size) : data_{data}, size_{size} {
#if !defined(__CUDA_ARCH__)
    static_cast<void>(checked_bytes(size, sizeof(T)));
#endif
  }

  /// The same for a signed size. A negative one throws `invalid_argument`, and traps in device
  /// code.
  template <std::signed_integral Size>
  GPUFERRY_DETAIL_HOST_DEVICE span_base(T* data, Size size) : span_base{data, not_negative(size)} {}

  template <adds_const<T> U>
  // NOLINTNEXTLINE(google-explicit-constructor)
  GPUFERRY_DETAIL_HOST_DEVICE span_base(const span_base<U, Space>& other) noexcept
      : data_{other.data_}, size_{other.size_}, owner_{other.owner_} {}

  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE T* data() const noexcept { return data_; }
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE std::size_t size() const noexcept { return size_; }
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE std::size_t size_bytes() const noexcept {
    return size_ * sizeof(T);
  }

  // Kernels can use a host span of pinned memory.
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE T* begin() const noexcept requires on_host {
    return data_;
  }
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE T* end() const noexcept requires on_host {
    return data_ + size_;
  }
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE T& operator[](
      std::size_t index) const noexcept requires on_host {
    return data_[index];
  }

#if defined(__CUDACC__)
  // Only device code can call these.
  [[nodiscard]] __device__ device_cursor<T> begin() const noexcept requires(!on_host) {
    return {data_};
  }
  [[nodiscard]] __device__ device_cursor<T> end() const noexcept requires(!on_host) {
    return {data_ + size_};
  }
  [[nodiscard]] __device__ T& operator[](std::size_t index) const noexcept requires(!on_host) {
    return data_[index];
  }
#endif

  /// Views `count` elements from `offset`. Throws `invalid_argument` unless they are all inside; in
  /// device code it traps.
  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE view subspan(std::size_t offset,
                                                         std::size_t count) const {
    if (offset > size_ || count > size_ - offset) {
#if defined(__CUDA_ARCH__)
      __trap();
#else
      throw_invalid_argument(
          "gpuferry: a subspan of %zu elements at offset %zu is out of range of %zu elements",
          count, offset, size_);
#endif
    }
    return {data_ + offset, count, owner_};
  }

  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE view subspan(std::size_t offset) const {
    return subspan(offset, offset < size_ ? size_ - offset : 0);
  }

  [[nodiscard]] GPUFERRY_DETAIL_HOST_DEVICE view first(std::size_t count) const {
    return subspan(0, count);
  }

  /// The same bytes as elements of `U`. Throws `invalid_argument` if size or alignment do not fit.
  template <class U>
  [[nodiscard]] basic_span<like_const<T, U>, Space> as() const {
    if (size_bytes() % sizeof(U) != 0) {
      throw_invalid_argument(
          "gpuferry: a size of %zu bytes is not a multiple of the element size, %zu", size_bytes(),
          sizeof(U));
    }
    if (address_of(data_) % alignof(U) != 0) {
      throw_invalid_argument(
          "gpuferry: address %p is not aligned to the %zu bytes that the element type needs",
          static_cast<const void*>(data_), alignof(U));
    }
    return {reinterpret_cast<like_const<T, U>*>(data_), size_bytes() / sizeof(U), owner_};
  }

 protected:
  GPUFERRY_DETAIL_HOST_DEVICE span_base(T* data, std::size_t size, allocation* owner) noexcept
      : data_{data}, size_{size}, owner_{owner} {}

 private:
  template <class, space>
  friend class span_base;
  friend access;

  GPUFERRY_DETAIL_HOST_DEVICE static std::size_t not_negative(std::intmax_t size) {
    if (size < 0) {
#if defined(__CUDA_ARCH__)
      __trap();
#else
      throw_invalid_argument("gpuferry: a span cannot have the negative size %jd", size);
#endif
    }
    return static_cast<std::size_t>(size);
  }

  [[nodiscard]] memory_ref contents() const noexcept {
    return {reinterpret_cast<std::byte*>(const_cast<value_type*>(data_)), size_bytes(), owner_,
            !on_host};
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  allocation* owner_ = nullptr;
};

// These are classes, since only GCC deduces the arguments of an alias.

/// Borrows device or managed memory: `device_span{pointer, count}`.
///
/// A kernel can take it as an argument, index it and loop over it; host code cannot reach its
/// elements. The description of `span.hpp` lists its members.
template <class T>
class device_span : public span_base<T, space::device> {
 public:
  using span_base<T, space::device>::span_base;

 private:
  // GCC checks the access to an inherited constructor here too.
  template <class, space>
  friend class span_base;
  friend access;
};

template <class T, class Size>
device_span(T*, Size) -> device_span<T>;

/// Borrows host memory, and is a contiguous range: `host_span{pointer, count}`.
///
/// The description of `span.hpp` lists its members.
template <class T>
class host_span : public span_base<T, space::host> {
 public:
  using span_base<T, space::host>::span_base;

 private:
  // GCC checks the access to an inherited constructor here too.
  template <class, space>
  friend class span_base;
  friend access;
};

template <class T, class Size>
host_span(T*, Size) -> host_span<T>;

}  // namespace adl_barrier

using adl_barrier::basic_span;

}  // namespace detail

using detail::adl_barrier::device_span;
using detail::adl_barrier::host_span;

/// Views `size` bytes of untyped device memory, such as those of an `rmm::device_buffer`.
[[nodiscard]] inline device_span<std::byte> device_bytes(void* data, std::size_t size) {
  return {static_cast<std::byte*>(data), size};
}

/// The same for const memory.
[[nodiscard]] inline device_span<const std::byte> device_bytes(const void* data, std::size_t size) {
  return {static_cast<const std::byte*>(data), size};
}

}  // namespace GPUFERRY_NAMESPACE

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<gpuferry::host_span<T>> = true;
