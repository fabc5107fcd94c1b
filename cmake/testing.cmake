enable_testing()

set(GPUFERRY_SIM_MACHINES nvlink2 no_p2p cube8 broken_p2p nvswitch8 pcie10 single)
# These differ from those above mostly in their rates, so fewer suites run on them.
set(GPUFERRY_SIM_PUBLISHED_MACHINES a100_switch8 a100_bridged4 slow_peer6 h100_switch8 gh200)

# The exit status of a test program that could run nothing. Catch2 v3 uses the same.
set(GPUFERRY_SKIP_STATUS 4)

# gpuferry_add_test_if(<name> [NEEDS <variable>...] COMMAND <word>...)
#
# The test reports "skipped" unless all the variables are true.
function(gpuferry_add_test_if name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;COMMAND")
  foreach(needed IN LISTS arg_NEEDS)
    if(NOT ${needed})
      message(STATUS "The test ${name} is skipped for lack of ${needed}")
      add_test(NAME ${name} COMMAND sh -c "echo skipped for lack of ${needed} && exit 77")
      set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
      return()
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
endfunction()

# gpuferry_simulate(<test> [<machine> <seed>])
#
# Marks a test as one on the simulator, whose GPUs the user's environment must not hide.
function(gpuferry_simulate test)
  if(ARGN)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
      GPUFERRY_SIM=${ARGV1} GPUFERRY_SIM_SEED=${ARGV2})
  endif()
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION CUDA_VISIBLE_DEVICES=unset:)
endfunction()
