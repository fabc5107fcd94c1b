#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <gpuferry/detail/arguments/range_shapes.hpp>
#include <gpuferry/detail/basic_buffer.hpp>
#include <gpuferry/span.hpp>

namespace gpuferry {

namespace detail {

template <class T, space Space>
[[nodiscard]] basic_span<T, Space> library_view(const basic_span<T, Space>& view) noexcept {
  return view;
}
template <class T, space Space>
[[nodiscard]] basic_span<T, Space> library_view(basic_buffer<T, Space>& buffer) {
  return buffer.span();
}
template <class T, space Space>
[[nodiscard]] basic_span<const T, Space> library_view(const basic_buffer<T, Space>& buffer) {
  return buffer.span();
}

template <class R>
concept library_memory = requires(R& memory) {
  detail::library_view(memory);
};

template <class R>
concept foreign_range = !library_memory<R> && contiguous<R>;

/// A container that owns its elements and dies at the end of the caller's statement.
template <class R>
concept temporary_container =
    foreign_range<R> && !std::is_lvalue_reference_v<R> && !borrows_elements<R>;

}  // namespace detail

/// Memory that `copy` accepts: a buffer, a span, or any contiguous range, such as `std::vector`,
/// `thrust::device_vector` or `rmm::device_uvector`. CUDA is asked where a range's elements are.
template <class R>
concept copy_operand = detail::library_memory<R> || detail::foreign_range<R>;

namespace detail {

template <copy_operand R>
[[nodiscard]] auto view_of(R& memory) {
  if constexpr (library_memory<R>) {
    return detail::library_view(memory);
  } else {
    const auto elements = detail::elements_of(memory);
    constexpr space where = device_container<R> ? space::device : space::host;
    return basic_span<range_element_t<R>, where>{elements.data(), elements.size()};
  }
}

template <copy_operand R>
using view_t = decltype(detail::view_of(std::declval<R&>()));

/// A temporary container or buffer, which no view may outlive.
template <class R>
concept temporary_owner = temporary_container<R> ||
    (library_memory<R> && !std::is_lvalue_reference_v<R> &&
     !std::is_copy_constructible_v<std::decay_t<R>>);

template <copy_operand R>
using element_t = typename view_t<R>::element_type;

/// `R` is the type that a forwarding reference deduced for `memory`.
template <copy_operand R>
[[nodiscard]] memory_ref refer_to(std::remove_reference_t<R>& memory) {
  memory_ref found = access::contents(detail::view_of(memory));
  found.temporary = temporary_container<R>;
  // A device container's allocator may well give pinned memory.
  found.declared_on_device = found.declared_on_device && library_memory<R>;
  return found;
}

template <class To, class From>
constexpr void require_copyable() noexcept {
  static_assert(!std::is_const_v<To>, "gpuferry: the destination of a copy must not be const");
  static_assert(std::is_same_v<const To, const From>,
                "gpuferry: source and destination must have the same element type; to copy raw "
                "bytes, use as_bytes and as_writable_bytes");
}

template <class Dst, class Src>
[[nodiscard]] endpoints endpoints_of(std::remove_reference_t<Dst>& dst,
                                     std::remove_reference_t<Src>& src) {
  require_copyable<element_t<Dst>, element_t<Src>>();
  return {refer_to<Dst>(dst), refer_to<Src>(src)};
}

template <class Dst, class Src>
[[nodiscard]] endpoints equal_endpoints(std::remove_reference_t<Dst>& dst,
                                        std::remove_reference_t<Src>& src) {
  const endpoints both = endpoints_of<Dst, Src>(dst, src);
  if (both.dst.bytes != both.src.bytes) {
    throw_invalid_argument(
        "gpuferry: copy needs equal sizes, but the destination has %zu elements and the source "
        "%zu; select a part with subspan or first",
        both.dst.bytes / sizeof(element_t<Dst>), both.src.bytes / sizeof(element_t<Dst>));
  }
  return both;
}

}  // namespace detail

/// The operand's memory as read-only bytes.
template <copy_operand R>
[[nodiscard]] auto as_bytes(R&& memory) {
  static_assert(!detail::temporary_container<R>, "gpuferry: a view of a temporary would dangle");
  return detail::view_of(memory).template as<const std::byte>();
}

/// The operand's memory as bytes.
template <copy_operand R>
[[nodiscard]] auto as_writable_bytes(R&& memory) {
  static_assert(!detail::temporary_container<R>, "gpuferry: a view of a temporary would dangle");
  static_assert(!std::is_const_v<detail::element_t<R>>, "gpuferry: the memory is const");
  return detail::view_of(memory).template as<std::byte>();
}

}  // namespace gpuferry
