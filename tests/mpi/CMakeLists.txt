include(add_mpi_test.cmake)

# One object file, linked against the simulator and the CUDA runtime, each with MPI as it is and
# behind the layer that makes it CUDA-aware.
if(TARGET gpuferry::mpi)
  add_library(gpuferry_mpi_objects OBJECT data.cpp errors.cpp lifetime.cpp messages.cpp ranks.cpp transports.cpp)
  target_link_libraries(gpuferry_mpi_objects PUBLIC gpuferry_test_main)
  target_compile_definitions(gpuferry_mpi_objects PRIVATE CATCH_CONFIG_EXTERNAL_INTERFACES)
  gpuferry_compile_with_mpi(gpuferry_mpi_objects)
  set_target_properties(gpuferry_mpi_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

  function(link_mpi_tests name)
    add_executable(gpuferry_mpi_${name})
    target_link_libraries(gpuferry_mpi_${name} PRIVATE ${ARGN} gpuferry_mpi_objects gpuferry_test_main)
  endfunction()
  link_mpi_tests(sim gpuferry_sim)
  if(NOT GPUFERRY_SANITIZERS)
    link_mpi_tests(aware_sim gpuferry_aware_mpi gpuferry_sim)
    link_mpi_tests(gpu gpuferry::gpuferry)
    link_mpi_tests(aware_gpu gpuferry_aware_mpi_gpu CUDA::cudart)
  endif()
endif()

# simulate(<name> <program> <ranks> <machine> <seed> [<Catch2 test spec>])
function(simulate name program ranks machine seed)
  gpuferry_add_mpi_test(mpi.${name}.${machine}.${ranks}ranks RANKS ${ranks}
    PROGRAM gpuferry_mpi_${program} ARGUMENTS ${ARGN} MACHINE ${machine} SEED ${seed} LABELS sim)
  # MPI's own leaks have no symbols by which to leave them out.
  set_property(TEST mpi.${name}.${machine}.${ranks}ranks APPEND PROPERTY
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

simulate(process sim 2 nvlink2 1 [process])
if(GPUFERRY_SANITIZERS)
  simulate(requests sim 2 nvlink2 1 [messages],[lifetime],[errors],[threads])
  return()
endif()

simulate(all sim 2 nvlink2 1)
simulate(all sim 3 single 2 ~[large]~[.])
simulate(transport sim 3 no_p2p 3 [transport],[errors],[lifetime])
simulate(transport sim 3 broken_p2p 4 [transport],[order])
simulate(transport sim 2 pcie10 1 [transport])
simulate(aware aware_sim 3 nvlink2 5 ~[large]~[.])
simulate(sweep sim 2 nvlink2 1 [sweep])
simulate(sweep sim 3 single 2 [sweep])
simulate(huge sim 2 nvlink2 0 [huge])

foreach(ranks 2 3)
  gpuferry_add_mpi_test(mpi.all.gpu.${ranks}ranks RANKS ${ranks} PROGRAM gpuferry_mpi_gpu)
endforeach()
gpuferry_add_mpi_test(mpi.aware.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_aware_gpu)
gpuferry_add_mpi_test(mpi.process.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_gpu ARGUMENTS [process])
gpuferry_add_mpi_test(mpi.huge.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_gpu ARGUMENTS [huge])
