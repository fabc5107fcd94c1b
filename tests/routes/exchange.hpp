#pragma once

// One collective among some GPUs, with its memory, its streams and its expected result.

#include <random>
#include <vector>

#include "collective_call.hpp"
#include "routed_copy.hpp"

namespace gpuferry_test {

struct exchange_options {
  std::size_t part = 3001;  ///< The largest count.
  bool uneven = false;      ///< Counts differ, and some are zero.
  bool in_place = false;    ///< For broadcast and all_gather.
  kind memory = kind::device;
  std::size_t root = 0;
};

/// Each GPU has one region: its destination, then its source, with guards that must not change.
class exchange {
 public:
  static constexpr std::size_t guard = 67;

  exchange(collective which, const gpu_list& gpus, const exchange_options& options = {})
      : call{which, gpus.size(), options.root, counts_for(options)} {
    for (const int gpu : gpus) owned_streams_.emplace_back(gf::device{gpu});
    streams.assign(owned_streams_.begin(), owned_streams_.end());
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      src_offsets_.push_back(2 * guard + call.dst_sizes[i]);
      regions.emplace_back(place{options.memory, gpus[i]},
                           src_offsets_[i] + call.src_sizes[i] + guard, streams[i]);
    }
    for (const collective_call::move& each : call.moves) {
      if (options.in_place && each.from == each.to) src_offsets_[each.to] = guard + each.dst_offset;
    }
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      dsts.push_back(part(i, guard, call.dst_sizes[i]));
      srcs.push_back(part(i, src_offsets_[i], call.src_sizes[i]));
    }
    synchronize();
    refill();
  }

  /// Gives every region new contents.
  void refill() {
    before.clear();
    for (region& each : regions) {
      before.push_back(pattern(each.size(), ++fills_));
      each.write(before.back());
    }
    after = before;
    for (const auto& [from, src_offset, to, dst_offset, count] : call.moves) {
      std::copy_n(&before[from][src_offsets_[from] + src_offset], count,
                  &after[to][guard + dst_offset]);
    }
  }

  void queue() const { call.queue(dsts, srcs, streams); }

  void synchronize() const {
    for (const gf::stream& stream : owned_streams_) stream.synchronize();
  }

  void check_holds(const std::vector<bytes>& expected) const {
    for (std::size_t member = 0; member < regions.size(); ++member) {
      CAPTURE(call.which, member);
      CHECK_BYTES(regions[member].read(), expected[member]);
    }
  }

  void run() const {
    queue();
    synchronize();
    check_holds(after);
  }

  collective_call call;
  std::vector<region> regions;
  std::vector<bytes> before;
  std::vector<bytes> after;
  span_list dsts;
  span_list srcs;
  stream_list streams;

 private:
  static std::function<std::size_t()> counts_for(const exchange_options& options) {
    return [options, random = std::mt19937_64{options.part}]() mutable -> std::size_t {
      if (!options.uneven) return options.part;
      return random() % 4 == 0 ? 0 : 1 + random() % options.part;
    };
  }

  gf::device_span<byte> part(std::size_t member, std::size_t offset, std::size_t count) {
    return std::get<gf::device_span<byte>>(regions[member].part(offset, count));
  }

  std::vector<gf::stream> owned_streams_;
  std::vector<std::size_t> src_offsets_;
  std::uint64_t fills_ = 0;
};

}  // namespace gpuferry_test
