#pragma once

// A collective of any kind, with the moves that it stands for.

#include <array>
#include <functional>
#include <ostream>
#include <vector>

#include "support/memory.hpp"

namespace gpuferry_test {

enum class collective { broadcast, scatter, gather, all_gather, all_to_all, counted_all_to_all };

inline constexpr std::array every_collective{
    collective::broadcast,  collective::scatter,    collective::gather,
    collective::all_gather, collective::all_to_all, collective::counted_all_to_all};

inline std::ostream& operator<<(std::ostream& out, collective which) {
  constexpr std::array names{"broadcast",  "scatter",    "gather",
                             "all_gather", "all_to_all", "all_to_all with counts"};
  return out << names[static_cast<std::size_t>(which)];
}

using span_list = std::vector<gf::device_span<byte>>;
using stream_list = std::vector<gf::stream_ref>;

struct collective_call {
  /// Bytes from one member's source to another's destination.
  struct move {
    std::size_t from;
    std::size_t src_offset;
    std::size_t to;
    std::size_t dst_offset;
    std::size_t count;
  };

  /// `next_count` gives each count that the collective leaves free.
  collective_call(collective kind_of_call, std::size_t members, std::size_t root_member,
                  const std::function<std::size_t()>& next_count)
      : which{kind_of_call}, root{root_member}, src_sizes(members), dst_sizes(members) {
    const bool one_source = which == collective::broadcast || which == collective::scatter;
    const bool repeats = which == collective::broadcast || which == collective::all_gather;
    const std::size_t equal_part = next_count();
    for (std::size_t from = 0; from < members; ++from) {
      if (one_source && from != root) continue;
      if (repeats) src_sizes[from] = next_count();
      for (std::size_t to = 0; to < members; ++to) {
        if (which == collective::gather && to != root) continue;
        if (repeats) {
          add({from, 0, to, dst_sizes[to], src_sizes[from]});
        } else {
          add({from, src_sizes[from], to, dst_sizes[to],
               which == collective::all_to_all ? equal_part : next_count()});
          src_sizes[from] += moves.back().count;
        }
      }
    }
  }

  void queue(const span_list& dsts, const span_list& srcs, const stream_list& streams) const {
    switch (which) {
      case collective::broadcast:
        return gf::broadcast(dsts, srcs[root], streams);
      case collective::scatter:
        return gf::scatter(dsts, srcs[root], streams);
      case collective::gather:
        return gf::gather(dsts[root], srcs, streams);
      case collective::all_gather:
        return gf::all_gather(dsts, srcs, streams);
      case collective::all_to_all:
        return gf::all_to_all(dsts, srcs, streams);
      case collective::counted_all_to_all:
        return gf::all_to_all(dsts, srcs, counts, streams);
    }
  }

  collective which;
  std::size_t root;
  std::vector<std::size_t> src_sizes;
  std::vector<std::size_t> dst_sizes;
  std::vector<std::size_t> counts;
  std::vector<move> moves;

 private:
  void add(const move& next) {
    moves.push_back(next);
    counts.push_back(next.count);
    dst_sizes[next.to] += next.count;
  }
};

}  // namespace gpuferry_test
