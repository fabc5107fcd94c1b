#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <gpuferry/operand.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {

void fill_bytes(const memory_ref& given, std::span<const std::byte> pattern,
                const stream_handle& borrowed);

}  // namespace detail

/// Sets every element to `value`, as one operation on the stream. For host memory it first waits
/// for the stream.
template <copy_operand Dst>
void fill(Dst&& dst, const typename detail::view_t<Dst>::value_type& value, stream_ref stream) {
  static_assert(!std::is_const_v<detail::element_t<Dst>>,
                "gpuferry: the destination of a fill must not be const");
  detail::fill_bytes(detail::refer_to<Dst>(dst), std::as_bytes(std::span{&value, 1}),
                     detail::handle_of(stream));
}

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/fill.hpp>
#endif
