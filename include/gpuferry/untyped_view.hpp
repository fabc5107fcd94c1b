#pragma once

/// \file
/// Strided arrays whose element size and rank are known only at run time, as in a language binding.

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/api/ranges.hpp>
#include <gpuferry/detail/api/strided_ref.hpp>

namespace GPUFERRY_NAMESPACE {

namespace detail {

/// A parameter that takes any contiguous range of integers, or a braced list of them.
class integer_list {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  /// Lets a braced list mix signed and unsigned numbers.
  struct integer {
    template <std::integral T>
    integer(T given) noexcept : value{static_cast<std::ptrdiff_t>(given)} {}

    std::ptrdiff_t value;
  };

  integer_list() = default;
  integer_list(std::nullptr_t) noexcept {}
  integer_list(const std::initializer_list<integer>& list) noexcept
      : integer_list(list.begin(), list.size()) {}

  template <class Range>
  requires std::integral<range_element_t<const Range>> integer_list(const Range& range)
      : integer_list(elements_of(range).data(), elements_of(range).size()) {
    static_assert(!device_container<const Range>,
                  "gpuferry: extents and strides must be in host memory");
  }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::ptrdiff_t operator[](std::size_t index) const { return at_(data_, index); }

 private:
  template <class T>
  integer_list(const T* data, std::size_t size) noexcept
      : data_{data}, size_{size}, at_{[](const void* list, std::size_t index) {
          return integer{static_cast<const T*>(list)[index]}.value;
        }} {}

  const void* data_ = nullptr;
  std::size_t size_ = 0;
  std::ptrdiff_t (*at_)(const void*, std::size_t) = nullptr;
};

/// Checks the arguments of an untyped view.
[[nodiscard]] inline strided_ref refer_to_untyped(const void* data, std::size_t element_size,
                                                  const integer_list& extents,
                                                  const integer_list& strides,
                                                  std::size_t stride_unit) {
  const auto require_positive = [](std::size_t bytes, const char* name) {
    if (static_cast<std::ptrdiff_t>(bytes) < 1) {
      throw_invalid_argument("gpuferry: the %s is %td bytes, but must be at least 1", name,
                             static_cast<std::ptrdiff_t>(bytes));
    }
  };
  require_positive(element_size, "element size");
  require_positive(stride_unit, "unit of the strides");
  if (strides.size() != 0 && strides.size() != extents.size()) {
    throw_invalid_argument("gpuferry: a view of %zu extents cannot have %zu strides",
                           extents.size(), strides.size());
  }
  bool empty = false;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] < 0) {
      throw_invalid_argument("gpuferry: extents[%zu] is the negative extent %td", axis,
                             extents[axis]);
    }
    empty = empty || extents[axis] == 0;
  }

  strided_ref made{{static_cast<std::byte*>(const_cast<void*>(data))}};
  std::size_t packed = element_size;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    const auto extent = static_cast<std::size_t>(extents[axis]);
    if (empty) {  // Its strides may be anything.
      made.add_outer_axis(extent, 0);
    } else if (strides.size() == 0) {
      made.add_outer_axis(extent, 1, std::exchange(packed, checked_bytes(extent, packed)));
    } else {
      made.add_outer_axis(extent, strides[axis], stride_unit);
    }
  }
  return made;
}

}  // namespace detail

/// Borrows a strided array in any kind of memory. Use it as `untyped_view` or `const_untyped_view`.
///
/// It is an operand of `copy`, `explain` and `copy_pair`, and so of batches and `exchange`. The
/// other operand is any view or contiguous range with elements of the same size, or a contiguous
/// range of `std::byte`.
template <class Void>
requires std::is_void_v<Void>
class basic_untyped_view {
 public:
  /// Describes the array, and keeps its own copy of the extents and strides.
  ///
  /// - `data` points to the element whose indices are all 0.
  /// - `element_size` is in bytes.
  /// - `extents` has one entry for each axis, outermost first. It is a braced list, or a contiguous
  ///   range of any integers in host memory. With no entries, the view is of one element.
  /// - `strides` is given in the same way, and they may be negative or 0. No entries, or `nullptr`,
  ///   mean a dense array in row-major order.
  /// - `stride_unit` is the number of bytes that a stride of 1 spans. For strides in elements, pass
  ///   `element_size`.
  ///
  /// **Throws** `invalid_argument` if `element_size` or `stride_unit` is 0, an extent is negative,
  /// the lists differ in length, or a stride in bytes overflows.
  basic_untyped_view(Void* data, std::size_t element_size, const detail::integer_list& extents,
                     const detail::integer_list& strides = {}, std::size_t stride_unit = 1)
      : place_{detail::refer_to_untyped(data, element_size, extents, strides, stride_unit)},
        element_size_{element_size} {}

  /// Converts a writable view to a const one.
  template <std::same_as<void> Writable>
  requires std::is_const_v<Void>
  // NOLINTNEXTLINE(google-explicit-constructor)
  basic_untyped_view(const basic_untyped_view<Writable>& other)
      : place_{detail::access::contents(other)}, element_size_{other.element_size()} {}

  /// The element whose indices are all 0.
  [[nodiscard]] Void* data() const noexcept { return place_.memory.data; }
  /// The size of an element in bytes.
  [[nodiscard]] std::size_t element_size() const noexcept { return element_size_; }
  /// The number of axes.
  [[nodiscard]] std::size_t rank() const noexcept { return place_.rank; }

  /// The number of elements along an axis. Axis 0 is the outermost, and an axis beyond the rank has
  /// one element.
  [[nodiscard]] std::size_t extent(std::size_t axis) const noexcept { return at(axis).extent; }

  /// The stride of an axis in bytes. It is 0 for an axis of one element, and in an empty view.
  [[nodiscard]] std::ptrdiff_t stride(std::size_t axis) const noexcept { return at(axis).stride; }

  /// The same view, declared to be of device or managed memory, as a `device_span` is. A copy then
  /// refuses a host pointer, and memory that has been freed.
  [[nodiscard]] basic_untyped_view as_device_memory() const {
    basic_untyped_view declared = *this;
    declared.place_.memory.declared_on_device = true;
    return declared;
  }

 private:
  friend detail::access;

  [[nodiscard]] const detail::strided_ref& contents() const noexcept { return place_; }

  [[nodiscard]] detail::strided_ref::axis at(std::size_t axis) const noexcept {
    return place_[axis < rank() ? rank() - 1 - axis : axis];
  }

  detail::strided_ref place_;
  std::size_t element_size_;
};

/// An untyped view of writable memory.
using untyped_view = basic_untyped_view<void>;
/// An untyped view of const memory, for a source.
using const_untyped_view = basic_untyped_view<const void>;

}  // namespace GPUFERRY_NAMESPACE
