#pragma once

#include <cstddef>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/ops/scattered_transfer.hpp>
#include <gpuferry/detail/plan/box_overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A box comes in its destination's order, but the host's side is the one to visit in order.
[[nodiscard]] inline box ordered_for(const box& shape, const operand& dst,
                                     const operand& src) noexcept {
  return src.on_host() && !dst.on_host() ? shape.simplified(box::src_side) : shape;
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void copy_strided(const strided_endpoints& both,
                                                          const request& arguments) {
  const strided_copy given = strided_copy::of(both);
  if (given.bytes == 0) {
    return;
  }
  if (given.shape.rank == 0) {
    return copy_flat(given.footprints, arguments);
  }
  operation_name name{"strided copy", given.bytes, "bytes"};
  with_stream(arguments, name, [&](const call_context& call) {
    operand& dst = name.dst.emplace(
        describe_scattered(given.footprints.dst, "destination", call.stream, call.state));
    operand& src = name.src.emplace(
        describe_scattered(given.footprints.src, "source", call.stream, call.state));
    require_no_conflict(given.shape);
    dst.bytes = src.bytes = given.bytes;

    scattered_transfer operation{dst, src, call,
                                 make_recycled<box_layout>(ordered_for(given.shape, dst, src))};
    run(operation, call);
  });
}

GPUFERRY_DETAIL_ENTRY bool views_overlap(const strided_ref& a, std::size_t a_element_size,
                                         const strided_ref& b, std::size_t b_element_size) {
  const auto box_for = [](const strided_ref& view, std::size_t element_size) {
    return view.flat ? box{view.memory.data, view.memory.data, view.memory.bytes}
                     : strided_copy::of({view, view, element_size}).shape;
  };
  const box first = box_for(a, a_element_size);
  const box second = box_for(b, b_element_size);
  return first.row_bytes != 0 && second.row_bytes != 0 &&
         intersect(first, box::dst_side, second, box::dst_side);
}

}  // namespace GPUFERRY_NAMESPACE::detail
