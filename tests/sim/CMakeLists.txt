# The simulated NVML. The simulated runtime depends on it, so a dlopen by name finds it loaded.
add_library(gpuferry_sim_nvml SHARED core/machine.cpp nvml/nvml.cpp)
target_include_directories(gpuferry_sim_nvml PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(gpuferry_sim_nvml SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpuferry_sim_nvml PRIVATE gpuferry_warnings)
target_link_options(gpuferry_sim_nvml PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/nvml/exports.map)
set_target_properties(gpuferry_sim_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml
  CXX_VISIBILITY_PRESET default
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/nvml/exports.map
  UNITY_BUILD ON)

# The simulated CUDA runtime, linked in place of cudart.
add_library(gpuferry_sim SHARED
  core/batches.cpp
  core/call.cpp
  core/capture.cpp
  core/command.cpp
  core/contexts.cpp
  core/copies.cpp
  core/devices.cpp
  core/events.cpp
  core/graphs.cpp
  core/ipc.cpp
  core/kernel_memory.cpp
  core/kernel_programs.cpp
  core/kernels.cpp
  core/links.cpp
  core/machine.cpp
  core/memory.cpp
  core/pointers.cpp
  core/pools.cpp
  core/scheduler.cpp
  core/shared_file.cpp
  core/state.cpp
  core/storage.cpp
  core/streams.cpp
  core/virtual_memory.cpp
  faces/control.cpp
  faces/driver.cpp
  faces/error_text.cpp
  faces/runtime_devices.cpp
  faces/runtime_graphs.cpp
  faces/runtime_ipc.cpp
  faces/runtime_memory.cpp
  faces/runtime_per_thread.cpp
  faces/runtime_scatter.cpp
  faces/runtime_streams.cpp)

# Kernels run word by word, so they are optimised in every build.
set_source_files_properties(core/kernel_programs.cpp PROPERTIES
  COMPILE_OPTIONS -O2
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/../../kernels;${CMAKE_CURRENT_SOURCE_DIR}/../../include"
  SKIP_UNITY_BUILD_INCLUSION ON)

find_package(Threads REQUIRED)
target_compile_features(gpuferry_sim PRIVATE cxx_std_20)
target_include_directories(gpuferry_sim PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(gpuferry_sim SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpuferry_sim PRIVATE gpuferry_sim_nvml gpuferry_warnings Threads::Threads)
# RPATH, unlike RUNPATH, comes before an LD_LIBRARY_PATH that holds the real NVML.
target_link_options(gpuferry_sim PRIVATE LINKER:--disable-new-dtags)
target_compile_options(gpuferry_sim PRIVATE -fno-semantic-interposition)
# Its threads run until the process ends, so it is never unloaded.
target_link_options(gpuferry_sim PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(gpuferry_sim PROPERTIES
  CXX_VISIBILITY_PRESET default
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)

# The simulated driver, alone in a folder that LD_LIBRARY_PATH can name.
add_library(gpuferry_sim_driver SHARED libcuda/libcuda.cpp)
target_include_directories(gpuferry_sim_driver PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(gpuferry_sim_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpuferry_sim_driver PRIVATE gpuferry_sim gpuferry_warnings)
target_link_options(gpuferry_sim_driver PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libcuda/exports.map)
set_target_properties(gpuferry_sim_driver PROPERTIES
  OUTPUT_NAME cuda
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/libcuda
  CXX_VISIBILITY_PRESET default
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/libcuda/exports.map)

if(NOT GPUFERRY_BUILD_TESTS)
  return()
endif()

if(TARGET gpuferry::mpi)
  add_subdirectory(aware_mpi)
endif()

enable_language(C)
add_executable(gpuferry_driver_only libcuda/driver_only.c)
target_compile_options(gpuferry_driver_only PRIVATE ${GPUFERRY_WARNINGS}
  $<$<BOOL:${GPUFERRY_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(gpuferry_driver_only PRIVATE gpuferry_sim_driver)
# Like any program that links the driver, it finds one only when it starts.
set_target_properties(gpuferry_driver_only PROPERTIES SKIP_BUILD_RPATH ON LINKER_LANGUAGE CXX)
add_test(NAME gpuferry_driver_only.nvlink2 COMMAND gpuferry_driver_only)
set_tests_properties(gpuferry_driver_only.nvlink2 PROPERTIES LABELS sim TIMEOUT 60
  ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpuferry_sim_driver>)
gpuferry_simulate(gpuferry_driver_only.nvlink2 nvlink2 1)

# Sanitizers are slow, and the tests in controls/ choose their own machines.
if(GPUFERRY_SANITIZERS)
  set(machines MACHINES nvlink2)
endif()

# conformance/ runs on a real GPU too, and holds the simulator to it. controls/ tests what only the
# simulator can do.
gpuferry_add_test_suite(gpuferry_conformance
  SOURCES conformance/blocking.cpp
          conformance/capture.cpp
          conformance/contexts.cpp
          conformance/ipc.cpp
          conformance/kernels.cpp
          conformance/memory.cpp
          conformance/ordering.cpp
          conformance/other_contexts.cpp
          conformance/scatter.cpp
          controls/faults.cpp
          controls/ipc.cpp
          controls/kernel_access.cpp
          controls/links.cpp
          controls/nvml.cpp
  SEEDS 0 1 ${machines})
