# gpuferry_warnings, which the project's own code links. The tests build the library with g++, clang++
# and nvcc, and with the headers of CUDA 12.0 and 12.8. They check that Clang 22 with the headers of
# CUDA 13.2 gives none of these warnings.
include_guard(GLOBAL)
option(GPUFERRY_WARNINGS_AS_ERRORS "Make compiler warnings fail the build" OFF)

set(GPUFERRY_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wpedantic)
# nvcc's generated host code trips -Wpedantic and -Wconversion, so CUDA sources get fewer flags.
add_library(gpuferry_warnings INTERFACE)
target_compile_options(gpuferry_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${GPUFERRY_WARNINGS}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  # -Wpedantic reports __COUNTER__, which Catch2's macros use.
  target_compile_options(gpuferry_warnings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-c2y-extensions>)
endif()
if(GPUFERRY_WARNINGS_AS_ERRORS)
  target_compile_options(gpuferry_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
