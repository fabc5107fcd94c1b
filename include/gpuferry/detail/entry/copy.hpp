#pragma once

#include <gpuferry/copy.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/serve.hpp>

namespace gpuferry::detail {

/// Flattened, because the driver evicts this code from the cache between any two copies.
[[gnu::noinline, gnu::flatten]] GPUFERRY_DETAIL_ENTRY void copy_flat(const endpoints& both,
                                                                     const request& call) {
  if (both.src.bytes == 0) {
    return;
  }
  operand_locations found;
  serve(
      call,
      [&](const resolved_stream* stream, process_state& state) {
        const operand& dst = found.dst.emplace(describe(both.dst, "destination", stream, state));
        operand& src = found.src.emplace(describe(both.src, "source", stream, state));
        if (overlap(dst.data, dst.bytes, src.data, src.bytes)) {
          throw_invalid_argument(
              "the source and the destination overlap; copy through a third buffer");
        }
        detect_partly_pinned(src, state);
        transfer planned{dst, src, stream, call.options, state};
        carry_out(call, planned);
      },
      [&] { found.rethrow("copy", both.src.bytes, "bytes"); });
}

}  // namespace gpuferry::detail
