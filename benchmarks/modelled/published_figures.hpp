#pragma once

// Rates that others measured on real machines, in GB/s, with p2pBandwidthLatencyTest unless a
// comment names another tool. A two-way rate is the sum of both directions. A range stands as its
// middle.

#include <array>
#include <string_view>
#include <vector>

namespace modelled {

inline constexpr int host = -1;

struct figure {
  bool peer_access;
  bool two_way;
  int from;
  int to;
  double rate;
  int pinned_by = 0;  ///< For an end on the host: the GPU on whose socket the memory is, or `host`
                      ///< for pageable memory.
};

inline constexpr bool on = true, off = false, one_way = false, two_way = true;

/// https://github.com/openhackathons-org/nways_multi_gpu, single_node_topology.ipynb: GPU 0 of a
/// DGX-1 with each other GPU. `cube8` numbers its GPUs differently, so `to` is a GPU with as many
/// links.
inline std::vector<figure> eight_v100s() {
  constexpr std::array to{1, 4, 5, 6, 2, 3, 7};
  constexpr std::array staged{9.56, 14.43, 14.46, 14.47, 14.24, 14.51, 14.43};
  constexpr std::array direct{48.49, 48.49, 96.85, 96.90, 14.25, 14.54, 14.49};
  std::vector<figure> all;
  for (std::size_t nth = 0; nth < to.size(); ++nth) {
    all.push_back({off, two_way, 0, to[nth], staged[nth]});
    all.push_back({on, two_way, 0, to[nth], direct[nth]});
  }
  return all;
}

/// https://github.com/pc2/GPUInspector.jl, data_bandwidth.md: a DGX A100, by that tool.
inline std::vector<figure> dgx_a100() {
  constexpr double gib = 1.073741824;
  return {{on, one_way, 0, 1, 242.5 * gib},
          {off, one_way, host, 0, 24.33 * gib},
          {off, one_way, host, 0, 11.79 * gib, host}};
}

/// https://github.com/LLMServe/DistServe/issues/3
inline std::vector<figure> eight_a100s() {
  using matrix = std::array<std::array<double, 8>, 8>;
  constexpr matrix one_way_staged{{{0, 16.9, 20.2, 20.1, 17.7, 20.4, 17.9, 18.6},
                                   {17.1, 0, 20.2, 20.2, 17.9, 20.4, 18.5, 20.3},
                                   {20.2, 20.3, 0, 17.1, 17.5, 19.7, 17.8, 18.6},
                                   {20.1, 20.3, 17.2, 0, 17.6, 20.4, 17.9, 18.6},
                                   {17.7, 18.8, 17.4, 18.7, 0, 10.7, 17.3, 17.8},
                                   {17.2, 18.7, 17.7, 18.8, 10.7, 0, 17.5, 17.2},
                                   {18.2, 17.0, 18.7, 16.9, 17.5, 16.6, 0, 10.7},
                                   {18.3, 17.4, 18.9, 17.7, 17.5, 17.2, 10.8, 0}}};
  constexpr matrix two_way_staged{{{0, 11.1, 27.8, 28.2, 19.2, 19.9, 19.7, 19.1},
                                   {10.9, 0, 28.3, 28.3, 19.5, 20.1, 20.0, 19.5},
                                   {28.1, 28.3, 0, 10.7, 19.7, 20.0, 20.1, 19.5},
                                   {28.5, 28.2, 10.3, 0, 19.3, 20.0, 19.9, 19.8},
                                   {20.3, 21.1, 21.0, 20.8, 0, 9.2, 18.6, 18.5},
                                   {20.4, 20.5, 20.8, 21.3, 11.3, 0, 19.2, 19.1},
                                   {20.1, 20.3, 20.2, 20.6, 19.1, 19.3, 0, 8.5},
                                   {19.9, 20.4, 20.3, 20.2, 19.1, 19.2, 11.3, 0}}};
  std::vector<figure> all{
      {on, one_way, 0, 1, 270.5}, {on, two_way, 0, 1, 419}, {on, two_way, 4, 5, 516}};
  for (std::size_t from = 0; from < 8; ++from) {
    for (std::size_t to = 0; to < 8; ++to) {
      if (from == to) continue;
      all.push_back(
          {off, one_way, static_cast<int>(from), static_cast<int>(to), one_way_staged[from][to]});
      all.push_back(
          {off, two_way, static_cast<int>(from), static_cast<int>(to), two_way_staged[from][to]});
    }
  }
  return all;
}

/// https://github.com/sushruta/sushruta.github.io, 03302024-nvlink-and-gpu
inline std::vector<figure> four_bridged_a100s() {
  return {{on, one_way, 0, 1, 275},
          {on, two_way, 0, 1, 516},
          {off, one_way, 0, 2, 21.6},
          {off, two_way, 0, 2, 27.85}};
}

/// https://github.com/NVIDIA/nccl/issues/814. GPUs 0 and 1 are on one host bridge.
inline std::vector<figure> six_rtx_4090s() {
  return {{on, one_way, 0, 2, 9.9},    {on, two_way, 0, 2, 20.15},  {off, one_way, 0, 1, 20.3},
          {off, two_way, 0, 1, 21.25}, {off, one_way, 0, 2, 22.25}, {off, two_way, 0, 2, 30.35}};
}

/// https://github.com/NVIDIA/nccl/issues/1264
inline std::vector<figure> eight_h100s() {
  return {{on, one_way, 0, 1, 374}, {off, one_way, 0, 1, 37.2}};
}

/// https://dnhkng.github.io/posts/gh200-benchmarking, by its own tools, and one upload from
/// https://github.com/NVIDIA/nvbandwidth/issues/23. The pageable rate is the first of those times
/// the ratio in https://github.com/vortex-data/vortex/pull/7815.
inline std::vector<figure> two_gh200s() {
  return {{off, one_way, host, 0, 378.5},
          {off, one_way, 0, host, 297.5},
          {off, one_way, host, 0, 133, 1},
          {off, one_way, 0, host, 133, 1},
          {off, one_way, 0, 1, 57.5},
          {off, one_way, host, 0, 346},
          {off, one_way, host, 0, 378.5 * 93.0 / 97.4, host}};
}

/// Empty for a machine that stands for no published one.
inline std::vector<figure> figures_of(std::string_view machine) {
  if (machine == "cube8") return eight_v100s();
  if (machine == "nvswitch8") return dgx_a100();
  if (machine == "a100_switch8") return eight_a100s();
  if (machine == "a100_bridged4") return four_bridged_a100s();
  if (machine == "slow_peer6") return six_rtx_4090s();
  if (machine == "h100_switch8") return eight_h100s();
  return machine == "gh200" ? two_gh200s() : std::vector<figure>{};
}

}  // namespace modelled
