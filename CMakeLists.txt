cmake_minimum_required(VERSION 3.22)
file(STRINGS include/gpuferry/version.hpp version REGEX "^#define GPUFERRY_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(gpuferry
  VERSION ${version}
  DESCRIPTION "Moves data between GPUs and the host at the speed of the link"
  LANGUAGES CXX)

# To install an embedded gpuferry beside a library of yours, set this before embedding.
option(GPUFERRY_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
# Without this or the component mpi, a consumer's build never looks for MPI.
option(GPUFERRY_MPI "Find MPI and provide gpuferry::mpi" OFF)
option(GPUFERRY_NVTX "Mark each copy with an NVTX range, for profilers" OFF)

include(GNUInstallDirs)
include(cmake/gpuferry-optional.cmake)
find_package(CUDAToolkit 12.0 REQUIRED)
find_package(Threads REQUIRED)

# Gives a target its public name. A project that embeds gpuferry gets imported targets, as from
# find_package. Here they would make the headers system headers, and so hide their warnings.
function(gpuferry_publish name target)
  if(PROJECT_IS_TOP_LEVEL)
    add_library(gpuferry::${name} ALIAS ${target})
  else()
    gpuferry_import(${name} ${target} GLOBAL)
  endif()
endfunction()

# The library without a CUDA runtime, for programs that bring their own.
add_library(gpuferry_headers INTERFACE)
gpuferry_publish(headers gpuferry_headers)
set_target_properties(gpuferry_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(gpuferry_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# An installed package looks for the toolkit again, so this path is never exported.
target_include_directories(gpuferry_headers SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${CUDAToolkit_INCLUDE_DIRS}>")
target_compile_features(gpuferry_headers INTERFACE cxx_std_20)
target_link_libraries(gpuferry_headers INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(gpuferry_headers INTERFACE
  $<BUILD_INTERFACE:$<$<BOOL:${GPUFERRY_NVTX}>:GPUFERRY_NVTX>>)

# Each consumer gets the runtime that its CUDA_RUNTIME_LIBRARY property names (Static, the default;
# Shared; None), which is the one CMake gives its CUDA sources: a program never links two.
# With None, the consumer links its own after gpuferry. For gpuferry::compiled and gpuferry::c, that
# takes CMake 3.24.
add_library(gpuferry INTERFACE)
gpuferry_publish(gpuferry gpuferry)
set(runtime "$<UPPER_CASE:$<GENEX_EVAL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>")
target_link_libraries(gpuferry INTERFACE
  gpuferry_headers
  "$<$<STREQUAL:${runtime},SHARED>:CUDA::cudart>"
  "$<$<OR:$<STREQUAL:${runtime},STATIC>,$<STREQUAL:${runtime},>>:CUDA::cudart_static>")

gpuferry_add_compiled(${PROJECT_SOURCE_DIR}/src/gpuferry.cpp)
gpuferry_publish(compiled gpuferry_compiled)

gpuferry_add_c(${PROJECT_SOURCE_DIR}/src/c_interface.cpp ${PROJECT_SOURCE_DIR}/include)
gpuferry_publish(c gpuferry_c)

if(GPUFERRY_MPI)
  include(cmake/mpi.cmake)
endif()

if(GPUFERRY_INSTALL)
  include(cmake/install.cmake)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
  add_subdirectory(tools/run)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/developer.cmake)
endif()
