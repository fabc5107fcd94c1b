#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/planning/piece_conflicts.hpp>
#include <gpuferry/detail/planning/striping.hpp>
#include <gpuferry/detail/planning/trees.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/detail/transfer.hpp>

namespace gpuferry::detail {

/// A collective being put together: its GPUs, each known by its stream, and what moves among them.
class collective {
 public:
  [[gnu::noinline]] collective(std::span<const stream_handle> streams, process_state& state)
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

  /// The first stream waits for the others and carries the work; then they wait for it.
  [[gnu::noinline]] void enqueue(planner make) {
    if (streams_.empty()) {
      return;
    }
    const resolved_stream& leader = streams_.front();
    std::optional<striped_transfer> stripes;
    if (!copies_.empty()) {  // With nothing to move, the streams still meet.
      require_no_overlap();
      stripes.emplace(copies_, make, hops::fast_links, &leader, *state_);
    }
    std::vector<allocation*> blocks;
    for (const copy_operands& each : copies_) {
      blocks.insert(blocks.end(), {each.dst.owner, each.src.owner});
    }
    std::sort(blocks.begin(), blocks.end(),
              [](allocation* a, allocation* b) { return address_of(a) < address_of(b); });
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());

    const owned_event done = make_event(*leader.context);
    for (const resolved_stream& other : std::span{streams_}.subspan(1)) {
      const owned_event ready = make_event(*other.context);
      other.record(ready);
      leader.wait(ready);
    }
    try {
      if (stripes) {
        enqueue_using(leader, blocks, [&] { enqueue_on(leader, *stripes); });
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
    for (const copy_operands& each : copies_) {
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
      return enqueue_stripes(leader, stripes);
    }
    for (const copy_operands& each : copies_) {
      transfer{each.dst, each.src, &leader, {}, *state_}.enqueue();
    }
  }

  void enqueue_stripes(const resolved_stream& leader, striped_transfer& stripes) const {
    constexpr std::array ways{path::local, path::peer, path::relay, path::host_staged};
    path busiest = ways.front();
    std::size_t bytes = 0;
    for (const path way : ways) {
      bytes += stripes.bytes_by(way);
      busiest = stripes.bytes_by(way) > stripes.bytes_by(busiest) ? way : busiest;
    }
    const trace_range traced{"collective", busiest, bytes};
    stripes.enqueue(leader);
    for (const path way : ways) {
      state_->counters.add(way, leader.capturing, stripes.bytes_by(way));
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
  std::vector<copy_operands> copies_;
  std::vector<address_range> in_place_;
};

}  // namespace gpuferry::detail
