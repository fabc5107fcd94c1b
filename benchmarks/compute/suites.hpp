#pragma once

// Each suite is in the source file of its name.

#include "support/registry.hpp"

namespace bench {

void add_busy_gpu(registry& all);
void add_layers(registry& all);
void add_permutations(registry& all);

inline void require_capacity(const workspace& work, std::size_t bytes) {
  if (bytes > work.capacity()) throw skipped{"it needs more memory than --max_mib allows"};
}

}  // namespace bench
