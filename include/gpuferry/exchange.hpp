#pragma once

#include <gpuferry/version.hpp>

#include <concepts>
#include <initializer_list>

#include <gpuferry/batch.hpp>
#include <gpuferry/collectives.hpp>

namespace GPUFERRY_NAMESPACE {

namespace detail {

template <null_stream Null, class Streams>
void exchange_prepared(const prepared_batch& prepared, const Streams& streams,
                       explanation* result) {
  const auto [pieces, options] = access::contents(prepared);
  exchange_pairs(pieces, handles_of<Null>(streams), {nullptr, options, result});
}

}  // namespace detail

/// Copies flat or strided pairs among GPUs as one collective: after earlier work on all the
/// streams, and before later work on any. A halo exchange is one such call.
/// @param pairs As for `copy_batch`, but all in the GPUs' own memory.
/// @param streams At least one for each GPU that a pair touches, in any order.
/// @throws invalid_argument, with nothing enqueued, as `copy_batch` does, and if a pair is
/// elsewhere, its GPU has no stream, or two streams are not in the same graph
/// capture.
/// @throws cuda_error if CUDA reports a failure.
template <stream_range Streams = std::initializer_list<stream_ref>,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void exchange(detail::list_of<copy_pair> pairs, const Streams& streams,
              const copy_options& options = {}) {
  detail::exchange_pairs(detail::pairs_of(pairs), detail::handles_of<Null>(streams),
                         {nullptr, options});
}

/// The same for pairs that `prepare_batch` has checked and laid out, with the options that it was
/// given.
template <stream_range Streams = std::initializer_list<stream_ref>,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM,
          std::same_as<prepared_batch> Prepared>
void exchange(const Prepared& prepared, const Streams& streams) {
  detail::exchange_prepared<Null>(prepared, streams, nullptr);
}

// Each of these returns the route that the same exchange would take, as for the other collectives.

template <stream_range Streams = std::initializer_list<stream_ref>,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_exchange(detail::list_of<copy_pair> pairs, const Streams& streams,
                       const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::exchange_pairs(detail::pairs_of(pairs), detail::handles_of<Null>(streams), call);
  });
}

template <stream_range Streams = std::initializer_list<stream_ref>,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM,
          std::same_as<prepared_batch> Prepared>
route explain_exchange(const Prepared& prepared, const Streams& streams) {
  return detail::explained(nullptr, {}, [&](const detail::request& call) {
    detail::exchange_prepared<Null>(prepared, streams, call.result);
  });
}

GPUFERRY_DETAIL_HINT(exchange, pass_a_range_with_one_stream_for_each_gpu, ...);

}  // namespace GPUFERRY_NAMESPACE
