if(GPUFERRY_SANITIZERS)
  set(machines cube8)
  set(seed 4) # With an even one, the failure sweeps run out of memory.
else()
  set(machines cube8 nvswitch8 pcie10 nvlink2 no_p2p broken_p2p)
  set(seed 1)
endif()

gpuferry_add_test_suite(
  gpuferry_routes
  MACHINES ${machines}
  SEEDS ${seed}
  SOURCES calibration.cpp
          choice.cpp
          collective_input.cpp
          collectives.cpp
          copies.cpp
          failure_sweep.cpp
          helpers.cpp
          layouts.cpp
          pair_exchange.cpp
          planner.cpp
          stream_order.cpp
          slow_links.cpp
          topology.cpp)

# cube8 has the most kinds of route, so it runs in two more orders.
if(NOT GPUFERRY_SANITIZERS)
  foreach(seed 2 3)
    add_test(NAME gpuferry_routes.cube8.seed${seed} COMMAND gpuferry_routes_sim)
    set_tests_properties(gpuferry_routes.cube8.seed${seed} PROPERTIES LABELS sim TIMEOUT 600)
    gpuferry_simulate(gpuferry_routes.cube8.seed${seed} cube8 ${seed})
  endforeach()
endif()
