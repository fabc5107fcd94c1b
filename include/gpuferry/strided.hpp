#pragma once

/// \file
/// Copies between 2D, 3D and other strided views, including transposes.
///
/// Views are also taken by `fill`, by `copy_pair` (and so by batches and `exchange`), and by MPI
/// messages. `engine` says what moves the rows.
///
/// **Narrow rows** cost a whole memory sector each on a side that is pitched, and rows of an odd
/// number of bytes are copied byte by byte.
///
/// **Permuted axes.** Where the two sides have their axes in different orders, a kernel permutes
/// them in tiles. A copy between `layout_right` and `layout_left` is a transpose, for example, and
/// NHWC to NCHW needs only the right strides.
///
/// **Scratch.** Between the host and a GPU, a large copy with narrow or permuted rows crosses the
/// link in the host's order, and a kernel reorders it in scratch memory on the GPU. Pinned memory
/// must have long contiguous runs for that. The pairs of a batch share the scratch, which stays
/// within `settings::scratch_budget`.
///
/// **Without a kernel.** Where kernels are ruled out or cannot be loaded, a copy that would take
/// the driver many small copies is rearranged in one of three ways:
///
/// - Between the host and a GPU, the CPU packs or unpacks the host's side in the GPU's order, so
///   that a dense array on the GPU crosses as one range.
/// - If the addresses on both sides increase along one long axis, as in BGR to RGB on a GPU, 2D
///   copies run along that axis.
/// - Otherwise, as for a reversal on a GPU or a broadcast from one, the data goes to a staging
///   buffer and a host function reorders it. Into pageable memory that blocks until the data has
///   arrived, even with `pageable::async`.
///
/// Packing needs staging memory, and `path::automatic` or `path::host_staged`. An `exchange` among
/// several GPUs uses only the second way.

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

/// A typed strided view, in any kind of memory.
///
/// - A `pitched_span`.
/// - A type with the members of `std::mdspan` (`data_handle`, `rank`, `extent`, `stride`), such as
///   `cuda::std::mdspan` with any strided layout.
/// - An Eigen matrix, array, map, block or transpose. An expression such as `m + m` has no memory,
///   so evaluate it first. An Eigen vector matches any single row or column of its length.
/// - A Kokkos view or subview.
///
/// Strides may be negative. Elements are copied by index, whatever the storage order. A contiguous
/// operand counts as row-major, so to keep a column-major matrix's own order in a buffer, map the
/// buffer as a matrix or pass `m.transpose()`.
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

/// Copies between strided views, with the stream order and blocking of a contiguous `copy`.
///
/// The views must have equal extents, ignoring leading extents of 1: 1 × 50 × 100 matches 50 × 100.
/// One side may be a contiguous operand instead, which holds the elements in row-major order. An
/// `untyped_view` matches any type of its element size, and a contiguous operand of `std::byte`.
///
/// Padding is never written. Two regions of one array may be copied to each other if they share no
/// element. Views that turn out to be contiguous are copied as an ordinary range.
///
/// **Throws** `invalid_argument` if the extents or element sizes differ, if more than 32 axes
/// remain once those that are contiguous on both sides are merged, or if the destination overlaps
/// itself or the source. Otherwise it throws as a contiguous `copy` does.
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
