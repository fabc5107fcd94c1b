#pragma once

#include <gpuferry/detail/arguments/borrowed_stream.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>

namespace gpuferry::detail {

/// A call to copy or to explain. Both run the same code up to the last step.
struct request {
  const stream_handle* stream;  ///< Null only when explaining.
  copy_options options;
  route* explanation = nullptr;  ///< If set, it receives the route and nothing is queued.
};

/// The route that `submit(request)` would take.
template <class Submit>
[[nodiscard]] route explained(const stream_handle* stream, const copy_options& options,
                              Submit submit) {
  route way{path::local, "There is nothing to copy.", {}};
  submit(request{stream, options, &way});
  return way;
}

}  // namespace gpuferry::detail
