#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/copy.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/paths/box_cargo.hpp>
#include <gpuferry/detail/planning/box_conflicts.hpp>
#include <gpuferry/detail/serve.hpp>
#include <gpuferry/strided.hpp>

namespace gpuferry::detail {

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
                                                          const request& call) {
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
    return copy_flat({dst.memory, src.memory}, call);
  }
  operand_locations found;
  serve(
      call,
      [&](const resolved_stream* stream, process_state& state) {
        operand& to =
            found.dst.emplace(describe_scattered(dst.memory, "destination", stream, state));
        operand& from = found.src.emplace(describe_scattered(src.memory, "source", stream, state));
        require_no_conflict(shape);
        if (from.on_host() && !to.on_host()) {  // The host's side is the one to visit in order.
          shape = shape.simplified(&box::axis::src_stride);
        }
        to.bytes = from.bytes = bytes;
        transfer planned{to, from, stream, call.options, state, make_recycled<box_layout>(shape)};
        carry_out(call, planned);
      },
      [&] { found.rethrow("strided copy", bytes, "bytes"); });
}

}  // namespace gpuferry::detail
