#pragma once

/// \file
/// Sets every element of an operand to one value.

#include <gpuferry/version.hpp>

#include <span>
#include <type_traits>

#include <gpuferry/operand.hpp>
#include <gpuferry/stream.hpp>
#include <gpuferry/strided.hpp>

namespace GPUFERRY_NAMESPACE {

/// Sets every element of `dst` to `value`, in stream order.
///
/// **Blocks** for host memory: it synchronizes the stream, and then fills on the calling thread.
///
/// **Throws**
///
/// - `invalid_argument` if `dst` is a `device_span` that points to host memory, a temporary
///   container in device memory, or host memory while the stream is capturing a graph.
/// - `cuda_error` if CUDA reports a failure.
template <copy_operand Dst>
void fill(Dst&& dst, const typename detail::view_t<Dst>::value_type& value, stream_ref stream) {
  static_assert(!std::is_const_v<detail::element_t<Dst>>,
                "gpuferry: the destination of a fill must not be const");
  detail::fill_bytes(detail::refer_to<Dst>(dst), std::as_bytes(std::span{&value, 1}),
                     detail::handle_of(stream));
}

/// The same for a strided view, whose padding is not written.
///
/// The first such call on a GPU may block as `load_kernels` does.
///
/// **Throws** `invalid_argument` also if the view's elements overlap.
template <strided_operand Dst>
requires(!copy_operand<Dst>) void fill(
    Dst&& dst, const std::remove_const_t<detail::strided_element_t<Dst>>& value,
    stream_ref stream) {
  static_assert(!std::is_const_v<detail::strided_element_t<Dst>>,
                "gpuferry: the destination of a fill must not be const");
  detail::fill_strided(detail::refer_to_strided<Dst>(dst), std::as_bytes(std::span{&value, 1}),
                       detail::handle_of(stream));
}

GPUFERRY_DETAIL_HINT(fill, pass_dst_then_a_value_then_a_stream_and_no_count, ...);

}  // namespace GPUFERRY_NAMESPACE
