#pragma once

namespace bench {

/// Adds the GPUs, the CPU, CUDA's version and the huge page mode to the report's context, and on
/// the simulator the key "modelled". Throws when there is no GPU.
void report_hardware();

}  // namespace bench
