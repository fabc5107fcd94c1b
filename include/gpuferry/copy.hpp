#pragma once

#include <gpuferry/version.hpp>

#include <type_traits>
#include <utility>

#include <gpuferry/compressed_span.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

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

inline void submit_flat(const endpoints& both, float_format type, const request& call) {
  if (const auto compressing = access::contents(call.options.compression)) [[unlikely]] {
    compressing(both, type, call);
  } else {
    copy_flat(both, call);
  }
}

template <class Dst, class Src>
void submit_flat(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
                 const request& call) {
  submit_flat(equal_endpoints<Dst, Src>(dst, src), float_format_of<element_t<Dst>>, call);
}

}  // namespace detail

/// Copies `src` to `dst` as one operation on the stream: after its earlier work, and before its
/// later work.
///
/// It returns once it has finished with any pageable operand, and so after the stream's earlier
/// work, unless `options` says `pageable::async` or `pageable::snapshot`. Pinned and device memory
/// stay in use until the copy has completed.
///
/// @param dst, src Buffers, spans or contiguous ranges with the same element type and size.
/// @param stream A stream of any device.
/// @param options A forced path, when to return, and permission to compress.
/// @throws invalid_argument if the sizes differ, the operands overlap, a `device_span` points to
/// host memory, or a forced path cannot be taken. Nothing has been enqueued then.
/// @throws out_of_memory if a graph capture needs staging memory and none is left.
/// @throws cuda_error if CUDA reports a failure, which may stem from earlier work.
template <copy_operand Dst, copy_operand Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::submit_flat<Dst, Src>(dst, src, {&handle, options});
}

/// The same with the default options.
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

template <class T>
void copy(device_span<T> dst, device_span<T> src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

template <class T>
void copy(host_span<T> dst, host_span<T> src, stream_ref stream) {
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

template <class T, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void copy(device_span<T> dst, device_span<T> src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

template <class T, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void copy(host_span<T> dst, host_span<T> src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

/// Returns the route that `copy` would take with these arguments, and copies nothing. It acquires
/// what `copy` would (peer access, staging memory, threads), so it also serves as a warm-up.
/// @throws What `copy` would throw before it enqueues anything.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::submit_flat<Dst, Src>(dst, src, call);
  });
}

/// The same without a stream, on the assumption that no graph is being captured.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::submit_flat<Dst, Src>(dst, src, call);
  });
}

GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, ...);
GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, detail::hint::anything,
                     detail::hint::anything, const copy_options&);
GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, detail::hint::anything,
                     detail::hint::anything, detail::hint::anything, const copy_options&);
GPUFERRY_DETAIL_HINT(explain, pass_dst_then_src_then_a_stream_and_no_count, ...);

namespace detail::adl_barrier {
using gpuferry::copy;  // Spans live here, and argument-dependent lookup must find it for them.
}  // namespace detail::adl_barrier

}  // namespace GPUFERRY_NAMESPACE
