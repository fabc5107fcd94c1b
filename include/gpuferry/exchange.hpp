#pragma once

/// \file
/// Copies among the GPUs of one process as one collective, such as a halo exchange.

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

/// Copies contiguous or strided pairs among GPUs: after earlier work on all the streams, and before
/// later work on any.
///
/// The pairs follow the rules of `copy_batch`, and must all be in the GPUs' own memory. `streams`
/// has at least one stream for each GPU that a pair touches, in any order. The call returns without
/// waiting.
///
/// In a small exchange of strided pairs, each GPU makes one launch for all that it sends, and one
/// more for what reaches it through a relay or the host. Those launches are on your streams. Larger
/// exchanges are pipelined over several routes, as the other collectives are. With a forced path,
/// the pairs go as a batch on the first stream.
///
/// **Throws**
///
/// - `invalid_argument`, with nothing queued, as `copy_batch` does, and if a pair is not in a GPU's
///   memory, its GPU has no stream, or the streams are not all in the same graph capture.
/// - `cuda_error` if CUDA reports a failure.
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

/// Returns the route that `exchange` would take, as `explain_broadcast` does for a broadcast.
template <stream_range Streams = std::initializer_list<stream_ref>,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_exchange(detail::list_of<copy_pair> pairs, const Streams& streams,
                       const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::exchange_pairs(detail::pairs_of(pairs), detail::handles_of<Null>(streams), call);
  });
}

/// The same for prepared pairs.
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
