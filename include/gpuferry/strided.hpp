#pragma once

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/copy.hpp>
#include <gpuferry/pitched_span.hpp>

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

}  // namespace detail

/// A `pitched_span`, or a view shaped like `std::mdspan` with any strided layout, in any memory.
template <class R>
concept strided_operand = detail::is_pitched_span<std::remove_cvref_t<R>> ||
    detail::shaped_like_mdspan<std::remove_cvref_t<R>>;

namespace detail {

template <class Dst, class Src>
concept strided_pair = (strided_operand<Dst> && (strided_operand<Src> || copy_operand<Src>)) ||
                       (copy_operand<Dst> && strided_operand<Src>);

/// A pointer to the first element, for its type.
template <class R>
[[nodiscard]] auto* first_element(R& memory) {
  if constexpr (shaped_like_mdspan<std::remove_const_t<R>>) {
    return memory.data_handle();
  } else if constexpr (strided_operand<R>) {
    return memory.data();
  } else {
    return detail::view_of(memory).data();
  }
}

template <class R>
using strided_element_t = std::remove_pointer_t<decltype(first_element(std::declval<R&>()))>;

template <shaped_like_mdspan View>
[[nodiscard]] strided_ref refer_to_mdspan(const View& view) {
  using T = strided_element_t<View>;
  static_assert(View::rank() <= max_axes, "gpuferry: a strided copy has at most 8 dimensions");
  if constexpr (requires { typename View::reference; }) {
    static_assert(std::is_same_v<typename View::reference, T&>,
                  "gpuferry: the view's accessor must give plain references to its elements");
  }
  strided_ref found{access::contents(host_span<T>{view.data_handle(), 0})};
  if constexpr (View::rank() > 0) {
    for (auto axis = View::rank(); axis-- > 0;) {
      const auto extent = static_cast<std::size_t>(view.extent(axis));
      const auto stride = static_cast<std::ptrdiff_t>(extent > 1 ? view.stride(axis) : 0);
      if (stride < 0) {
        throw_invalid_argument("gpuferry: a strided copy cannot take the negative stride %td",
                               stride);
      }
      found.add_outer_axis(extent, checked_bytes(static_cast<std::size_t>(stride), sizeof(T)));
    }
  }
  return found;
}

/// `R` is the type that a forwarding reference deduced for `memory`.
template <class R>
[[nodiscard]] strided_ref refer_to_strided(std::remove_reference_t<R>& memory) {
  if constexpr (shaped_like_mdspan<std::remove_cvref_t<R>>) {
    return refer_to_mdspan(memory);
  } else if constexpr (strided_operand<R>) {
    strided_ref found{access::contents(memory)};
    found.add_outer_axis(memory.width(), sizeof(strided_element_t<R>));
    found.add_outer_axis(memory.height(), memory.layout().pitch_bytes);
    found.add_outer_axis(memory.depth(), memory.layout().slice_pitch_bytes);
    return found;
  } else {
    return {refer_to<R>(memory), true};
  }
}

template <class Dst, class Src>
void copy_strided(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
                  const request& call) {
  require_copyable<strided_element_t<Dst>, strided_element_t<Src>>();
  copy_strided(refer_to_strided<Dst>(dst), refer_to_strided<Src>(src),
               sizeof(strided_element_t<Dst>), call);
}

}  // namespace detail

/// Copies between strided views as a contiguous `copy` does, and writes no padding.
/// @param dst, src Views with equal extents, leading extents of 1 aside. One may be a contiguous
/// operand instead, which holds the elements in row-major order.
/// @throws invalid_argument if the extents differ, a stride is negative, or the destination
/// overlaps itself or the source; otherwise as a contiguous `copy` throws.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::copy_strided<Dst, Src>(dst, src, {&handle, options});
}

/// The route that this strided `copy` would take; see the contiguous `explain`.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src> route explain(Dst&& dst, Src&& src, stream_ref stream,
                                                      const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::copy_strided<Dst, Src>(dst, src, call);
  });
}

/// The same without a stream, on the assumption that no graph is being captured.
template <class Dst, class Src>
requires detail::strided_pair<Dst, Src> route explain(Dst&& dst, Src&& src,
                                                      const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::copy_strided<Dst, Src>(dst, src, call);
  });
}

}  // namespace GPUFERRY_NAMESPACE
