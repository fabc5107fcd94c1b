# Tests of what the compiler accepts and refuses. They parse only, and build nothing.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
set(parse ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
          ${cuda_includes})

function(add_parse_test name)
  add_test(NAME compile.${name} COMMAND ${parse} ${ARGN})
  set_tests_properties(compile.${name} PROPERTIES LABELS compile TIMEOUT 600)
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_parse_test(each_header_alone -x c++-header -w ${headers})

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
