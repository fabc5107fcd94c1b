#pragma once

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/ops/transfer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Step 1 of a contiguous copy. Calls `use(dst, src, call)` unless it is empty.
template <class Use>
void with_flat_operands(const endpoints& both, const request& arguments, Use use) {
  if (both.src.bytes == 0) {
    return;
  }
  operation_name name{"copy", both.src.bytes, "bytes"};
  with_stream(arguments, name, [&](const call_context& call) {
    operand& dst = name.dst.emplace(describe(both.dst, "destination", call.stream, call.state));
    operand& src = name.src.emplace(describe(both.src, "source", call.stream, call.state));
    if (overlap(dst.data, dst.bytes, src.data, src.bytes)) {
      throw_invalid_argument("the source and the destination overlap; copy through a third buffer");
    }

    if (arguments.options.priority == priority::urgent) [[unlikely]] {
      detect_unreachable(dst, call.stream, call.state);
      detect_unreachable(src, call.stream, call.state);
    }

    use(dst, src, call);
  });
}

/// A contiguous copy. All that a small one runs is inlined here, because the driver evicts this
/// code from the instruction cache between any two copies.
[[gnu::noinline, gnu::flatten]] GPUFERRY_DETAIL_ENTRY void copy_flat(const endpoints& both,
                                                                     const request& arguments) {
  with_flat_operands(both, arguments,
                     [](const operand& dst, const operand& src, const call_context& call) {
                       transfer operation{dst, src, call};
                       run(operation, call);
                     });
}

}  // namespace GPUFERRY_NAMESPACE::detail
