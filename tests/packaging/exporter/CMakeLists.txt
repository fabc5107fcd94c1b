# Embeds gpuferry, and installs a package of static libraries that link it.
cmake_minimum_required(VERSION 3.22)
project(exporter LANGUAGES C CXX)

set(GPUFERRY_INSTALL ON)
set(GPUFERRY_MPI "${WITH_MPI}")
include(FetchContent)
FetchContent_Declare(gpuferry SOURCE_DIR ${GPUFERRY_SOURCE})
FetchContent_MakeAvailable(gpuferry)

add_library(round_trip STATIC ../consumer/round_trip.cpp)
target_link_libraries(round_trip PRIVATE gpuferry::compiled)
set(components c)
if(WITH_MPI)
  target_link_libraries(round_trip PRIVATE gpuferry::mpi)
  target_compile_definitions(round_trip PRIVATE WITH_MPI)
  string(APPEND components " mpi")
endif()

# It holds the example's main().
add_library(from_c STATIC ${GPUFERRY_SOURCE}/examples/from_c.c)
target_link_libraries(from_c PUBLIC gpuferry::c)

install(TARGETS round_trip from_c EXPORT exporter-targets)
install(EXPORT exporter-targets NAMESPACE exporter:: DESTINATION share/cmake/exporter)
file(CONFIGURE OUTPUT exporter-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(gpuferry COMPONENTS @components@)
include(${CMAKE_CURRENT_LIST_DIR}/exporter-targets.cmake)
]])
install(FILES ${PROJECT_BINARY_DIR}/exporter-config.cmake DESTINATION share/cmake/exporter)
