# Catch2 3.3 is the first release of v3 that can skip a test; under v2, support/main.cpp adds that.
find_package(Catch2 3.3 QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 2.13 REQUIRED)
endif()

include(support/add_test_suite.cmake)

add_library(gpuferry_test_main STATIC support/main.cpp support/process.cpp)
target_include_directories(gpuferry_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}"
                                                     "${CMAKE_CURRENT_SOURCE_DIR}/support")
target_compile_definitions(gpuferry_test_main PUBLIC GPUFERRY_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_link_libraries(gpuferry_test_main PUBLIC Catch2::Catch2 gpuferry_headers gpuferry_warnings)

foreach(part sim packaging)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
