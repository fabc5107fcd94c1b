# The targets for machines with several GPUs, on the simulator's modelled clock.
add_executable(gpuferry_modelled
  main.cpp all_pairs.cpp cases.cpp halo.cpp planner.cpp published.cpp table.cpp
  ${PROJECT_SOURCE_DIR}/tests/sim/core/machine.cpp)
target_include_directories(gpuferry_modelled PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim)
target_link_libraries(gpuferry_modelled PRIVATE gpuferry_engine gpuferry_sim gpuferry_warnings)
set_target_properties(gpuferry_modelled PROPERTIES UNITY_BUILD ON)

# The modelled clock does not depend on this computer's speed, so a miss can fail a test.
foreach(machine IN LISTS GPUFERRY_SIM_MACHINES GPUFERRY_SIM_PUBLISHED_MACHINES)
  if(NOT machine STREQUAL "broken_p2p")
    add_test(NAME gpuferry_modelled.${machine} COMMAND gpuferry_modelled ${machine})
    set_tests_properties(gpuferry_modelled.${machine} PROPERTIES LABELS "sim;modelled" TIMEOUT 300)
    gpuferry_simulate(gpuferry_modelled.${machine})
  endif()
endforeach()
