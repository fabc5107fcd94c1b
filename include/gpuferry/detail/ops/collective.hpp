#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/ops/collective_operation.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Step 1 of a collective of flat operands. It starts with its GPUs, each known by its stream, and
/// a pattern adds the copies among them.
class collective_copies {
 public:
  collective_copies(const stream_group& streams, process_state& state) noexcept
      : streams_{&streams}, state_{&state} {}

  [[nodiscard]] std::size_t size() const noexcept { return streams_->size(); }

  /// One operand for each GPU, in the order of the streams.
  [[nodiscard, gnu::noinline]] std::vector<operand> one_each(std::span<const memory_ref> given,
                                                             const char* role) const {
    if (given.size() != size()) {
      throw_invalid_argument("it needs one %s for each stream, but got %zu for %zu", role,
                             given.size(), size());
    }
    std::vector<operand> found;
    for (const resolved_stream& stream : streams_->all()) {
      const operand& next = found.emplace_back(on_gpu(given[found.size()], role));
      if (next.bytes != 0 && next.device != stream.device()) {
        throw_invalid_argument("%s %zu is on device %d, but its stream is on device %d", role,
                               found.size() - 1, next.device, stream.device());
      }
    }
    return found;
  }

  /// An operand on any one of the GPUs.
  [[nodiscard, gnu::noinline]] operand root(const memory_ref& given, const char* role) const {
    const operand found = on_gpu(given, role);
    if (found.bytes != 0 && !streams_->position_of(found.device)) {
      throw_invalid_argument("the %s is on device %d, but no stream is on that device", role,
                             found.device);
    }
    return found;
  }

  /// Data that is already in its place stays there.
  void add(operand dst, std::size_t dst_offset, operand src, std::size_t src_offset,
           std::size_t bytes) {
    dst.data += dst_offset;
    src.data += src_offset;
    dst.bytes = src.bytes = bytes;
    if (bytes != 0 && dst.data == src.data) {
      in_place_.push_back(address_range::of(dst.data, bytes));
    } else if (bytes != 0) {
      copies_.push_back({dst, src});
    }
  }

  /// Ends the description.
  [[nodiscard]] std::vector<described_copy> take() {
    if (!copies_.empty()) {
      require_no_overlap();
    }
    return std::move(copies_);
  }

 private:
  [[nodiscard]] operand on_gpu(const memory_ref& given, const char* role) const {
    if (given.bytes == 0) {
      return {given};
    }
    const operand found = describe(given, role, nullptr, *state_);
    if (!found.on_device()) {
      throw_invalid_argument("a %s is in %s, but must be a GPU's own memory", role,
                             location_of(found).c_str());
    }
    if (found.temporary) {
      throw_invalid_argument(
          "a %s is a temporary container, and would be freed while in use; name it", role);
    }
    return found;
  }

  void require_no_overlap() const {
    piece_list all;
    bool overwritten = false;
    for (const described_copy& each : copies_) {
      all.add({each.dst.data, each.src.data, each.src.bytes});
      for (const address_range& staying : in_place_) {
        overwritten =
            overwritten || staying.overlaps(address_range::of(each.dst.data, each.dst.bytes));
      }
    }
    all.finish();
    if (overwritten || find_conflict({&all, 1}) != 0) {
      throw_invalid_argument(
          "a destination and a source overlap, other than where data is already in its place");
    }
  }

  const stream_group* streams_;
  process_state* state_;
  std::vector<described_copy> copies_;
  std::vector<address_range> in_place_;
};

/// Says what moves where, and returns the planner that suits it.
using collective_pattern = planner (*)(const collective_call&, collective_copies&);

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

inline planner describe_broadcast(const collective_call& call, collective_copies& all) {
  const operand src = all.root(call.srcs[0], "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    call.require_size(dst, "destination", index++, src.bytes);
    all.add(dst, 0, src, 0, src.bytes);
  }
  return plan_trees;
}

inline planner describe_scatter(const collective_call& call, collective_copies& all) {
  const operand src = all.root(call.srcs[0], "source");
  concatenate(call, all.one_each(call.dsts, "destination"), src, "source", 0,
              [&](const operand& dst, std::size_t at) { all.add(dst, 0, src, at, dst.bytes); });
  return plan_stripes;
}

inline planner describe_gather(const collective_call& call, collective_copies& all) {
  const operand dst = all.root(call.dsts[0], "destination");
  concatenate(call, all.one_each(call.srcs, "source"), dst, "destination", 0,
              [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  return plan_stripes;
}

inline planner describe_all_gather(const collective_call& call, collective_copies& all) {
  const std::vector<operand> srcs = all.one_each(call.srcs, "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    concatenate(call, srcs, dst, "destination", index++,
                [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  }
  return plan_trees;
}

inline planner describe_all_to_all(const collective_call& call, collective_copies& all) {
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

[[gnu::noinline]] inline void run_collective(const char* name, collective_pattern describe_copies,
                                             const collective_call& call) {
  static_cast<void>(process());
  try {
    with_streams(call.streams, {nullptr, {}, call.result},
                 [&](stream_group& streams, const call_context& context) {
                   collective_copies all{streams, context.state};
                   const planner make = describe_copies(call, all);
                   collective_operation operation{streams, all.take(), make, {}, context};
                   run(operation, context);
                 });
  } catch (const error&) {
    rethrow_from("%s over %zu GPUs", name, call.streams.size());
  }
}

GPUFERRY_DETAIL_ENTRY void run_broadcast(const collective_call& call) {
  run_collective("broadcast", describe_broadcast, call);
}

GPUFERRY_DETAIL_ENTRY void run_scatter(const collective_call& call) {
  run_collective("scatter", describe_scatter, call);
}

GPUFERRY_DETAIL_ENTRY void run_gather(const collective_call& call) {
  run_collective("gather", describe_gather, call);
}

GPUFERRY_DETAIL_ENTRY void run_all_gather(const collective_call& call) {
  run_collective("all_gather", describe_all_gather, call);
}

GPUFERRY_DETAIL_ENTRY void run_all_to_all(const collective_call& call) {
  run_collective("all_to_all", describe_all_to_all, call);
}

}  // namespace GPUFERRY_NAMESPACE::detail
