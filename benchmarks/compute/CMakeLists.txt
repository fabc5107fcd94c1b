# These benchmarks launch kernels of their own, so they need nvcc and cannot run on the simulator.
if(NOT CMAKE_CUDA_COMPILER OR NOT TARGET CUDA::cublas)
  message(STATUS "nvcc or cuBLAS was not found: gpuferry_bench_compute is left out")
  return()
endif()

add_executable(gpuferry_bench_compute
  baseline_kernels.cu
  busy_gpu.cpp
  layers.cpp
  load_kernels.cu
  main.cpp
  permutations.cpp
  ../support/arguments.cpp
  ../support/comparison.cpp
  ../support/hardware.cpp
  ../support/heap_counter.cpp
  ../support/registry.cpp
  ../support/scattered.cpp
  ../support/test_data.cpp
  ../support/workspace.cpp)
set_target_properties(gpuferry_bench_compute PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(../support/heap_counter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(gpuferry_bench_compute PRIVATE .. ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpuferry_bench_compute
  PRIVATE gpuferry_engine gpuferry::gpuferry benchmark::benchmark CUDA::cublas gpuferry_warnings)
# CUB picks its tuning by the architecture that it is compiled for. Later GPUs compile this PTX.
set_target_properties(gpuferry_bench_compute PROPERTIES CUDA_ARCHITECTURES "75-virtual;90")
