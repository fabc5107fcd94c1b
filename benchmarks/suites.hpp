#pragma once

// Each suite is in the source file of its name.

#include "support/registry.hpp"

namespace bench {

void add_pinned(registry& all);
void add_small_copies(registry& all);
void add_pageable(registry& all);
void add_cold_memory(registry& all);
void add_between_gpus(registry& all);
void add_both_directions(registry& all);
void add_batches(registry& all);
void add_strided(registry& all);
void add_pinned_allocation(registry& all);
void add_staging_memory(registry& all);
void add_scaling(registry& all);
void add_idle_staging(registry& all);
void add_cpu_time(registry& all);
void add_binding(registry& all);
void add_queue_depth(registry& all);
void add_priorities(registry& all);

}  // namespace bench
