# Tests of what the compiler accepts and refuses. They parse only, and build nothing.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
set(compiler ${CMAKE_CXX_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include ${cuda_includes})

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)

# Most of the time would go into the standard library, so that is parsed once. What the tests check
# is that a header includes the library's own headers that it needs.
set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/standard_library.hpp)
set(standard_includes "")
foreach(header IN LISTS headers)
  file(STRINGS ${header} found REGEX "^#include <[a-z_]+>$")
  list(APPEND standard_includes ${found})
endforeach()
list(REMOVE_DUPLICATES standard_includes)
list(JOIN standard_includes "\n" standard_includes)
file(GENERATE OUTPUT ${precompiled} CONTENT "${standard_includes}\n")
add_test(NAME compile.precompile
         COMMAND ${compiler} -x c++-header ${precompiled} -o ${precompiled}.gch)
set_tests_properties(compile.precompile PROPERTIES LABELS compile TIMEOUT 120
                                                   FIXTURES_SETUP standard_library)

function(add_parse_test name)
  add_test(NAME compile.${name} COMMAND ${compiler} -fsyntax-only -include ${precompiled} ${ARGN})
  set_tests_properties(compile.${name} PROPERTIES LABELS compile TIMEOUT 600
                                                  FIXTURES_REQUIRED standard_library)
endfunction()

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gpuferry/*.hpp)
add_parse_test(each_header_alone -w -x c++ ${public_headers})

set(misuse ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp)
add_parse_test(correct_use ${misuse})

# The compiler must refuse one block of misuse.cpp, with an error that matches `message`.
function(add_refusal block message)
  string(TOLOWER ${block} name)
  add_parse_test(${name} -D${block} ${misuse})
  set_tests_properties(compile.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

add_refusal(DIFFERENT_ELEMENTS "same element type")
add_refusal(CONST_DESTINATION "destination")
add_refusal(NOT_BITWISE "bitwise")
