#pragma once

// Each suite is in the source file of its name.

#include "support/registry.hpp"

namespace bench {

void add_busy_gpu(registry& all);

}  // namespace bench
