include(add_mpi_test.cmake)

# One object file, linked against the simulator and the CUDA runtime, each with MPI as it is and
# behind the layer that makes it CUDA-aware.
set(sources all_to_all.cpp c_calls.cpp compression.cpp data.cpp errors.cpp halo.cpp lifetime.cpp messages.cpp
            progress.cpp ranks.cpp shared_memory.cpp transports.cpp views.cpp ../support/operator_new.cpp)
set(c_mpi ${PROJECT_SOURCE_DIR}/src/c_mpi.cpp)
list(APPEND sources ${c_mpi})
set_source_files_properties(${c_mpi} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TARGET gpuferry::mpi)
  add_library(gpuferry_mpi_objects OBJECT ${sources})
  target_link_libraries(gpuferry_mpi_objects PUBLIC gpuferry_test_main)
  target_compile_definitions(gpuferry_mpi_objects PRIVATE CATCH_CONFIG_EXTERNAL_INTERFACES)
  target_link_libraries(gpuferry_mpi_objects PUBLIC gpuferry_mpi_engine)
  set_target_properties(gpuferry_mpi_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(GPUFERRY_SANITIZERS)
    target_sources(gpuferry_mpi_objects PRIVATE keep_loaded.cpp)
    set_source_files_properties(keep_loaded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()

  function(link_mpi_tests name)
    add_executable(gpuferry_mpi_${name} $<TARGET_OBJECTS:gpuferry_c_object>)
    target_link_libraries(gpuferry_mpi_${name} PRIVATE ${ARGN} gpuferry_mpi_objects gpuferry_test_main)
  endfunction()
  link_mpi_tests(sim gpuferry_sim)
  link_mpi_tests(aware_sim gpuferry_aware_mpi gpuferry_sim)
  if(NOT GPUFERRY_SANITIZERS)
    link_mpi_tests(gpu gpuferry::gpuferry)
    link_mpi_tests(aware_gpu gpuferry_aware_mpi_gpu CUDA::cudart)
  endif()
endif()

# simulate(<name> <program> <ranks> <machine> <seed> [<Catch2 test spec>])
function(simulate name program ranks machine seed)
  gpuferry_add_mpi_test(mpi.${name}.${machine}.${ranks}ranks RANKS ${ranks}
    PROGRAM gpuferry_mpi_${program} ARGUMENTS ${ARGN} MACHINE ${machine} SEED ${seed} LABELS sim)
  # Open MPI has no frame pointers, so only the slow unwinder finds the functions in lsan.supp.
  set_property(TEST mpi.${name}.${machine}.${ranks}ranks APPEND PROPERTY ENVIRONMENT_MODIFICATION
    "ASAN_OPTIONS=string_append: fast_unwind_on_malloc=0"
    "LSAN_OPTIONS=string_append: suppressions='${CMAKE_CURRENT_SOURCE_DIR}/lsan.supp'"
    "TSAN_OPTIONS=string_append: suppressions='${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp'")
endfunction()

simulate(process sim 2 nvlink2 1 [process])
# This test makes MPI fail, and the library never frees what a failed MPI may still be using.
set_property(TEST mpi.process.nvlink2.2ranks APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

if(GPUFERRY_SANITIZERS STREQUAL "thread")
  # [data] and [sweep] would take minutes. The "waiting receiver" must close a mapping within the
  # one second that the sender waits, which this sanitizer does not always allow.
  simulate(requests sim 2 nvlink2 1
    "[messages]~[threads],[order],[errors],[transport],[lifetime]~a waiting receiver*")
  simulate(threads sim 2 nvlink2 1 [threads])
  simulate(aware aware_sim 2 nvlink2 5 [transport])
  return()
elseif(GPUFERRY_SANITIZERS)
  simulate(all sim 2 nvlink2 1)
  simulate(transport sim 3 no_p2p 3 [transport],[errors],[lifetime])
  simulate(aware aware_sim 2 nvlink2 5 [transport],[errors],[lifetime])
  simulate(sweep sim 2 nvlink2 1 [sweep])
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
simulate(no_heap sim 2 nvlink2 1 [no_heap])

foreach(ranks 2 3)
  gpuferry_add_mpi_test(mpi.all.gpu.${ranks}ranks RANKS ${ranks} PROGRAM gpuferry_mpi_gpu)
endforeach()
gpuferry_add_mpi_test(mpi.aware.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_aware_gpu)
gpuferry_add_mpi_test(mpi.process.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_gpu ARGUMENTS [process])
gpuferry_add_mpi_test(mpi.huge.gpu.2ranks RANKS 2 PROGRAM gpuferry_mpi_gpu ARGUMENTS [huge])

# The same sources with MPICH, if fetch_mpich.sh has fetched it. Warnings and lint are left to the
# build above, and optimising would take longer than it saves.
set(mpich ${PROJECT_SOURCE_DIR}/build/third_party/mpich)
set(MPIEXEC_EXECUTABLE ${mpich}/bin/mpiexec)
if(EXISTS ${MPIEXEC_EXECUTABLE})
  add_executable(gpuferry_mpi_mpich ${PROJECT_SOURCE_DIR}/src/gpuferry_mpi.cpp ${sources}
    $<TARGET_OBJECTS:gpuferry_c_object>)
  target_compile_definitions(gpuferry_mpi_mpich PRIVATE CATCH_CONFIG_EXTERNAL_INTERFACES)
  target_compile_options(gpuferry_mpi_mpich PRIVATE -Og)
  target_include_directories(gpuferry_mpi_mpich SYSTEM PRIVATE ${mpich}/include)
  target_link_libraries(gpuferry_mpi_mpich PRIVATE gpuferry_sim gpuferry_test_main ${mpich}/lib/libmpi.so)
  target_link_options(gpuferry_mpi_mpich PRIVATE LINKER:--allow-shlib-undefined)
  set_target_properties(gpuferry_mpi_mpich PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
endif()
simulate(mpich.all mpich 2 nvlink2 1)
simulate(mpich.process mpich 2 nvlink2 1 [process])
# Between hosts, MPICH uses UCX or libfabric.
foreach(network ucx ofi)
  gpuferry_add_mpi_test(mpi.mpich.two_hosts.${network} RANKS 2 PROGRAM gpuferry_mpi_mpich
    ARGUMENTS [hosts],[messages],[order],[errors]~[.] MACHINE nvlink2 LABELS sim SCRIPT on_two_hosts.sh)
  set_property(TEST mpi.mpich.two_hosts.${network} APPEND PROPERTY ENVIRONMENT MPIR_CVAR_CH4_NETMOD=${network})
endforeach()
