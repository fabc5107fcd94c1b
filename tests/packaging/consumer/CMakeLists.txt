cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(METHOD STREQUAL "add_subdirectory")
  set(GPUFERRY_MPI "${WITH_MPI}")
  add_subdirectory(${GPUFERRY_SOURCE} gpuferry)
elseif(METHOD STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(gpuferry GIT_REPOSITORY ${GPUFERRY_URL} GIT_TAG release)
  FetchContent_MakeAvailable(gpuferry)
else()
  if(WITH_MPI)
    set(COMPONENTS "COMPONENTS mpi")
  endif()
  separate_arguments(COMPONENTS)
  find_package(gpuferry 0.3 REQUIRED) # A project may look for it more than once.
  find_package(gpuferry 0.3 REQUIRED ${COMPONENTS})
endif()

get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if("CUDA" IN_LIST languages OR TARGET gpuferry_warnings OR DEFINED CPACK_GENERATOR)
  message(FATAL_ERROR "gpuferry's developer setup leaked into its consumer")
endif()

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # These versions do not know that nvcc has C++20.
    string(APPEND CMAKE_CUDA_FLAGS " -std=c++20")
  else()
    set(CMAKE_CUDA_STANDARD 20)
  endif()
  string(APPEND CMAKE_CUDA_FLAGS " --Werror=all-warnings")
  set_source_files_properties(round_trip.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_library(round_trip STATIC round_trip.cpp)
if(WITH_MPI)
  target_link_libraries(round_trip PRIVATE gpuferry::mpi)
  target_compile_definitions(round_trip PRIVATE WITH_MPI)
endif()
target_link_libraries(round_trip PRIVATE gpuferry::${LIBRARY})
# A library that links gpuferry can be exported in its turn.
install(TARGETS round_trip EXPORT consumer)
install(EXPORT consumer DESTINATION share/consumer)

add_executable(on_static main.cpp)
target_link_libraries(on_static PRIVATE round_trip)

set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
add_executable(on_shared main.cpp)
target_link_libraries(on_shared PRIVATE round_trip)

# The simulator comes first, and so answers in the runtime's place.
add_executable(on_simulator main.cpp)
target_link_libraries(on_simulator PRIVATE ${SIMULATOR} round_trip)
# The linker would otherwise take the simulator's NVML from an LD_LIBRARY_PATH that holds the real one.
target_link_options(on_simulator PRIVATE LINKER:--no-as-needed LINKER:-rpath-link,${SIMULATED_NVML})

if(LIBRARY STREQUAL "compiled" AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
  find_package(CUDAToolkit REQUIRED)
  add_executable(on_own_runtime main.cpp round_trip.cpp)
  set_target_properties(on_own_runtime PROPERTIES CUDA_RUNTIME_LIBRARY None)
  target_link_libraries(on_own_runtime PRIVATE gpuferry::compiled CUDA::cudart_static)
endif()
