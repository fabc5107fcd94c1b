set(third_party ${PROJECT_SOURCE_DIR}/build/third_party) # Where fetch.sh puts things.
set(runs MACHINES nvlink2 SEEDS 1 2)

# These tests compile much sooner unoptimised.
set(CMAKE_CUDA_FLAGS_RELEASE "")
function(add_interop_suite name)
  gpuferry_add_test_suite(${name} ${ARGN})
  target_compile_options(${name}_objects PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
endfunction()

add_interop_suite(gpuferry_interop
  MACHINES nvlink2 no_p2p cube8
  SEEDS 1 2
  SOURCES c_functions.cpp counters.cpp dlpack.cpp pinned_allocator.cpp resources.cpp
          standard_operands.cpp untyped_views.cpp
  LIBRARIES $<TARGET_OBJECTS:gpuferry_c_object>)
find_path(GPUFERRY_DLPACK_INCLUDE dlpack/dlpack.h HINTS ${third_party}/dlpack/tvm_ffi/include)
if(GPUFERRY_DLPACK_INCLUDE)
  target_include_directories(gpuferry_interop_objects SYSTEM PRIVATE ${GPUFERRY_DLPACK_INCLUDE})
  list(APPEND includes ${GPUFERRY_DLPACK_INCLUDE})
endif()

set(GPUFERRY_INTEROP_INCLUDES ${includes} PARENT_SCOPE) # For the manual's code.

find_path(GPUFERRY_EIGEN_DIR Eigen/Core PATH_SUFFIXES eigen3)
if(GPUFERRY_EIGEN_DIR)
  add_interop_suite(gpuferry_eigen ${runs} SOURCES eigen.cpp)
  target_include_directories(gpuferry_eigen_objects SYSTEM PRIVATE ${GPUFERRY_EIGEN_DIR})
  set(GPUFERRY_INTEROP_INCLUDES ${includes} ${GPUFERRY_EIGEN_DIR} PARENT_SCOPE)
else()
  gpuferry_add_test_if(gpuferry_eigen NEEDS GPUFERRY_EIGEN_DIR)
endif()

# Debian has Kokkos as a part of Trilinos.
find_path(GPUFERRY_KOKKOS_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos kokkos)
find_library(GPUFERRY_KOKKOS_LIBRARY NAMES kokkoscore trilinos_kokkoscore)
if(GPUFERRY_KOKKOS_DIR AND GPUFERRY_KOKKOS_LIBRARY)
  add_interop_suite(gpuferry_kokkos ${runs} SOURCES kokkos.cpp LIBRARIES ${GPUFERRY_KOKKOS_LIBRARY})
  target_include_directories(gpuferry_kokkos_objects SYSTEM PRIVATE ${GPUFERRY_KOKKOS_DIR})
else()
  gpuferry_add_test_if(gpuferry_kokkos NEEDS GPUFERRY_KOKKOS_DIR GPUFERRY_KOKKOS_LIBRARY)
endif()

# add_rmm_suite(<name> <folder> [ONLY <Catch2 test spec>]) also sets <name>_includes, for the
# manual's code. RMM's CMake package would bring a second CUDA runtime, so its parts are named here.
function(add_rmm_suite name folder)
  set(rmm ${third_party}/${folder}/librmm)
  set(logger ${third_party}/${folder}/rapids_logger)
  if(NOT (EXISTS ${rmm}/lib64/librmm.so AND CUDAToolkit_VERSION_MAJOR EQUAL 13
          AND CMAKE_CXX_COMPILER_ID STREQUAL GNU))
    gpuferry_add_test_if(${name} NEEDS RMM_WITH_CUDA_13_AND_GCC)
    return()
  endif()
  add_interop_suite(${name} ${runs} ${ARGN}
    SOURCES rmm.cpp
    LIBRARIES ${rmm}/lib64/librmm.so ${logger}/lib64/librapids_logger.so)
  set(folders ${rmm}/include/rapids ${rmm}/include ${logger}/include)
  target_include_directories(${name}_objects SYSTEM BEFORE PRIVATE ${folders})
  target_compile_definitions(${name}_objects PRIVATE LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE)
  # With these checks on, GCC does not accept the constant expressions of CCCL's resource_ref.
  target_compile_options(${name}_objects PRIVATE
    -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)
  set(${name}_includes ${folders} PARENT_SCOPE)
endfunction()

add_rmm_suite(gpuferry_rmm rmm)
if(NOT GPUFERRY_SANITIZERS)
  # This RMM calls a CUDA runtime that is linked into its library, which the simulator cannot
  # replace. So the simulator runs only the tests that bring their own upstream resource.
  add_rmm_suite(gpuferry_rmm_26_10 rmm-26.10 ONLY "[own_upstream]")
  if(TARGET gpuferry_rmm_26_10_objects) # Linted once.
    set_target_properties(gpuferry_rmm_26_10_objects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endif()
set(GPUFERRY_RMM_INCLUDES ${gpuferry_rmm_includes} PARENT_SCOPE)
set(GPUFERRY_RMM_26_10_INCLUDES ${gpuferry_rmm_26_10_includes} PARENT_SCOPE)

if(GPUFERRY_SANITIZERS)
  gpuferry_add_test_if(gpuferry_cccl NEEDS SANITIZERS_FOR_NVCC_SOURCES)
elseif(CMAKE_CUDA_COMPILER)
  add_interop_suite(gpuferry_cccl ${runs} SOURCES cccl.cu)
  set_target_properties(gpuferry_cccl_objects PROPERTIES CUDA_STANDARD 20 UNITY_BUILD OFF)
  # The real runtime, behind the simulator, only registers the kernels; none is launched there.
  set_target_properties(gpuferry_cccl_sim PROPERTIES CUDA_RUNTIME_LIBRARY None)
  target_link_libraries(gpuferry_cccl_sim PRIVATE CUDA::cudart)

  add_test(NAME compile.device_span_on_host
           COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include
                   -c ${CMAKE_CURRENT_SOURCE_DIR}/host_misuse.cu)
  set_tests_properties(compile.device_span_on_host PROPERTIES
    LABELS compile
    PASS_REGULAR_EXPRESSION "error[^\n]*__device__[^\n]*subscript.*error[^\n]*__device__[^\n]*loop")
else()
  gpuferry_add_test_if(gpuferry_cccl NEEDS CMAKE_CUDA_COMPILER)
endif()

# A profiler attaches through an injection library. This one prints the ranges that it is given.
find_path(GPUFERRY_NVTX_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(GPUFERRY_NVTX_DIR)
  add_library(gpuferry_nvtx_printer MODULE nvtx_printer.cpp)
  target_link_libraries(gpuferry_nvtx_printer PRIVATE gpuferry_headers gpuferry_warnings)
  add_executable(gpuferry_nvtx_program nvtx_program.cpp)
  target_compile_definitions(gpuferry_nvtx_program PRIVATE GPUFERRY_NVTX)
  target_compile_options(gpuferry_nvtx_program PRIVATE -O0)
  target_include_directories(gpuferry_nvtx_program PRIVATE ..)
  target_link_libraries(gpuferry_nvtx_program PRIVATE
    gpuferry_headers gpuferry_warnings gpuferry_sim)
  add_test(NAME gpuferry_nvtx
           COMMAND sh -ec "test -z \"$(\"$0\")\"; NVTX_INJECTION64_PATH=$1 \"$0\" | diff - \"$2\""
                   $<TARGET_FILE:gpuferry_nvtx_program> $<TARGET_FILE:gpuferry_nvtx_printer>
                   ${CMAKE_CURRENT_SOURCE_DIR}/nvtx_ranges.txt)
  set_tests_properties(gpuferry_nvtx PROPERTIES LABELS sim TIMEOUT 60)
  gpuferry_simulate(gpuferry_nvtx nvlink2 1)
else()
  gpuferry_add_test_if(gpuferry_nvtx NEEDS GPUFERRY_NVTX_DIR)
endif()
