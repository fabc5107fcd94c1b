#pragma once

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/copy.hpp>
#include <gpuferry/pitched_span.hpp>
#include <gpuferry/untyped_view.hpp>

namespace GPUFERRY_NAMESPACE {

namespace detail {

template <class R>
inline constexpr bool is_pitched_span = false;
template <class T>
inline constexpr bool is_pitched_span<pitched_span<T>> = true;

template <class R>
concept shaped_like_mdspan = requires(const R& view) {
  requires std::is_pointer_v<std::remove_cvref_t<decltype(view.data_handle())>>;
  { R::rank() } -> std::convertible_to<std::size_t>;
  { view.extent(0) } -> std::convertible_to<std::size_t>;
  view.stride(0);
};

/// An Eigen matrix, array, map or block that has its elements in memory.
template <class R>
concept shaped_like_matrix = !copy_operand<R> && requires(const R& matrix) {
  requires std::is_pointer_v<decltype(matrix.data())>;
  matrix.rowStride();
  matrix.colStride();
  R::IsVectorAtCompileTime;
  typename R::PlainObject;
};

/// A Kokkos view.
template <class R>
concept shaped_like_kokkos_view = !copy_operand<R> && requires(const R& view) {
  typename R::array_layout;
  requires std::is_pointer_v<decltype(view.data())>;
  view.extent(0);
  view.stride(0);
  view.use_count();
};

}  // namespace detail

/// A `pitched_span`, a view shaped like `std::mdspan` with any strided layout, an Eigen matrix or
/// block, or a Kokkos view, in any memory.
template <class R>
concept strided_operand = detail::is_pitched_span<std::remove_cvref_t<R>> ||
    detail::shaped_like_mdspan<std::remove_cvref_t<R>> ||
    detail::shaped_like_matrix<std::remove_cvref_t<R>> ||
    detail::shaped_like_kokkos_view<std::remove_cvref_t<R>>;

namespace detail {

template <class R>
concept flat_or_strided = copy_operand<R> || strided_operand<R>;

template <class R>
concept untyped = std::is_same_v<std::remove_cvref_t<R>, untyped_view> ||
    std::is_same_v<std::remove_cvref_t<R>, const_untyped_view>;

template <class R>
concept any_view = strided_operand<R> || untyped<R>;

template <class Dst, class Src>
concept strided_pair = (any_view<Dst> && (any_view<Src> || copy_operand<Src>)) ||
                       (copy_operand<Dst> && any_view<Src>);

/// A pointer to the first element, for its type.
template <class R>
requires flat_or_strided<R> || untyped<R>
[[nodiscard]] auto* first_element(R& memory) {
  if constexpr (shaped_like_mdspan<std::remove_const_t<R>>) {
    return memory.data_handle();
  } else if constexpr (any_view<R>) {
    return memory.data();
  } else {
    return detail::view_of(memory).data();
  }
}

template <class R>
using strided_element_t = std::remove_pointer_t<decltype(first_element(std::declval<R&>()))>;

template <class View>
[[nodiscard]] std::size_t rank_of(const View& view) {
  if constexpr (requires { view.rank(); }) {
    return static_cast<std::size_t>(view.rank());
  } else {
    return static_cast<std::size_t>(View::rank);
  }
}

template <class T>
[[nodiscard]] strided_ref refer_to_element(T* first) {
  return {access::contents(host_span<T>{first, 0})};
}

/// For a view that has `extent(axis)` and `stride(axis)`.
template <class View>
[[nodiscard]] strided_ref refer_to_axes(const View& view) {
  using T = strided_element_t<const View>;
  if constexpr (shaped_like_mdspan<View> && requires { typename View::reference; }) {
    static_assert(std::is_same_v<typename View::reference, T&>,
                  "gpuferry: the view's accessor must give plain references to its elements");
  }
  strided_ref found = refer_to_element(first_element(view));
  if constexpr (!requires {
                  requires View::rank()
                  == 0;
                }) {
    for (std::size_t axis = rank_of(view); axis-- > 0;) {
      const auto extent = static_cast<std::size_t>(view.extent(axis));
      found.add_outer_axis(extent, extent > 1 ? static_cast<std::ptrdiff_t>(view.stride(axis)) : 0,
                           sizeof(T));
    }
  }
  return found;
}

template <class Matrix>
[[nodiscard]] strided_ref refer_to_matrix(Matrix& matrix) {
  strided_ref found = refer_to_element(matrix.data());
  found.is_vector = Matrix::IsVectorAtCompileTime != 0;
  found.add_outer_axis(static_cast<std::size_t>(matrix.cols()), matrix.colStride(),
                       sizeof *matrix.data());
  found.add_outer_axis(static_cast<std::size_t>(matrix.rows()), matrix.rowStride(),
                       sizeof *matrix.data());
  return found;
}

/// `R` is the type that a forwarding reference deduced for `memory`.
template <class R>
[[nodiscard]] strided_ref refer_to_strided(std::remove_reference_t<R>& memory) {
  using view = std::remove_cvref_t<R>;
  if constexpr (untyped<view>) {
    return access::contents(memory);
  } else if constexpr (shaped_like_kokkos_view<view>) {
    strided_ref found = refer_to_axes(memory);
    found.memory.temporary = !std::is_lvalue_reference_v<R> && memory.use_count() == 1;
    return found;
  } else if constexpr (shaped_like_mdspan<view>) {
    return refer_to_axes(memory);
  } else if constexpr (shaped_like_matrix<view>) {
    strided_ref found = refer_to_matrix(memory);
    found.memory.temporary =
        !std::is_lvalue_reference_v<R> && (std::is_same_v<view, typename view::PlainObject> ||
                                           !std::is_trivially_destructible_v<view>);
    return found;
  } else if constexpr (strided_operand<R>) {
    strided_ref found{access::contents(memory)};
    found.add_outer_axis(memory.width(), 1, sizeof(strided_element_t<R>));
    found.add_outer_axis(memory.height(), static_cast<std::ptrdiff_t>(memory.layout().pitch_bytes));
    found.add_outer_axis(memory.depth(),
                         static_cast<std::ptrdiff_t>(memory.layout().slice_pitch_bytes));
    return found;
  } else {
    return {refer_to<R>(memory), true};
  }
}

/// A flat operand of `std::byte`, which can hold elements of any size.
template <class R>
concept raw_bytes = !any_view<R> && std::is_same_v<const element_t<R>, const std::byte>;

template <class R>
[[nodiscard]] std::size_t element_size_of([[maybe_unused]] R& memory) noexcept {
  if constexpr (untyped<R>) {
    return memory.element_size();
  } else {
    return sizeof(strided_element_t<R>);
  }
}

/// Types are compared where both sides have one, and otherwise their sizes.
template <class Dst, class Src>
[[nodiscard]] std::size_t common_element_size(Dst& dst, Src& src) {
  using To = strided_element_t<Dst>;
  require_copyable<To,
                   std::conditional_t<untyped<Dst> || untyped<Src>, To, strided_element_t<Src>>>();
  const std::size_t to = detail::element_size_of(dst);
  const std::size_t from = detail::element_size_of(src);
  if (to != from && !raw_bytes<Dst> && !raw_bytes<Src>) {
    throw_invalid_argument(
        "gpuferry: copy needs one element size, but the destination has %zu bytes and the source "
        "%zu",
        to, from);
  }
  return raw_bytes<Dst> ? from : to;
}

template <class Dst, class Src>
[[nodiscard]] strided_endpoints strided_endpoints_of(std::remove_reference_t<Dst>& dst,
                                                     std::remove_reference_t<Src>& src) {
  return {refer_to_strided<Dst>(dst), refer_to_strided<Src>(src),
          detail::common_element_size(dst, src)};
}

}  // namespace detail

/// Copies between strided views as a contiguous `copy` does, and writes no padding.
/// @param dst, src Views with equal extents, leading extents of 1 aside. One may be a contiguous
/// operand instead, which holds the elements in row-major order. An `untyped_view` matches any type
/// of its element size, and a contiguous operand of `std::byte`.
/// @throws invalid_argument if the extents or the element sizes differ, more than 32 axes remain
/// once the contiguous ones are merged, or the destination overlaps itself or the source; otherwise
/// as a contiguous `copy` throws.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::copy_strided(detail::strided_endpoints_of<Dst, Src>(dst, src), {&handle, options});
}

/// The route that this strided `copy` would take; see the contiguous `explain`.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src> route explain(Dst&& dst, Src&& src, stream_ref stream,
                                                      const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::copy_strided(detail::strided_endpoints_of<Dst, Src>(dst, src), call);
  });
}

/// The same without a stream, on the assumption that no graph is being captured.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src> route explain(Dst&& dst, Src&& src,
                                                      const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::copy_strided(detail::strided_endpoints_of<Dst, Src>(dst, src), call);
  });
}

}  // namespace GPUFERRY_NAMESPACE
