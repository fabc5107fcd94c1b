if(GPUFERRY_SANITIZERS)
  set(machines nvlink2)
else()
  set(machines nvlink2 no_p2p broken_p2p single)
endif()

gpuferry_add_test_suite(
  gpuferry_ipc
  MACHINES ${machines}
  SEEDS 1
  SOURCES bad_input.cpp
          events.cpp
          failure_sweep.cpp
          lifetime.cpp
          links.cpp
          operands.cpp)
