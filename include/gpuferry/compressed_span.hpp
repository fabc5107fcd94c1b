#pragma once

/// \file
/// Views of a `compressed_host_buffer`, and the copies to and from one.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/api/compressed_ref.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// The element types that can be compressed: `__nv_bfloat16`, `__half`, `float`, and the standard
/// library's types of the same formats.
template <class T>
concept compressible = detail::float_format_of<T>
!= detail::float_format::none;

/// A view of a `compressed_host_buffer`, or of a part of one. The buffer must outlive it.
template <class T>
class compressed_span {
 public:
  /// `T`, which is const for a read-only view.
  using element_type = T;
  /// `T` without const.
  using value_type = std::remove_const_t<T>;

  /// Makes an empty view.
  compressed_span() = default;

  /// Converts a writable view to a read-only one.
  template <detail::adds_const<T> U>
  // NOLINTNEXTLINE(google-explicit-constructor)
  compressed_span(const compressed_span<U>& other) noexcept
      : values_{detail::access::contents(other)} {}

  /// The number of values.
  [[nodiscard]] std::size_t size() const noexcept { return size_bytes() / sizeof(T); }
  /// The size of the values before compression.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return values_.bytes; }
  [[nodiscard]] bool empty() const noexcept { return size_bytes() == 0; }

  /// A view of `count` elements from `offset`.
  ///
  /// **Throws** `invalid_argument` unless they are all inside this view, start at a multiple of
  /// `compressed_host_buffer::granularity`, and end at such a multiple or at the buffer's end.
  [[nodiscard]] compressed_span subspan(std::size_t offset, std::size_t count) const {
    return compressed_span{detail::compressed_part(values_, offset, count, {sizeof(T)})};
  }
  /// A view from `offset` to the end, under the same rule.
  [[nodiscard]] compressed_span subspan(std::size_t offset) const {
    return subspan(offset, offset < size() ? size() - offset : 0);
  }
  /// A view of the first `count` elements, under the rule of `subspan`.
  [[nodiscard]] compressed_span first(std::size_t count) const { return subspan(0, count); }

  /// This view itself, so that generic code can treat views and buffers alike.
  [[nodiscard]] compressed_span span() const noexcept { return *this; }

 private:
  friend detail::access;

  explicit compressed_span(const detail::memory_ref& values) noexcept : values_{values} {}
  [[nodiscard]] detail::memory_ref contents() const noexcept { return values_; }

  detail::memory_ref values_;
};

namespace detail {

template <class T>
inline constexpr bool is_compressed_span = false;
template <class T>
inline constexpr bool is_compressed_span<compressed_span<T>> = true;

}  // namespace detail

/// A compressed buffer, or a view of one.
template <class R>
concept compressed_operand = detail::is_compressed_span<decltype(std::declval<R&>().span())>;

namespace detail {

template <class Dst, class Src>
concept compressed_pair = (compressed_operand<Dst> &&
                           (copy_operand<Src> || compressed_operand<Src>)) ||
                          (copy_operand<Dst> && compressed_operand<Src>);

template <class R>
concept outlives_call = std::is_lvalue_reference_v<R> || is_compressed_span<std::decay_t<R>> ||
    (copy_operand<R> && !temporary_owner<R>);

template <class To, class From>
constexpr void require_same_values() noexcept {
  static_assert(std::is_same_v<const To, const From>,
                "gpuferry: the other side of a compressed buffer must have the same element type");
  require_copyable<To, To>();
}

template <class Dst, class Src>
[[nodiscard]] endpoints compressed_endpoints(std::remove_reference_t<Dst>& dst,
                                             std::remove_reference_t<Src>& src) {
  static_assert(!compressed_operand<Dst> || !compressed_operand<Src>,
                "gpuferry: the other side of a compressed buffer must be device memory");
  if constexpr (!compressed_operand<Dst>) {
    require_same_values<element_t<Dst>, typename decltype(src.span())::element_type>();
    return {refer_to<Dst>(dst), access::contents(src.span())};
  } else if constexpr (!compressed_operand<Src>) {
    require_same_values<typename decltype(dst.span())::element_type, element_t<Src>>();
    return {access::contents(dst.span()), refer_to<Src>(src)};
  }
}

template <class Dst, class Src>
void submit_compressed(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
                       const request& call) {
  const endpoints both = compressed_endpoints<Dst, Src>(dst, src);
  using side = std::remove_reference_t<std::conditional_t<compressed_operand<Dst>, Dst, Src>>;
  require_equal_sizes(both, sizeof(typename side::value_type));
  copy_compressed(both, call);
}

}  // namespace detail

/// Compresses device memory into a compressed buffer, or decompresses one into device memory.
///
/// The copy is ordered on the stream. The other side is flat device or managed memory of the same
/// element type and size, and its GPU does the work.
///
/// **Blocks** as `load_kernels` does for the first compressed copy on a GPU, and as
/// `pinned_host_buffer(n)` does for a copy into a buffer that has been shrunk.
///
/// **Throws**
///
/// - `invalid_argument` if the sizes differ, the other side is host memory, or the options or the
///   settings rule kernels out. Nothing has been queued then.
/// - `out_of_memory` if the buffer has been shrunk, and its room cannot be pinned again.
/// - `cuda_error` if CUDA reports a failure.
template <class Dst, class Src>
requires detail::compressed_pair<Dst, Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::submit_compressed<Dst, Src>(dst, src, {&handle, options});
}

/// The route that a copy to or from a compressed buffer would take. It throws as that copy would.
template <class Dst, class Src>
requires detail::compressed_pair<Dst, Src> route explain(Dst&& dst, Src&& src, stream_ref stream,
                                                         const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::submit_compressed<Dst, Src>(dst, src, call);
  });
}

/// The route of a compressed buffer's copy on a stream that is not capturing a graph.
template <class Dst, class Src>
requires detail::compressed_pair<Dst, Src> route explain(Dst&& dst, Src&& src,
                                                         const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::submit_compressed<Dst, Src>(dst, src, call);
  });
}

}  // namespace GPUFERRY_NAMESPACE
