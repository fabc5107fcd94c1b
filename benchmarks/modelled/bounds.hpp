#pragma once

// What a machine's links allow, in GiB/s, from its link matrix alone and without the library.

#include <algorithm>
#include <limits>

#include "core/machine.hpp"

namespace modelled {

using gpuferry_sim::machine;

inline double link_rate(const machine& box, int from, int to) {
  return box.link_rate * box.links(from, to);
}

inline double relay_rate(const machine& box, int from, int via, int to) {
  return std::min(link_rate(box, from, via), link_rate(box, via, to));
}

inline double best_relay(const machine& box, int from, int to) {
  double best = 0;
  for (int via = 0; via < box.devices; ++via) best = std::max(best, relay_rate(box, from, via, to));
  return best;
}

/// With a link for each pair, the direct route and the single relays share none, so they add up.
inline double best_flow(const machine& box, int from, int to) {
  double sum = link_rate(box, from, to);
  for (int via = 0; via < box.devices; ++via) sum += relay_rate(box, from, via, to);
  return sum;
}

inline double all_links_of(const machine& box, int root) {
  double sum = 0;
  for (int peer = 0; peer < box.devices; ++peer) sum += link_rate(box, root, peer);
  return sum;
}

struct cut_bounds {
  double widest_tree = std::numeric_limits<double>::infinity();
  double all_to_all = std::numeric_limits<double>::infinity();  ///< Summed over ordered pairs.
};

/// Tries every division of the GPUs in two. A spanning tree crosses each by some link, and an
/// exchange sends one part across for each pair that the division separates.
inline cut_bounds bounds_from_cuts(const machine& box) {
  cut_bounds bounds;
  for (int side = 1; side < (1 << box.devices) - 1; ++side) {
    double widest = 0, sum = 0, separated = 0;
    for (int from = 0; from < box.devices; ++from) {
      for (int to = 0; to < box.devices; ++to) {
        if ((side >> from & 1) == 0 || (side >> to & 1) != 0) continue;
        widest = std::max(widest, link_rate(box, from, to));
        sum += link_rate(box, from, to);
        ++separated;
      }
    }
    bounds.widest_tree = std::min(bounds.widest_tree, widest);
    bounds.all_to_all =
        std::min(bounds.all_to_all, sum / separated * box.devices * (box.devices - 1));
  }
  return bounds;
}

}  // namespace modelled
