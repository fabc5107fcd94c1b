#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/worker_pipeline.hpp>
#include <gpuferry/detail/ops/flow.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Whether queued work may still be going to write a list that the host is about to read. Nothing
/// shows that a host function will write pageable memory.
[[nodiscard]] inline bool may_be_written(std::span<const std::byte> list, bool is_pageable,
                                         process_state& state) {
  const address_range memory = address_range::of(list.data(), list.size());
  return !is_pageable || state.workers.will_write(memory) || state.downloads.will_write(memory);
}

/// Waits until such a list may be read, or has `explain` say so.
[[gnu::cold, gnu::noinline]] inline void await_list(const call_context& call) {
  if (call.stream->capturing) {
    throw_invalid_argument(
        "a graph keeps the values that a list of pieces or ids has now, but this one is in memory "
        "that earlier work in the graph may write; pass it in a std::vector");
  }
  if (call.arguments.result == nullptr) {
    wait_for_turn(*call.stream, call.state.workers);
  }
}

[[gnu::cold]] inline void explain_wait_for_list(const request& arguments) {
  if (explanation* const result = arguments.result) {
    result->blocks_caller = true;
    result->reason += " The call first waits for the stream, whose work may write the list.";
  }
}

/// Refuses lists, any of which may be empty, that the host cannot read. True if it has waited for
/// the stream before they are read.
inline bool await_lists(const std::array<std::span<const std::byte>, 2>& lists,
                        const request& arguments) {
  process_state& state = process();
  bool waits = false;
  try {
    for (const std::span<const std::byte> list : lists) {
      waits |=
          !list.empty() &&
          may_be_written(
              list,
              !require_readable_by_host(
                   list.data(), "list of pieces or ids",
                   "; copy_blocks takes ids on a GPU if its operands come from gpuferry::blocks")
                   .known(),
              state);
    }
  } catch (const error&) {
    rethrow_from("batch");
  }
  if (!waits || arguments.stream == nullptr) {
    return false;
  }
  with_stream(arguments, {"batch", 0, nullptr}, await_list);
  return true;
}

}  // namespace GPUFERRY_NAMESPACE::detail
