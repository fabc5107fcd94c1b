# Builds the first release's examples, unchanged, with today's headers, and runs them.

function(add_released_objects name source)
  add_library(released_${name}_objects OBJECT ${released}/examples/${source})
  target_link_libraries(released_${name}_objects PRIVATE gpuferry_warnings)
  target_include_directories(released_${name}_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(released_${name}_objects PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set_target_properties(released_${name}_objects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_executable(released_has_gpu ${released}/examples/has_gpu.cpp)
target_link_libraries(released_has_gpu PRIVATE gpuferry::gpuferry)
set_target_properties(released_has_gpu PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(add_released_gpu_test name)
  add_test(NAME released.${name}.gpu
    COMMAND sh -c "\"$0\" || exit 77; exec \"$1\""
      $<TARGET_FILE:released_has_gpu> $<TARGET_FILE:released_${name}>)
  set_tests_properties(released.${name}.gpu PROPERTIES
    LABELS "released;gpu" RESOURCE_LOCK gpu SKIP_RETURN_CODE 77)
endfunction()

foreach(name first_copy double_buffered_loader paged_cache_offload halo_exchange demo)
  add_released_objects(${name} ${name}.cpp)
  if(name STREQUAL "first_copy")
    target_link_libraries(released_${name}_objects PUBLIC gpuferry_headers)
  else()
    target_link_libraries(released_${name}_objects PUBLIC gpuferry_engine)
  endif()
  gpuferry_link_programs(released_${name} released_${name}_objects)
  add_released_gpu_test(${name})
  add_test(NAME released.${name}.nvlink2 COMMAND released_${name}_sim)
  set_tests_properties(released.${name}.nvlink2 PROPERTIES LABELS released)
  gpuferry_simulate(released.${name}.nvlink2 nvlink2 1)
endforeach()

include(${PROJECT_SOURCE_DIR}/tests/mpi/add_mpi_test.cmake)
if(TARGET gpuferry::mpi)
  add_released_objects(all_reduce all_reduce.cpp)
  target_link_libraries(released_all_reduce_objects PUBLIC gpuferry_engine)
  gpuferry_compile_with_mpi(released_all_reduce_objects)
  gpuferry_link_programs(released_all_reduce released_all_reduce_objects)
endif()
gpuferry_add_mpi_test(released.all_reduce.nvlink2 RANKS 2 PROGRAM released_all_reduce_sim
  ARGUMENTS 1000 MACHINE nvlink2 LABELS released)

if(CMAKE_CUDA_COMPILER)
  add_executable(released_kernel_handoff ${released}/examples/kernel_handoff.cu)
  set_target_properties(released_kernel_handoff PROPERTIES CUDA_STANDARD 20 EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(released_kernel_handoff PRIVATE gpuferry_engine gpuferry::gpuferry)
  add_released_gpu_test(kernel_handoff)
endif()

# The shared library behind the Python example.
add_released_objects(ferry python/ferry.cpp)
target_link_libraries(released_ferry_objects PUBLIC gpuferry_engine)
find_path(GPUFERRY_DLPACK_INCLUDE dlpack/dlpack.h)
if(GPUFERRY_DLPACK_INCLUDE)
  target_include_directories(released_ferry_objects SYSTEM PRIVATE ${GPUFERRY_DLPACK_INCLUDE})
else()
  set_target_properties(released_ferry_objects PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
