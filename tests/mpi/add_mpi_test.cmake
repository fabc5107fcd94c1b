include_guard(GLOBAL)

# gpuferry_add_mpi_test(<name> RANKS <count> PROGRAM <target> [ARGUMENTS <argument>...]
#                       [MACHINE <simulated machine> [SEED <seed>]] [LABELS <label>...]
#                       [ONLY_IF <target>] [SCRIPT <script in place of on_ranks.sh>])
#
# Runs a program as ranks on this machine, on the simulator or else on the GPU. It reports "skipped"
# where there is no MPI, and where the program exits with status 4, or the program ONLY_IF fails.
function(gpuferry_add_mpi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RANKS;PROGRAM;MACHINE;SEED;ONLY_IF;SCRIPT" "ARGUMENTS;LABELS")
  if(NOT arg_SCRIPT)
    set(arg_SCRIPT on_ranks.sh)
  endif()
  if(TARGET ${arg_PROGRAM} AND MPIEXEC_EXECUTABLE)
    set(guard)
    if(arg_ONLY_IF)
      set(guard sh -c "\"$0\" || exit 4 && exec \"$@\"" $<TARGET_FILE:${arg_ONLY_IF}>)
    endif()
    add_test(NAME ${name} COMMAND ${guard} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${arg_SCRIPT}
      ${arg_RANKS} $<TARGET_FILE:${arg_PROGRAM}> ${arg_ARGUMENTS})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo SKIPPED: no MPI; exit 4")
  endif()
  set_tests_properties(${name} PROPERTIES
    LABELS "mpi;${arg_LABELS}" SKIP_RETURN_CODE 4 TIMEOUT 600 PROCESSORS 2
    ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
  if(arg_MACHINE)
    if(NOT DEFINED arg_SEED)
      set(arg_SEED 1)
    endif()
    gpuferry_simulate(${name} ${arg_MACHINE} ${arg_SEED})
  else()
    set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
    set_property(TEST ${name} PROPERTY RESOURCE_LOCK gpu)
  endif()
endfunction()
