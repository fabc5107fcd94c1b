if(GPUFERRY_SANITIZERS)
  set(machines nvlink2)
else()
  set(machines nvlink2 no_p2p broken_p2p single)
endif()

gpuferry_add_test_suite(
  gpuferry_scatter
  MACHINES ${machines}
  SEEDS 1
  SOURCES bad_input.cpp
          blocks_and_pairs.cpp
          failure_sweep.cpp
          overlap.cpp
          pieces.cpp
          prepared.cpp
          promises.cpp
          routes.cpp
          strided.cpp)
