#pragma once

namespace modelled {

/// Prints a table of the pure planner's wall time for 16 GPUs, on this computer.
void print_planner_times();

}  // namespace modelled
