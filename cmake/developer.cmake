# Tests, tools, benchmarks and examples. A project that embeds gpuferry never reads this file.
# Tests that need MPI, or another library that is missing, are skipped.
set(GPUFERRY_BUILD_TESTS AUTO CACHE STRING
  "Build the tests and the simulator: ON, OFF, or AUTO for where Catch2 is found")
option(GPUFERRY_BUILD_SIMULATOR "Build the simulator even without the tests" OFF)
set(GPUFERRY_BUILD_BENCHMARKS AUTO CACHE STRING
  "Build the benchmarks: ON, OFF, or AUTO for where Google Benchmark is found")
# Not an option(), whose cached default would stop following GPUFERRY_BUILD_BENCHMARKS.
if(NOT DEFINED GPUFERRY_BUILD_TOOLS)
  set(GPUFERRY_BUILD_TOOLS ${GPUFERRY_BUILD_BENCHMARKS})
endif()
option(GPUFERRY_BUILD_EXAMPLES "Build the examples and the demo" ON)
set(GPUFERRY_SANITIZERS "" CACHE STRING "Value of -fsanitize=, such as address,undefined")

# Without its library, an option that is AUTO becomes OFF, and one that is ON is an error.
function(gpuferry_settle option found library part)
  string(TOUPPER "${${option}}" wanted)
  if(${found} OR NOT wanted)
    return()
  elseif(NOT wanted STREQUAL "AUTO")
    message(FATAL_ERROR "${option} is ON, but ${library} was not found. Install it, or set the "
                        "option to AUTO or OFF.")
  endif()
  message(STATUS "${library} was not found: the ${part} are left out")
  set(${option} OFF PARENT_SCOPE)
endfunction()

if(GPUFERRY_BUILD_TESTS)
  find_package(Catch2 3.3 QUIET)
  if(NOT Catch2_FOUND)
    find_package(Catch2 2.13 QUIET)
  endif()
endif()
if(GPUFERRY_BUILD_BENCHMARKS)
  find_package(benchmark 1.6 QUIET)
endif()
gpuferry_settle(GPUFERRY_BUILD_TESTS Catch2_FOUND "Catch2 2.13 or 3.3" tests)
gpuferry_settle(GPUFERRY_BUILD_BENCHMARKS benchmark_FOUND "Google Benchmark 1.6" benchmarks)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/warnings.cmake)

if(GPUFERRY_SANITIZERS)
  set(flags -fsanitize=${GPUFERRY_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  add_link_options(-fsanitize=${GPUFERRY_SANITIZERS})
endif()

# gpuferry_engine is the compiled form for tests and examples. It brings no CUDA runtime, and is
# linked as an object, so it comes before whichever runtime a program names.
gpuferry_compile_once(gpuferry_engine_object OBJECT ${PROJECT_SOURCE_DIR}/src/gpuferry.cpp)
target_link_libraries(gpuferry_engine_object PRIVATE gpuferry_warnings)
add_library(gpuferry_engine INTERFACE)
target_link_libraries(gpuferry_engine INTERFACE
  gpuferry_engine_object $<TARGET_OBJECTS:gpuferry_engine_object>)

if(GPUFERRY_BUILD_TESTS OR GPUFERRY_BUILD_BENCHMARKS OR GPUFERRY_BUILD_EXAMPLES)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # These versions do not know that nvcc has C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/testing.cmake)

if(NOT GPUFERRY_MPI AND (GPUFERRY_BUILD_TESTS OR GPUFERRY_BUILD_BENCHMARKS OR GPUFERRY_BUILD_EXAMPLES))
  include(${CMAKE_CURRENT_LIST_DIR}/mpi.cmake)
endif()

# gpuferry_mpi_engine is to the MPI layer what gpuferry_engine is to the rest.
if(TARGET gpuferry_mpi)
  add_library(gpuferry_mpi_object OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/gpuferry_mpi.cpp)
  target_link_libraries(gpuferry_mpi_object PUBLIC gpuferry_engine MPI::MPI_CXX PRIVATE gpuferry_warnings)
  target_compile_definitions(gpuferry_mpi_object PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  gpuferry_hide_and_optimise(gpuferry_mpi_object)
  set_target_properties(gpuferry_mpi gpuferry_c_mpi gpuferry_mpi_object PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_library(gpuferry_mpi_engine INTERFACE)
  target_link_libraries(gpuferry_mpi_engine INTERFACE gpuferry_mpi_object $<TARGET_OBJECTS:gpuferry_mpi_object>)
endif()

# Never built: it is here to give clang-tidy a compile command, with the entry points inline.
add_library(gpuferry_analysis OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/analysis/library.cpp)
target_compile_definitions(gpuferry_analysis PRIVATE GPUFERRY_NVTX)
target_link_libraries(gpuferry_analysis PRIVATE gpuferry_headers $<TARGET_NAME_IF_EXISTS:gpuferry_mpi>)
set_target_properties(gpuferry_compiled gpuferry_engine_object gpuferry_c PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)

# The C interface for tests and examples, on the engine and with no runtime.
add_library(gpuferry_c_object OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/c_interface.cpp)
target_link_libraries(gpuferry_c_object PUBLIC gpuferry_engine PRIVATE gpuferry_warnings)
if(GPUFERRY_SANITIZERS)
  set_target_properties(gpuferry_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(GPUFERRY_BUILD_TESTS)
  include(${CMAKE_CURRENT_LIST_DIR}/kernel_checks.cmake)
elseif(GPUFERRY_BUILD_SIMULATOR)
  add_subdirectory(tests/sim)
endif()
foreach(directory tests tools benchmarks examples)
  string(TOUPPER ${directory} name)
  if(GPUFERRY_BUILD_${name} AND EXISTS ${PROJECT_SOURCE_DIR}/${directory}/CMakeLists.txt)
    add_subdirectory(${directory})
  endif()
endforeach()
