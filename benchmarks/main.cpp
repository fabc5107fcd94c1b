#include "suites.hpp"
#include "support/run_suites.hpp"

int main(int argc, char** argv) {
  using namespace bench;
  return run_suites(
      argc, argv,
      {add_pinned, add_small_copies, add_pageable, add_between_gpus, add_both_directions,
       add_batches, add_strided, add_cold_memory, add_staging_memory, add_pinned_allocation,
       add_scaling, add_idle_staging, add_cpu_time, add_binding, add_queue_depth, add_priorities});
}
