# Builds and runs a downstream project in each way that gpuferry can be consumed.
function(add_packaging_test method runtime)
  add_test(NAME packaging.${method}
    COMMAND ${CMAKE_COMMAND}
      -DMETHOD=${method}
      -DRUNTIME=${runtime}
      -DGPUFERRY_SOURCE=${PROJECT_SOURCE_DIR}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${method}
      -DGENERATOR=${CMAKE_GENERATOR}
      -DCOMPILER=${CMAKE_CXX_COMPILER}
      -DTOOLKIT=${CUDAToolkit_BIN_DIR}/..
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
  set_tests_properties(packaging.${method} PROPERTIES LABELS packaging)
endfunction()

add_packaging_test(find_package Shared)
add_packaging_test(add_subdirectory "")
add_packaging_test(fetch_content Static)
