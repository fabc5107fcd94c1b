if(GPUFERRY_SANITIZERS)
  set(machines nvlink2)
  set(seed 4) # With an even one, the failure sweeps run out of memory.
else()
  set(machines nvlink2 no_p2p broken_p2p single)
  set(seed 1)
endif()

gpuferry_add_test_suite(
  gpuferry_scatter
  MACHINES ${machines}
  SEEDS ${seed}
  SOURCES bad_input.cpp
          block_ids.cpp
          blocks_and_pairs.cpp
          busy_gpu.cpp
          failure_sweep.cpp
          gathers.cpp
          large_views.cpp
          layers.cpp
          no_kernel.cpp
          overlap.cpp
          permutations.cpp
          pieces.cpp
          prepared.cpp
          stream_order.cpp
          routes.cpp
          strided.cpp
          view_operands.cpp)
