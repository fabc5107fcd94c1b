#pragma once

/// \file
/// What can be the source or destination of a copy, and how to view it as bytes.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/detail/api/ranges.hpp>
#include <gpuferry/span.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

namespace detail {

template <class T>
[[nodiscard]] device_span<T> library_view(const device_span<T>& view) noexcept {
  return view;
}
template <class T>
[[nodiscard]] host_span<T> library_view(const host_span<T>& view) noexcept {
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

/// Contiguous memory that `copy` accepts: a buffer, a span, or any sized contiguous range.
///
/// Examples are `std::vector`, `std::array`, `std::span`, `std::string`, C arrays,
/// `cuda::std::span`, Thrust's vectors and `rmm::device_uvector`. A bare pointer is not an operand,
/// since it has no size; wrap it in a span. The library asks CUDA where a range's elements are, so
/// every call treats a `std::span` over device memory as device memory.
///
/// **Kinds of memory.** Anything that `cudaMemcpyAsync` can copy is accepted: memory from any pool
/// or context, a graph's allocation, and virtual memory on the GPU or the host, even if the CPU has
/// no access to it. A span of virtual memory may cross adjacent reservations, and in a batch it may
/// have unmapped parts that no piece touches.
///
/// The library refuses a copy that starts where nothing is mapped, and leaves the other checks to
/// CUDA. CUDA reports an unmapped part, or missing access, as `cudaErrorInvalidValue`, or as a
/// fault if a kernel does the copy, as in some batches and urgent copies.
///
/// **Temporaries.** Given a temporary container, `copy` blocks until it has finished with it. A
/// captured copy, a collective and a `fill` of device memory throw instead.
template <class R>
concept copy_operand = detail::library_memory<R> || detail::foreign_range<R>;

/// A range of operands, such as one buffer for each GPU or each layer.
template <class R>
concept operand_range =
    std::ranges::forward_range<R> && copy_operand<std::ranges::range_reference_t<R>>;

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

template <class R>
concept temporary_buffer = library_memory<R> && !std::is_lvalue_reference_v<R> &&
                           !std::is_copy_constructible_v<std::decay_t<R>>;

/// A temporary container or buffer, which no view may outlive.
template <class R>
concept temporary_owner = temporary_container<R> || temporary_buffer<R>;

namespace adl_barrier {

/// A span that can be passed on, but not kept: compilers print this name for `auto kept = ...`.
template <class Span>
struct view_of_a_temporary_buffer_would_dangle : Span {
  view_of_a_temporary_buffer_would_dangle() = default;
  view_of_a_temporary_buffer_would_dangle(const view_of_a_temporary_buffer_would_dangle&) = delete;
  void operator=(const view_of_a_temporary_buffer_would_dangle&) = delete;
};

}  // namespace adl_barrier

/// The bytes of a temporary buffer. As a default argument it lasts as long as the buffer does.
template <class Byte, class R>
using temporary_bytes = adl_barrier::view_of_a_temporary_buffer_would_dangle<
    decltype(std::declval<view_t<R>>().template as<Byte>())>;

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

inline void require_equal_sizes(const endpoints& both, std::size_t element_size) {
  if (both.dst.bytes != both.src.bytes) {
    throw_invalid_argument(
        "gpuferry: copy needs equal sizes, but the destination has %zu elements and the source "
        "%zu; select a part with subspan or first",
        both.dst.bytes / element_size, both.src.bytes / element_size);
  }
}

template <class Dst, class Src>
[[nodiscard]] endpoints equal_endpoints(std::remove_reference_t<Dst>& dst,
                                        std::remove_reference_t<Src>& src) {
  const endpoints both = endpoints_of<Dst, Src>(dst, src);
  require_equal_sizes(both, sizeof(element_t<Dst>));
  return both;
}

}  // namespace detail

/// Views any operand as read-only bytes, in the same kind of memory.
///
/// The result is a `device_span` for a device buffer, span or container, and otherwise a
/// `host_span`. A temporary container does not compile, since the view would dangle.
///
/// **Throws** `invalid_argument` for a buffer that has been moved from.
template <copy_operand R>
requires(!detail::temporary_buffer<R>) [[nodiscard]] auto as_bytes(R&& memory) {
  static_assert(!detail::temporary_container<R>, "gpuferry: a view of a temporary would dangle");
  return detail::view_of(memory).template as<const std::byte>();
}

/// The same as `as_bytes` for memory that is not const, with a view that can be written.
template <copy_operand R>
requires(!detail::temporary_buffer<R>) [[nodiscard]] auto as_writable_bytes(R&& memory) {
  static_assert(!detail::temporary_container<R>, "gpuferry: a view of a temporary would dangle");
  static_assert(!std::is_const_v<detail::element_t<R>>, "gpuferry: the memory is const");
  return detail::view_of(memory).template as<std::byte>();
}

/// The same for a temporary buffer, whose view is valid only within the calling statement.
///
/// `auto kept = as_bytes(make_buffer())` does not compile. A reference to the view, or a span made
/// from it, does compile, and dangles.
template <copy_operand R>
requires detail::temporary_buffer<R>
[[nodiscard]] const auto& as_bytes(R&& memory,
                                   detail::temporary_bytes<const std::byte, R>&& view = {}) {
  using span_type = decltype(gpuferry::as_bytes(memory));
  static_cast<span_type&>(view) = gpuferry::as_bytes(memory);
  return view;
}

/// The same for a writable view of a temporary buffer.
template <copy_operand R>
requires detail::temporary_buffer<R>
[[nodiscard]] const auto& as_writable_bytes(R&& memory,
                                            detail::temporary_bytes<std::byte, R>&& view = {}) {
  using span_type = decltype(gpuferry::as_writable_bytes(memory));
  static_cast<span_type&>(view) = gpuferry::as_writable_bytes(memory);
  return view;
}

/// A call that fits no overload reaches a deleted one, whose template arguments are named for what
/// to write; every compiler prints those. The deleted overloads match worse than any other function
/// can, so they take no call from the caller's own, and `requires { copy(...); }` stays false.
namespace detail::hint {

struct write_device_span_or_host_span_of_a_pointer_and_its_count;
struct keep_the_list_in_host_memory_such_as_a_std_vector;
struct pass_dst_then_src_then_a_stream_and_no_count;
struct pass_dst_then_a_value_then_a_stream_and_no_count;
struct pass_the_memory_then_a_pitched_layout;
struct pass_the_memory_then_a_block_layout;
struct pass_a_range_with_one_stream_for_each_gpu;

/// Stands before a braced list, which `...` cannot take.
struct anything {
  template <class T>
  anything(const T&);  // NOLINT(google-explicit-constructor)
};

}  // namespace detail::hint

// Declares such an overload; the other arguments are its parameters.
#define GPUFERRY_DETAIL_HINT(function, arguments, ...)                                   \
  template <class Operands =                                                             \
                detail::hint::write_device_span_or_host_span_of_a_pointer_and_its_count, \
            class Arguments = detail::hint::arguments>                                   \
  void function(__VA_ARGS__) = delete

}  // namespace GPUFERRY_NAMESPACE
