cmake_minimum_required(VERSION 3.22)
separate_arguments(LANGUAGES)
project(c_consumer LANGUAGES ${LANGUAGES})
find_package(gpuferry 0.3 REQUIRED COMPONENTS c)

add_executable(from_c ${EXAMPLES}/from_c.c)
set_target_properties(from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(from_c PRIVATE -Wall -Wextra -Wpedantic -Werror)
# The simulator comes first, and so answers in the runtime's place.
target_link_libraries(from_c PRIVATE ${SIMULATOR} gpuferry::c)
target_link_options(from_c PRIVATE LINKER:--no-as-needed LINKER:-rpath-link,${SIMULATED_NVML})

if(CXX IN_LIST LANGUAGES)
  add_executable(from_cpp17 from_cpp17.cpp)
  set_target_properties(from_cpp17 PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_options(from_cpp17 PRIVATE -Wall -Wextra -Wpedantic -Werror)
  target_link_libraries(from_cpp17 PRIVATE gpuferry::c)
endif()
