#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <gpuferry/detail/transfer.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {

/// The operands of a copy, checked against each other.
struct endpoints {
  memory_ref dst;
  memory_ref src;

  template <class Dst, class Src>
  [[nodiscard]] static endpoints of(std::remove_reference_t<Dst>& dst,
                                    std::remove_reference_t<Src>& src) {
    using T = element_t<Dst>;
    static_assert(!std::is_const_v<T>, "gpuferry: the destination of a copy must not be const");
    static_assert(std::is_same_v<const T, const element_t<Src>>,
                  "gpuferry: source and destination must have the same element type; to copy raw "
                  "bytes, use as_bytes and as_writable_bytes");
    const endpoints both{refer_to<Dst>(dst), refer_to<Src>(src)};
    if (both.dst.bytes != both.src.bytes) {
      refuse(
          "gpuferry: copy needs equal sizes, but the destination has %zu elements and the source "
          "%zu; select a part with subspan or first",
          both.dst.bytes / sizeof(T), both.src.bytes / sizeof(T));
    }
    return both;
  }
};

/// Flattened, because the driver evicts this code from the cache between any two copies.
[[gnu::noinline, gnu::flatten]] inline void copy_bytes(const endpoints& both,
                                                       const borrowed_stream& stream,
                                                       const copy_options& options) {
  if (both.src.bytes != 0) {
    with_transfer(both.dst, both.src, &stream, options,
                  [](transfer& planned) { planned.enqueue(); });
  }
}

[[gnu::cold, gnu::noinline]] inline route explain_bytes(const endpoints& both,
                                                        const borrowed_stream* stream,
                                                        const copy_options& options) {
  route way{path::local, "There is nothing to copy.", {}, false};
  if (both.src.bytes != 0) {
    with_transfer(both.dst, both.src, stream, options, [&](const transfer& planned) {
      way = {planned.path(), planned.reason(), {}, planned.blocks_caller()};
    });
  }
  return way;
}

/// Two buffers, or two spans, of one type: the calls that `std::copy` would also accept.
template <class Dst, class Src>
concept twins = library_memory<Dst> && std::is_same_v<std::decay_t<Dst>, std::decay_t<Src>> &&
    (std::is_same_v<Dst, std::decay_t<Dst>&> || std::is_same_v<std::decay_t<Dst>, view_t<Dst>>);

template <class S>
concept other_stream =
    !std::is_same_v<std::decay_t<S>, stream_ref> && std::is_convertible_v<S, stream_ref>;

template <null_stream Null, class S>
[[nodiscard]] stream_ref to_stream_ref(const S& given) {
  if constexpr (own_stream<S>) {
    return stream_ref{borrow(given)};
  } else {
    return stream_ref{borrowed_stream::from(raw_stream(given), Null)};
  }
}

}  // namespace detail

/// Copies `src` to `dst` as one operation on the stream, which may belong to any device.
///
/// Returns once it has finished with any pageable operand, unless `options` says otherwise; pinned
/// and device memory stay in use until the stream has passed the copy. Bad input throws
/// `invalid_argument` before anything is queued.
template <copy_operand Dst, copy_operand Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options) {
  detail::copy_bytes(detail::endpoints::of<Dst, Src>(dst, src), borrow(stream), options);
}

template <copy_operand Dst, copy_operand Src>
requires(!detail::twins<Dst, Src>) void copy(Dst&& dst, Src&& src, stream_ref stream) {
  detail::copy_bytes(detail::endpoints::of<Dst, Src>(dst, src), borrow(stream), {});
}

// The same for operands of one type, in forms that are more specialised than `std::copy`, so that
// an unqualified call never picks that.

template <template <class> class Buffer, class T>
requires detail::library_memory<Buffer<T>>
void copy(Buffer<T>& dst, const Buffer<T>& src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

template <class T, detail::space Space>
void copy(detail::basic_span<T, Space> dst, detail::basic_span<T, Space> src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

template <template <class> class Buffer, class T, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
requires detail::library_memory<Buffer<T>>
void copy(Buffer<T>& dst, const Buffer<T>& src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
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
  const detail::borrowed_stream borrowed = borrow(stream);
  return detail::explain_bytes(detail::endpoints::of<Dst, Src>(dst, src), &borrowed, options);
}

/// The same for a stream that is not capturing.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, const copy_options& options = {}) {
  return detail::explain_bytes(detail::endpoints::of<Dst, Src>(dst, src), nullptr, options);
}

namespace detail {
using gpuferry::copy;  // Spans live here, and argument-dependent lookup must find it for them.
}  // namespace detail

}  // namespace gpuferry
