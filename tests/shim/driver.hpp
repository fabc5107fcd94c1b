#pragma once

#include <string_view>

namespace gpuferry_shim {

/// What stands in for a driver function, in the ABI of CUDA 12.0; null if the real one serves.
void* stand_in_for(std::string_view name);

}  // namespace gpuferry_shim
