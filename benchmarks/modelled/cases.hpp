#pragma once

// Each function needs a process of its own that has yet to use CUDA, simulating that machine.

#include <vector>

#include "core/machine.hpp"
#include "table.hpp"

namespace modelled {

/// The targets that apply to the machine, with all its GPUs in use.
std::vector<sample> measure_whole(const gpuferry_sim::machine& box);

/// Automatic copies with each link slowed in turn.
std::vector<sample> measure_slowed(const gpuferry_sim::machine& box);

/// Automatic copies each way between two GPUs, with no other in use.
std::vector<sample> measure_pair_alone(int first, int second);

/// Copies among all the GPUs at once, with the links as they are and, over PCIe, all slowed alike.
std::vector<sample> measure_all_pairs(const gpuferry_sim::machine& box);

/// Halo exchanges among all the GPUs.
std::vector<sample> measure_halo(const gpuferry_sim::machine& box);

}  // namespace modelled
