# The manual's links and code.
find_package(Python3 COMPONENTS Interpreter QUIET)
find_program(GPUFERRY_NVCC nvcc HINTS ${CUDAToolkit_BIN_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
     ${PROJECT_SOURCE_DIR}/docs/*.md)

# Code that needs a library which is not here makes its test report "skipped", after the rest.
set(flags -std=c++20 -DGPUFERRY_COMPILED -DLIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE
          -I${PROJECT_SOURCE_DIR}/include)
foreach(folder IN LISTS CUDAToolkit_INCLUDE_DIRS MPI_CXX_INCLUDE_DIRS GPUFERRY_INTEROP_INCLUDES)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    list(APPEND flags -isystem ${folder})
  endif()
endforeach()

# add_manual_test(<check>[.<variant>] PAGES <page>... [NEEDS <variable>...] [COMPILER <command>...])
function(add_manual_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PAGES;NEEDS;COMPILER")
  string(REGEX MATCH "^[a-z]+" check ${name})
  gpuferry_add_test_if(docs.${name} NEEDS Python3_FOUND ${arg_NEEDS}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py ${check}
            --work ${name} --pages ${arg_PAGES} --compiler ${arg_COMPILER})
  set_tests_properties(docs.${name} PROPERTIES LABELS docs SKIP_RETURN_CODE 77)
endfunction()

add_manual_test(links PAGES ${pages})
add_manual_test(cuda PAGES ${pages} NEEDS GPUFERRY_NVCC COMPILER ${GPUFERRY_NVCC} ${flags} -w -c)

# RMM's folders come first, so that it gets its own CCCL and not the toolkit's.
list(TRANSFORM GPUFERRY_RMM_INCLUDES PREPEND -isystem OUTPUT_VARIABLE rmm)
list(TRANSFORM GPUFERRY_RMM_26_10_INCLUDES PREPEND -isystem OUTPUT_VARIABLE rmm_26_10)
list(APPEND flags -pedantic-errors -fsyntax-only)
add_manual_test(cpp PAGES ${pages} COMPILER ${CMAKE_CXX_COMPILER} ${rmm} ${flags})
add_manual_test(cpp.rmm_26_10 PAGES ${PROJECT_SOURCE_DIR}/docs/interop.md
  NEEDS GPUFERRY_RMM_26_10_INCLUDES
  COMPILER ${CMAKE_CXX_COMPILER} ${rmm_26_10} ${flags} -Werror=deprecated-declarations)
