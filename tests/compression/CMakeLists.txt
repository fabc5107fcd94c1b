if(GPUFERRY_SANITIZERS)
  set(runs MACHINES nvlink2 SEEDS 4)
  if(GPUFERRY_SANITIZERS STREQUAL "thread")
    list(APPEND runs ONLY "[threads]")
  endif()
else()
  set(runs MACHINES nvlink2 no_p2p broken_p2p pcie10 single SEEDS 1)
endif()

gpuferry_add_test_suite(
  gpuferry_compression ${runs}
  SOURCES bad_input.cpp batches.cpp between_gpus.cpp buffers.cpp codec.cpp failure_sweep.cpp
          planner.cpp)
