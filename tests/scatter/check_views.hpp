#pragma once

#include "scatter/scatter_transfer.hpp"
#include "scatter/view_pair.hpp"

namespace gpuferry_test {

/// Copies the views, checks every byte of the destination, and gives the route.
inline gf::route check_views(const way& by, const view_pair& views) {
  CAPTURE(by, views);
  const gf::stream stream{gf::device{0}};
  const view_transfer attempt{by.dst.where, by.src.where, views};
  gf::route route = attempt.explain(stream, by.options);
  attempt.copy(stream, by.options);
  stream.synchronize();
  CHECK_BYTES(attempt.dst.read(), attempt.after());
  return route;
}

}  // namespace gpuferry_test
