#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gpuferry/detail/ops/collective_operation.hpp>
#include <gpuferry/detail/ops/prepared_copy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Throws `invalid_argument` unless each side of each pair is on the GPU of one of the streams.
inline void require_streams_for(const batch& pairs, const stream_group& streams) {
  if (!pairs.compressed.empty()) {
    throw_invalid_argument(
        "pair %zu has a compressed buffer, which is on no GPU; copy_batch takes it",
        pairs.compressed.front().first);
  }
  for (const batch_group& group : pairs.groups) {
    for (const operand* side : {&group.dst, &group.src}) {
      const char* const role = side == &group.dst ? "destination" : "source";
      if (!side->on_device()) {
        throw_invalid_argument(
            "the %s of pair %zu is in %s, but must be a GPU's own memory; copy_batch takes any",
            role, group.first_pair, location_of(*side).c_str());
      }
      if (!streams.position_of(side->device)) {
        throw_invalid_argument(
            "the %s of pair %zu is on device %d, but no stream is on that device", role,
            group.first_pair, side->device);
      }
    }
  }
}

/// Steps 2 to 4 of an exchange. Within one GPU, or on a forced path, it is a batch on the leader's
/// stream.
[[gnu::noinline]] inline void run_exchange(const batch& pairs, stream_group& streams,
                                           const call_context& call) {
  require_streams_for(pairs, streams);
  if (pairs.groups.empty() ||
      (streams.size() > 1 && call.arguments.options.path == path::automatic)) {
    require_valid(call.arguments.options);
    collective_operation operation{streams,
                                   {pairs.groups.begin(), pairs.groups.end()},
                                   plan_stripes,
                                   pairs.other_owners,
                                   call};
    return run(operation, call);
  }
  const context_guard guard{*streams.leader().context};
  if (!streams.needs_barriers() || call.arguments.result != nullptr) {
    return run_batch(pairs, call);
  }
  batch_operation operation{pairs, call};
  plan_and_acquire(operation);
  streams.between_barriers(nullptr, [&] { operation.enqueue(); });
}

template <class Steps>
void with_exchange(std::span<const stream_handle> given, const request& arguments, Steps steps) {
  static_cast<void>(process());
  try {
    with_streams(given, arguments, steps, true);
  } catch (const error&) {
    rethrow_from("exchange on %zu stream%s", given.size(), given.size() == 1 ? "" : "s");
  }
}

GPUFERRY_DETAIL_ENTRY void exchange_pairs(const pair_list& pairs,
                                          std::span<const stream_handle> streams,
                                          const request& arguments) {
  with_exchange(streams, arguments, [&](stream_group& all, const call_context& call) {
    operation_name unused{};
    // A graph allocation is taken to be on the capturing stream's GPU, which here may be any.
    const bool refuses_graph_allocations = all.size() > 1 && call.stream->capturing;
    const call_context describing{call.state, refuses_graph_allocations ? nullptr : call.stream,
                                  arguments, call.work};
    run_exchange(unrelated_pairs{pairs, "pair"}.describe(unused, describing), all, call);
  });
}

GPUFERRY_DETAIL_ENTRY void exchange_pairs(const prepared_pieces* prepared,
                                          std::span<const stream_handle> streams,
                                          const request& arguments) {
  with_exchange(streams, arguments, [&](stream_group& all, const call_context& call) {
    const batch none;
    run_exchange(prepared != nullptr ? prepared->checked(call.stream) : none, all, call);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
