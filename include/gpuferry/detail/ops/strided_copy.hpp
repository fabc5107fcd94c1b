#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/ops/scattered_transfer.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The elements of two sides with equal extents, as one box.
[[nodiscard]] inline box box_of(const strided_ref& dst, const strided_ref& src,
                                std::size_t element_size) {
  box shape{dst.memory.data, src.memory.data, element_size, std::max(dst.rank, src.rank)};
  for (std::size_t axis = 0; axis < shape.rank; ++axis) {
    if (dst.extent(axis) != src.extent(axis)) {
      throw_invalid_argument(
          "gpuferry: copy needs equal extents, but the destination has %s and the source %s",
          dst.extents_text().c_str(), src.extents_text().c_str());
    }
    shape.storage[axis] = {dst.extent(axis), dst.strides[axis], src.strides[axis]};
  }
  return shape;
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void copy_strided(strided_ref dst, strided_ref src,
                                                          std::size_t element_size,
                                                          const request& arguments) {
  if (dst.flat) {
    dst.take_shape_of(src, element_size);
  } else if (src.flat) {
    src.take_shape_of(dst, element_size);
  }
  const box given = box_of(dst, src, element_size);
  const std::size_t bytes = src.bytes(element_size);
  if (bytes == 0) {
    return;
  }
  dst.measure(element_size);
  src.measure(element_size);
  box shape = given.simplified(&box::axis::dst_stride);
  if (shape.rank == 0) {
    return copy_flat({dst.memory, src.memory}, arguments);
  }
  operation_name name{"strided copy", bytes, "bytes"};
  with_stream(arguments, name, [&](const call_context& call) {
    operand& to =
        name.dst.emplace(describe_scattered(dst.memory, "destination", call.stream, call.state));
    operand& from =
        name.src.emplace(describe_scattered(src.memory, "source", call.stream, call.state));
    require_no_conflict(shape);
    if (from.on_host() && !to.on_host()) {  // The host's side is the one to visit in order.
      shape = shape.simplified(&box::axis::src_stride);
    }
    to.bytes = from.bytes = bytes;

    scattered_transfer operation{to, from, call, make_recycled<box_layout>(shape)};
    run(operation, call);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
