# Tests that several builds of the library can be in one process.

# The next version differs from this one in nothing but its number.
set(next_version ${CMAKE_CURRENT_BINARY_DIR}/next_version)
set(version_header ${PROJECT_SOURCE_DIR}/include/gpuferry/version.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(READ ${version_header} text)
string(REGEX REPLACE "(define GPUFERRY_VERSION_PATCH) [0-9]+" "\\1 99" text "${text}")
file(GENERATE OUTPUT ${next_version}/gpuferry/version.hpp CONTENT "${text}")

gpuferry_add_test_suite(gpuferry_builds MACHINES nvlink2 SEEDS 1 SOURCES several_builds.cpp)

# add_build(<name> <library>...) compiles plugin.cpp header-only and links it as each library. With
# default visibility and nothing inlined, the dynamic linker has every chance to mix builds up.
function(add_build name)
  add_library(gpuferry_build_${name} OBJECT plugin.cpp)
  target_link_libraries(gpuferry_build_${name} PUBLIC gpuferry_headers)
  target_compile_options(gpuferry_build_${name} PRIVATE -O0)
  set_target_properties(gpuferry_build_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(NOT name STREQUAL "current") # Linted once.
    set_target_properties(gpuferry_build_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  foreach(library IN LISTS ARGN)
    add_library(gpuferry_build_${library}_sim MODULE)
    add_library(gpuferry_build_${library}_gpu MODULE)
    target_link_libraries(gpuferry_build_${library}_sim PRIVATE gpuferry_build_${name} gpuferry_sim)
    target_link_libraries(gpuferry_build_${library}_gpu PRIVATE gpuferry_build_${name} gpuferry::gpuferry)
    add_dependencies(gpuferry_builds_sim gpuferry_build_${library}_sim)
    add_dependencies(gpuferry_builds_gpu gpuferry_build_${library}_gpu)
  endforeach()
endfunction()

add_build(current current same_again)
add_build(old_abi old_abi)
target_compile_definitions(gpuferry_build_old_abi PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
add_build(next_version next_version)
target_include_directories(gpuferry_build_next_version BEFORE PRIVATE ${next_version})

# A header-only file compiles only the operations that it calls, and plugin.cpp calls only `copy`.
add_test(NAME compile.only_what_is_called
  COMMAND sh -c "\"$0\" -C \"$1\" > symbols.txt && grep -q ::copy_flat symbols.txt && ! grep -E \"$2\" symbols.txt"
    ${CMAKE_NM} $<TARGET_OBJECTS:gpuferry_build_current>
    "(scattered_transfer|(piece|box)_layout|(batch|fill|collective)_operation|calibrator|resource_deallocator)::")
set_tests_properties(compile.only_what_is_called PROPERTIES LABELS compile)
