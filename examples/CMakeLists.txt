add_executable(gpuferry_has_gpu has_gpu.cpp)
target_link_libraries(gpuferry_has_gpu PRIVATE gpuferry::gpuferry gpuferry_warnings)

# Runs an example on the real GPU, and reports "skipped" where there is none.
function(add_gpu_example_test name)
  add_test(NAME example.${name}.gpu
    COMMAND sh -c "\"$0\" || exit 77; exec \"$1\""
      $<TARGET_FILE:gpuferry_has_gpu> $<TARGET_FILE:${name}>)
  set_tests_properties(example.${name}.gpu PROPERTIES
    LABELS "example;gpu" RESOURCE_LOCK gpu SKIP_RETURN_CODE 77)
endfunction()

# add_example(<name> <simulated machine>...)
function(add_example name)
  add_library(${name}_objects OBJECT ${name}.cpp)
  # The first example is built as its readers will build it, from the headers alone.
  if(name STREQUAL "first_copy")
    target_link_libraries(${name}_objects PUBLIC gpuferry_headers PRIVATE gpuferry_warnings)
  else()
    target_link_libraries(${name}_objects PUBLIC gpuferry_engine PRIVATE gpuferry_warnings)
  endif()
  # Only the demo shows speed, and the others compile much sooner unoptimised.
  if(NOT name STREQUAL "demo")
    target_compile_options(${name}_objects PRIVATE -O0)
  endif()
  gpuferry_link_programs(${name} ${name}_objects)
  add_gpu_example_test(${name})
  if(TARGET ${name}_sim)
    foreach(machine IN LISTS ARGN)
      add_test(NAME example.${name}.${machine} COMMAND ${name}_sim)
      set_tests_properties(example.${name}.${machine} PROPERTIES LABELS example)
      gpuferry_simulate(example.${name}.${machine} ${machine} 1)
    endforeach()
  endif()
endfunction()

add_example(first_copy single)
add_example(double_buffered_loader single)
add_example(paged_cache_offload single)
add_example(halo_exchange nvlink2 no_p2p broken_p2p single)
add_example(demo nvlink2 no_p2p broken_p2p single)
target_include_directories(demo_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)

include(${PROJECT_SOURCE_DIR}/tests/mpi/add_mpi_test.cmake)
# add_mpi_example(<name> [<argument on the simulator>...])
function(add_mpi_example name)
  if(TARGET gpuferry::mpi)
    add_library(${name}_objects OBJECT ${name}.cpp)
    target_link_libraries(${name}_objects PUBLIC gpuferry_engine gpuferry_mpi_engine PRIVATE gpuferry_warnings)
    gpuferry_link_programs(${name} ${name}_objects)
  endif()
  gpuferry_add_mpi_test(example.${name}.gpu RANKS 2 PROGRAM ${name} ONLY_IF gpuferry_has_gpu LABELS example)
  if(TARGET gpuferry_sim)
    gpuferry_add_mpi_test(example.${name}.nvlink2 RANKS 3 PROGRAM ${name}_sim ARGUMENTS ${ARGN}
      MACHINE nvlink2 LABELS example)
  endif()
endfunction()

add_mpi_example(all_reduce 1000)
add_mpi_example(halo_ranks)

add_subdirectory(tutorial)

if(CMAKE_CUDA_COMPILER)
  add_executable(kernel_handoff kernel_handoff.cu)
  set_target_properties(kernel_handoff PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  target_link_libraries(kernel_handoff PRIVATE gpuferry_engine gpuferry::gpuferry gpuferry_warnings)
  add_gpu_example_test(kernel_handoff)
else()
  message(STATUS "No working nvcc: the kernel_handoff example is left out")
endif()
