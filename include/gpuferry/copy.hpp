#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/arguments/request.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {

template <class R>
inline constexpr bool is_container_lvalue = false;
template <template <class...> class Container, class... Parameters>
inline constexpr bool is_container_lvalue<Container<Parameters...>&> = true;

/// A span, or a class that extends one.
template <class R, class Span>
concept extends = std::is_base_of_v<Span, std::decay_t<R>>;

/// Two containers, or two spans, of one type: calls that `std::copy` and `thrust::copy` would also
/// accept.
template <class Dst, class Src>
concept same_operand_type = (std::is_same_v<std::decay_t<Dst>, std::decay_t<Src>> &&
                             is_container_lvalue<Dst>) ||
                            (extends<Dst, view_t<Dst>> && extends<Src, view_t<Dst>>);

template <class S>
concept other_stream =
    !std::is_same_v<std::decay_t<S>, stream_ref> && std::is_convertible_v<S, stream_ref>;

/// Both sides have the same size.
void copy_flat(const endpoints& both, const request& call);

}  // namespace detail

/// Copies `src` to `dst` as one operation on the stream, which may belong to any device.
///
/// Returns once it has finished with any pageable operand, unless `options` says otherwise; pinned
/// and device memory stay in use until the stream has passed the copy. Bad input throws
/// `invalid_argument` before anything is queued.
template <copy_operand Dst, copy_operand Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options) {
  const detail::stream_handle borrowed = detail::handle_of(stream);
  detail::copy_flat(detail::equal_endpoints<Dst, Src>(dst, src), {&borrowed, options});
}

template <copy_operand Dst, copy_operand Src>
requires(!detail::same_operand_type<Dst, Src>) void copy(Dst&& dst, Src&& src, stream_ref stream) {
  gpuferry::copy(std::forward<Dst>(dst), std::forward<Src>(src), stream, {});
}

// The same for operands of one type, in forms that are more specialised than `std::copy`, so that
// an unqualified call never picks that.

template <template <class...> class C, class... P>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>& src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

template <template <class...> class C, class... P>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>&& src, stream_ref stream) {
  gpuferry::copy(dst, std::forward<const C<P...>>(src), stream, {});
}

template <class T, detail::space Space>
void copy(detail::basic_span<T, Space> dst, detail::basic_span<T, Space> src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

template <template <class...> class C, class... P, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>& src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

template <template <class...> class C, class... P, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>&& src, Stream&& stream) {
  gpuferry::copy(dst, std::forward<const C<P...>>(src), detail::to_stream_ref<Null>(stream), {});
}

template <class T, detail::space Space, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void copy(detail::basic_span<T, Space> dst, detail::basic_span<T, Space> src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

/// The route that `copy` would take, or the exception that it would throw. It prepares as `copy`
/// does (peer access, staging memory, threads), so it also serves as a warm-up.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle borrowed = detail::handle_of(stream);
  return detail::explained(&borrowed, options, [&](const detail::request& call) {
    detail::copy_flat(detail::equal_endpoints<Dst, Src>(dst, src), call);
  });
}

/// The same for a stream that is not capturing.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::copy_flat(detail::equal_endpoints<Dst, Src>(dst, src), call);
  });
}

namespace detail::adl_barrier {
using gpuferry::copy;  // Spans live here, and argument-dependent lookup must find it for them.
}  // namespace detail::adl_barrier

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/copy.hpp>
#endif
