# The manual's links and code.
find_package(Python3 COMPONENTS Interpreter QUIET)
find_program(GPUFERRY_NVCC nvcc HINTS ${CUDAToolkit_BIN_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)

# Code that needs a library which is not here makes its test report "skipped", after the rest.
set(flags -std=c++20 -DGPUFERRY_COMPILED -DLIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE
          -I${PROJECT_SOURCE_DIR}/include)
foreach(folder IN LISTS CUDAToolkit_INCLUDE_DIRS MPI_CXX_INCLUDE_DIRS GPUFERRY_INTEROP_INCLUDES)
  list(APPEND flags -isystem ${folder})
endforeach()

function(add_manual_test check)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;COMPILER")
  gpuferry_add_test_if(docs.${check} NEEDS Python3_FOUND ${arg_NEEDS}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py ${check}
            --pages ${pages} --compiler ${arg_COMPILER})
  set_tests_properties(docs.${check} PROPERTIES LABELS docs SKIP_RETURN_CODE 77)
endfunction()

add_manual_test(links)
add_manual_test(cpp COMPILER ${CMAKE_CXX_COMPILER} ${flags} -pedantic-errors -fsyntax-only)
add_manual_test(cuda NEEDS GPUFERRY_NVCC COMPILER ${GPUFERRY_NVCC} ${flags} -w -c)
