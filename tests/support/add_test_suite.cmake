# The suites that also run under the shim, and the machines that it makes of one real GPU for each.
set(GPUFERRY_SHIM_MACHINES_gpuferry_tests nvlink2 no_p2p)
set(GPUFERRY_SHIM_MACHINES_gpuferry_scatter nvlink2)
set(GPUFERRY_SHIM_MACHINES_gpuferry_compression no_p2p)
set(GPUFERRY_SHIM_MACHINES_gpuferry_random cube8)
set(GPUFERRY_SHIM_MACHINES_gpuferry_routes cube8)

# The driver runs copies that pull from another context in one queue, whatever their streams, so a
# stalled pull holds up the rest. This test still runs on no_p2p, where the copies are staged.
set(GPUFERRY_SHIM_FILTER_gpuferry_tests_nvlink2 "~a stalled stream holds up no other")

# The suites of `./run test --quick`, and their machines. Each runs with seed 1.
set(GPUFERRY_QUICK_MACHINES_gpuferry_tests nvlink2 no_p2p single)
set(GPUFERRY_QUICK_MACHINES_gpuferry_scatter nvlink2 no_p2p)
set(GPUFERRY_QUICK_MACHINES_gpuferry_routes cube8 broken_p2p)
add_custom_target(gpuferry_quick_tests)

# gpuferry_add_shim_tests(<name> <machine>...)
#
# Links the object library <name>_objects against the shim, as <name>_shim, with one ctest for each
# machine. They are labelled "gpu" and "shim", and skipped where there is no GPU.
function(gpuferry_add_shim_tests name)
  add_executable(${name}_shim)
  target_link_libraries(${name}_shim PRIVATE ${name}_objects gpuferry_test_main gpuferry_shim)
  foreach(machine IN LISTS ARGN)
    add_test(NAME ${name}.shim.${machine}
             COMMAND ${name}_shim ${GPUFERRY_SHIM_FILTER_${name}_${machine}})
    set_tests_properties(
      ${name}.shim.${machine}
      PROPERTIES LABELS "gpu;shim"
                 TIMEOUT 600
                 RESOURCE_LOCK gpu
                 SKIP_RETURN_CODE ${GPUFERRY_SKIP_STATUS}
                 ENVIRONMENT GPUFERRY_SHIM=${machine})
  endforeach()
endfunction()

# gpuferry_add_test_suite(<name> SOURCES <file>... [MACHINES <machine>...] [SEEDS <seed>...]
#                         [LIBRARIES <target>...] [ONLY <Catch2 test spec>])
#
# Compiles the sources once, as the object library <name>_objects, and links them as:
#   <name>_sim   against the simulator: one ctest for each machine and seed, labelled "sim"
#   <name>_gpu   against the CUDA runtime: one ctest labelled "gpu", skipped where there is no GPU
#   <name>_shim  against the shim, if GPUFERRY_SHIM_MACHINES_<name> is set
function(gpuferry_add_test_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ONLY" "SOURCES;MACHINES;SEEDS;LIBRARIES")
  if(NOT DEFINED arg_MACHINES)
    set(arg_MACHINES ${GPUFERRY_SIM_MACHINES})
  endif()
  if(NOT DEFINED arg_SEEDS)
    set(arg_SEEDS 1 2 3)
  endif()

  add_library(${name}_objects OBJECT ${arg_SOURCES})
  target_link_libraries(${name}_objects PUBLIC gpuferry_test_main ${arg_LIBRARIES})
  set_target_properties(${name}_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  # Test code compiles in half the time like this and runs as fast. The engine is still optimised.
  target_compile_options(${name}_objects PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)

  add_executable(${name}_sim)
  target_link_libraries(${name}_sim PRIVATE ${name}_objects gpuferry_test_main gpuferry_sim)
  foreach(machine IN LISTS arg_MACHINES)
    foreach(seed IN LISTS arg_SEEDS)
      add_test(NAME ${name}.${machine}.seed${seed} COMMAND ${name}_sim ${arg_ONLY})
      set_tests_properties(
        ${name}.${machine}.seed${seed}
        PROPERTIES LABELS sim
                   TIMEOUT 600
                   SKIP_RETURN_CODE ${GPUFERRY_SKIP_STATUS})
      gpuferry_simulate(${name}.${machine}.seed${seed} ${machine} ${seed})
      if(seed EQUAL 1 AND machine IN_LIST GPUFERRY_QUICK_MACHINES_${name})
        set_property(TEST ${name}.${machine}.seed${seed} APPEND PROPERTY LABELS quick)
        add_dependencies(gpuferry_quick_tests ${name}_sim)
      endif()
    endforeach()
  endforeach()

  if(GPUFERRY_SANITIZERS) # These builds run only on the simulator.
    return()
  endif()

  add_executable(${name}_gpu)
  target_link_libraries(${name}_gpu PRIVATE ${name}_objects gpuferry_test_main gpuferry::gpuferry)
  add_test(NAME ${name}.gpu COMMAND ${name}_gpu)
  set_tests_properties(
    ${name}.gpu PROPERTIES LABELS gpu TIMEOUT 600 RESOURCE_LOCK gpu
                           SKIP_RETURN_CODE ${GPUFERRY_SKIP_STATUS})

  if(TARGET gpuferry_shim AND DEFINED GPUFERRY_SHIM_MACHINES_${name})
    gpuferry_add_shim_tests(${name} ${GPUFERRY_SHIM_MACHINES_${name}})
    add_dependencies(${name}_shim ${name}_gpu) # It loads the same shared libraries.
  endif()
endfunction()
