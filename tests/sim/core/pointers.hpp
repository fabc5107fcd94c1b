#pragma once

#include <cuda.h>

namespace gpuferry_sim {

/// Refuses memory that CUDA does not know.
void get_pointer_attribute(void* value, CUpointer_attribute attribute, CUdeviceptr address);
/// Gives zeros for memory that CUDA does not know.
void get_pointer_attributes(unsigned count, CUpointer_attribute* attributes, void** values,
                            CUdeviceptr address);

}  // namespace gpuferry_sim
