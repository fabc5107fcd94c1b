find_package(Python3 3.10 COMPONENTS Interpreter)

if(TARGET gpuferry_sim)
  add_subdirectory(modelled)
endif()

add_library(gpuferry_bench_objects OBJECT
  batches.cpp
  between_gpus.cpp
  binding.cpp
  both_directions.cpp
  cold_memory.cpp
  cpu_time.cpp
  idle_staging.cpp
  main.cpp
  pageable.cpp
  pinned.cpp
  pinned_allocation.cpp
  priorities.cpp
  queue_depth.cpp
  scaling.cpp
  small_copies.cpp
  staging_memory.cpp
  strided.cpp
  support/arguments.cpp
  support/comparison.cpp
  support/hardware.cpp
  support/heap_counter.cpp
  support/registry.cpp
  support/scattered.cpp
  support/test_data.cpp
  support/workspace.cpp)
set_target_properties(gpuferry_bench_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Inlined into its callers, the replacement operator delete looks like a mismatched free to GCC.
set_source_files_properties(support/heap_counter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(gpuferry_bench_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpuferry_bench_objects
  PUBLIC gpuferry_headers benchmark::benchmark
  PRIVATE gpuferry_warnings)

gpuferry_link_programs(gpuferry_bench gpuferry_bench_objects)

add_library(gpuferry_bench_first_copy_objects OBJECT first_copy.cpp)
target_link_libraries(gpuferry_bench_first_copy_objects
  PUBLIC gpuferry_headers
  PRIVATE gpuferry_warnings)
gpuferry_link_programs(gpuferry_bench_first_copy gpuferry_bench_first_copy_objects)

add_executable(gpuferry_bench_run run/plain_program.cpp)
target_link_libraries(gpuferry_bench_run PRIVATE gpuferry_engine gpuferry::gpuferry gpuferry_warnings)

add_subdirectory(compute)
add_subdirectory(mpi)

if(TARGET gpuferry_bench_sim)
  # The sweeps use one GPU, so one machine runs them, and at two of their counts.
  set(nvlink2_arguments --benchmark_filter=-/sweep/)
  set(no_p2p_arguments --benchmark_filter=-/sweep/)
  set(single_arguments --engines "--benchmark_filter=-/sweep/.*/(2|4|256|4096)x/")
  foreach(machine nvlink2 no_p2p single)
    add_test(NAME bench.smoke.${machine}
      COMMAND gpuferry_bench_sim --max_mib=4 --sample_ms=1 ${${machine}_arguments}
        --benchmark_out=${CMAKE_CURRENT_BINARY_DIR}/${machine}.json)
    set_tests_properties(bench.smoke.${machine} PROPERTIES
      LABELS bench ENVIRONMENT GPUFERRY_SIM=${machine} FIXTURES_SETUP bench.${machine})
    gpuferry_simulate(bench.smoke.${machine})
  endforeach()
endif()

if(TARGET gpuferry_bench_sim AND Python3_FOUND)
  add_test(NAME bench.report
    COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/report)
  set_tests_properties(bench.report PROPERTIES
    LABELS bench
    ENVIRONMENT SMOKE_RESULTS=${CMAKE_CURRENT_BINARY_DIR}/single.json
    FIXTURES_REQUIRED bench.single)
endif()
