#pragma once

#include <array>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/ops/transfer.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The operation for a collective. It starts with its GPUs, each known by its stream, and a pattern
/// completes the description by adding the copies among them.
class collective_operation {
 public:
  [[gnu::noinline]] collective_operation(std::span<const stream_handle> streams,
                                         process_state& state)
      : state_{&state} {
    for (const stream_handle& given : streams) {
      const resolved_stream next = *stream_scope{given};
      if (const auto earlier = position_of(next.device())) {
        throw_invalid_argument("device %d is repeated: streams %zu and %zu are both on it",
                               next.device(), *earlier, streams_.size());
      }
      streams_.push_back(next);
      if (capture_id(next) != capture_id(streams_.front())) {
        throw_invalid_argument("streams 0 and %zu are not in the same graph capture",
                               streams_.size() - 1);
      }
    }
  }

  [[nodiscard]] std::size_t size() const noexcept { return streams_.size(); }

  /// One operand for each GPU, in the order of the streams.
  [[nodiscard, gnu::noinline]] std::vector<operand> one_each(std::span<const memory_ref> given,
                                                             const char* role) const {
    if (given.size() != size()) {
      throw_invalid_argument("it needs one %s for each stream, but got %zu for %zu", role,
                             given.size(), size());
    }
    std::vector<operand> found;
    for (const resolved_stream& stream : streams_) {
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
    if (found.bytes != 0 && !position_of(found.device)) {
      throw_invalid_argument("the %s is on device %d, but no stream is", role, found.device);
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

  /// Ends the description. `make` is the planner that suits the pattern.
  void finish(planner make) {
    if (!copies_.empty()) {
      require_no_overlap();
      stripes_.emplace(copies_, make, hops::fast_links, &streams_.front(), *state_);
    }
  }

  void plan() {
    if (stripes_) {
      stripes_->plan();
    }
  }

  [[nodiscard]] bool acquire() { return !stripes_ || stripes_->acquire(); }

  /// The first stream waits for the others and carries the work; then they wait for it. With
  /// nothing to copy, the streams still wait for each other.
  [[gnu::noinline]] void enqueue() {
    if (streams_.empty()) {
      return;
    }
    const resolved_stream& leader = streams_.front();
    std::vector<allocation*> blocks;
    for (const described_copy& each : copies_) {
      blocks.insert(blocks.end(), {each.dst.owner, each.src.owner});
    }
    remove_duplicates(blocks);

    const owned_event done = make_event(*leader.context);
    for (const resolved_stream& other : std::span{streams_}.subspan(1)) {
      const owned_event ready = make_event(*other.context);
      other.record(ready);
      leader.wait(ready);
    }
    try {
      if (stripes_) {
        enqueue_using(leader, blocks, [&] { enqueue_on(leader, *stripes_); });
      }
    } catch (...) {
      release_others(done);
      throw;
    }
    release_others(done);
  }

 private:
  static std::optional<cuuint64_t> capture_id(const resolved_stream& stream) {
    const context_guard guard{*stream.context};
    return stream.capturing ? std::optional{capture_of(stream.handle).id} : std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> position_of(int device) const noexcept {
    for (std::size_t index = 0; index < size(); ++index) {
      if (streams_[index].device() == device) {
        return index;
      }
    }
    return std::nullopt;
  }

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

  void enqueue_on(const resolved_stream& leader, striped_transfer& stripes) const {
    if (state_->log_routes) {
      const char* how = stripes.goes_through_host() ? "some of them through the host"
                                                    : "over direct links and relays";
      static_cast<void>(std::fprintf(
          stderr, "gpuferry: a collective of %zu copies, %s\n", copies_.size(),
          stripes.is_possible() ? how : "one at a time, as pinned staging memory is short"));
    }
    if (stripes.is_possible()) {
      return enqueue_and_count(leader, stripes);
    }
    for (const described_copy& each : copies_) {
      const request automatic{};
      transfer single{each.dst, each.src, {*state_, &leader, automatic}};
      run(single);
    }
  }

  void enqueue_and_count(const resolved_stream& leader, striped_transfer& stripes) const {
    constexpr std::array paths{path::local, path::peer, path::relay, path::host_staged};
    path busiest = paths.front();
    std::size_t bytes = 0;
    for (const path taken : paths) {
      bytes += stripes.bytes_by(taken);
      busiest = stripes.bytes_by(taken) > stripes.bytes_by(busiest) ? taken : busiest;
    }
    const trace_range traced{"collective", busiest, bytes};
    stripes.enqueue(leader, {});
    for (const path taken : paths) {
      state_->counters.add(taken, leader.capturing, stripes.bytes_by(taken));
    }
  }

  void release_others(const owned_event& done) const {
    const resolved_stream& leader = streams_.front();
    try {
      leader.record(done);
      for (const resolved_stream& other : std::span{streams_}.subspan(1)) {
        other.wait(done);
      }
    } catch (const error&) {
      if (leader.capturing) {
        throw;
      }
      leader.synchronize();
    }
  }

  process_state* state_;
  std::vector<resolved_stream> streams_;
  std::vector<described_copy> copies_;
  std::vector<address_range> in_place_;
  std::optional<striped_transfer> stripes_;  ///< Empty if there is nothing to copy.
};

/// Says what moves where, and returns the planner that suits it.
using collective_pattern = planner (*)(const collective_call&, collective_operation&);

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

inline planner describe_broadcast(const collective_call& call, collective_operation& all) {
  const operand src = all.root(call.srcs[0], "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    call.require_size(dst, "destination", index++, src.bytes);
    all.add(dst, 0, src, 0, src.bytes);
  }
  return plan_trees;
}

inline planner describe_scatter(const collective_call& call, collective_operation& all) {
  const operand src = all.root(call.srcs[0], "source");
  concatenate(call, all.one_each(call.dsts, "destination"), src, "source", 0,
              [&](const operand& dst, std::size_t at) { all.add(dst, 0, src, at, dst.bytes); });
  return plan_stripes;
}

inline planner describe_gather(const collective_call& call, collective_operation& all) {
  const operand dst = all.root(call.dsts[0], "destination");
  concatenate(call, all.one_each(call.srcs, "source"), dst, "destination", 0,
              [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  return plan_stripes;
}

inline planner describe_all_gather(const collective_call& call, collective_operation& all) {
  const std::vector<operand> srcs = all.one_each(call.srcs, "source");
  std::size_t index = 0;
  for (const operand& dst : all.one_each(call.dsts, "destination")) {
    concatenate(call, srcs, dst, "destination", index++,
                [&](const operand& src, std::size_t at) { all.add(dst, at, src, 0, src.bytes); });
  }
  return plan_trees;
}

inline planner describe_all_to_all(const collective_call& call, collective_operation& all) {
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
  process_state& state = process();
  try {
    collective_operation all{call.streams, state};
    all.finish(describe_copies(call, all));
    run(all);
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
