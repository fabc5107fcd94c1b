if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_subdirectory(report)
if(NOT GPUFERRY_SANITIZERS) # It is loaded into programs that have none.
  add_subdirectory(run)
endif()
