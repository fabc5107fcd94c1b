#pragma once

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/prepared_pieces.hpp>
#include <gpuferry/prepared_batch.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY void detail::dispose(prepared_pieces* pieces) noexcept { delete pieces; }

GPUFERRY_DETAIL_ENTRY void prepared_batch::submit(const detail::request& call) const {
  static_cast<void>(move_marker_.block());
  if (const detail::prepared_pieces* pieces = pieces_.get()) {
    pieces->submit(call);
  }
}

}  // namespace gpuferry
