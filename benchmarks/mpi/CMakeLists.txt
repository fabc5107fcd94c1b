include(${PROJECT_SOURCE_DIR}/tests/mpi/add_mpi_test.cmake)

if(TARGET gpuferry::mpi)
  add_library(gpuferry_bench_mpi_objects OBJECT
    main.cpp
    rank.cpp
    ../support/arguments.cpp
    ../support/comparison.cpp
    ../support/hardware.cpp
    ../support/heap_counter.cpp
    ../support/registry.cpp
    ../support/test_data.cpp
    ../support/workspace.cpp)
  set_target_properties(gpuferry_bench_mpi_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(../support/heap_counter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(gpuferry_bench_mpi_objects PRIVATE .. ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(gpuferry_bench_mpi_objects
    PUBLIC gpuferry_engine benchmark::benchmark
    PRIVATE gpuferry_warnings)
  target_link_libraries(gpuferry_bench_mpi_objects PUBLIC gpuferry_mpi_engine)
  gpuferry_link_programs(gpuferry_bench_mpi gpuferry_bench_mpi_objects)

  if(CMAKE_CUDA_COMPILER)
    add_executable(gpuferry_bench_solver solver.cu)
    set_target_properties(gpuferry_bench_solver PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
    target_link_libraries(gpuferry_bench_solver PRIVATE gpuferry_mpi_engine gpuferry_engine gpuferry::gpuferry)
  endif()
endif()

if(TARGET gpuferry_sim)
  set(results ${CMAKE_CURRENT_BINARY_DIR}/single.json)
  gpuferry_add_mpi_test(bench.smoke.mpi RANKS 2 PROGRAM gpuferry_bench_mpi_sim MACHINE single
    ARGUMENTS --max_mib=2 --sample_ms=1 --benchmark_out=${results} LABELS bench)
  set_tests_properties(bench.smoke.mpi PROPERTIES FIXTURES_SETUP bench.mpi)

  gpuferry_add_test_if(bench.report.mpi NEEDS MPI_CXX_FOUND MPIEXEC_EXECUTABLE Python3_FOUND
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/../report/test_report.py -k ranks)
  set_tests_properties(bench.report.mpi PROPERTIES
    LABELS "bench;mpi" ENVIRONMENT SMOKE_MPI_RESULTS=${results} FIXTURES_REQUIRED bench.mpi)
endif()
