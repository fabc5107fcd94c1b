#pragma once

#include <vector>

#include "core/machine.hpp"
#include "table.hpp"

namespace modelled {

/// Plain CUDA's rates on the simulator, beside those that others have published for the machine.
/// With `peer_access` on or off, each in a process that has yet to use CUDA.
std::vector<sample> measure_published(const gpuferry_sim::machine& box, bool peer_access);

}  // namespace modelled
