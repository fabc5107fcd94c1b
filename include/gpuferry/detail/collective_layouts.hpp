#pragma once

#include <cstddef>
#include <vector>

#include <gpuferry/detail/arguments/collective_call.hpp>
#include <gpuferry/detail/collective.hpp>

namespace gpuferry::detail {

/// Says what moves where, and returns the planner that suits it.
using collective_layout = planner (*)(const collective_call&, collective&);

/// Lays `parts` end to end over `whole`, calling `add(part, offset)` for each.
template <class Add>
void concatenate(const collective_call& call, const std::vector<operand>& parts,
                 const operand& whole, const char* role, std::size_t index, Add add) {
  std::size_t total = 0;
  for (const operand& part : parts) {
    total += part.bytes;
  }
  call.require_size(whole, role, index, total);
  std::size_t offset = 0;
  for (const operand& part : parts) {
    add(part, offset);
    offset += part.bytes;
  }
}

inline planner lay_out_broadcast(const collective_call& call, collective& all) {
  const operand src = all.root(call.srcs[0], "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    call.require_size(dst, "destination", index++, src.bytes);
    all.add(dst, 0, src, 0, src.bytes);
  }
  return plan_trees;
}

inline planner lay_out_scatter(const collective_call& call, collective& all) {
  const operand src = all.root(call.srcs[0], "source");
  concatenate(call, all.one_each(call.dsts, "destination"), src, "source", 0,
              [&](const operand& dst, std::size_t at) { all.add(dst, 0, src, at, dst.bytes); });
  return plan_stripes;
}

inline planner lay_out_gather(const collective_call& call, collective& all) {
  const operand dst = all.root(call.dsts[0], "destination");
  concatenate(call, all.one_each(call.srcs, "source"), dst, "destination", 0,
              [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  return plan_stripes;
}

inline planner lay_out_all_gather(const collective_call& call, collective& all) {
  const std::vector<operand> srcs = all.one_each(call.srcs, "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    concatenate(call, srcs, dst, "destination", index++,
                [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  }
  return plan_trees;
}

inline planner lay_out_all_to_all(const collective_call& call, collective& all) {
  const std::size_t n = all.size();
  const std::vector<operand> srcs = all.one_each(call.srcs, "source");
  const std::vector<operand> dsts = all.one_each(call.dsts, "destination");
  if (call.counts && call.counts->size() != n * n) {
    throw_invalid_argument("%zu GPUs need %zu counts, but there are %zu", n, n * n,
                           call.counts->size());
  }
  if (call.counts && n != 0) {
    require_readable_by_host(call.counts->data(), "list of counts");
  }
  if (!call.counts && n != 0 && srcs[0].bytes % (n * call.element_size) != 0) {
    throw_invalid_argument(
        "the count of %zu elements does not divide into %zu equal parts; pass the counts",
        srcs[0].bytes / call.element_size, n);
  }
  const auto bytes = [&](std::size_t from, std::size_t to) {
    return call.counts ? checked_bytes((*call.counts)[from * n + to], call.element_size)
                       : srcs[0].bytes / n;
  };
  for (std::size_t gpu = 0; gpu < n; ++gpu) {
    std::size_t sent = 0;
    std::size_t received = 0;
    for (std::size_t other = 0; other < n; ++other) {
      sent = checked_bytes(sent + bytes(gpu, other), 1);
      received = checked_bytes(received + bytes(other, gpu), 1);
    }
    call.require_size(srcs[gpu], "source", gpu, sent);
    call.require_size(dsts[gpu], "destination", gpu, received);
  }
  std::vector<std::size_t> filled(n);
  for (std::size_t from = 0; from < n; ++from) {
    for (std::size_t to = 0, sent = 0; to < n; ++to) {
      all.add(dsts[to], filled[to], srcs[from], sent, bytes(from, to));
      filled[to] += bytes(from, to);
      sent += bytes(from, to);
    }
  }
  return plan_stripes;
}

[[gnu::noinline]] inline void run_collective(const char* name, collective_layout lay_out,
                                             const collective_call& call) {
  process_state& state = process();
  try {
    collective all{call.streams, state};
    all.enqueue(lay_out(call, all));
  } catch (const error&) {
    rethrow_from("%s over %zu GPUs", name, call.streams.size());
  }
}

}  // namespace gpuferry::detail
