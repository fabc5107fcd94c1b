# gpuferry-run and its preload library. The build tree has them where an installation does, since
# the launcher finds the library from its own place.
set(library_dir lib/gpuferry)
if(SKBUILD) # Of a wheel's files, only its scripts stay together however it is installed.
  set(library_dir bin)
endif()
file(RELATIVE_PATH from_launcher /bin /${library_dir})

add_executable(gpuferry-run
  launcher/arguments.cpp launcher/json.cpp launcher/main.cpp launcher/profile.cpp
  launcher/program.cpp launcher/symbolizer.cpp launcher/table.cpp)
target_compile_definitions(gpuferry-run PRIVATE GPUFERRY_RUN_LIBRARY_DIR="${from_launcher}")
target_link_libraries(gpuferry-run PRIVATE gpuferry_headers gpuferry_warnings)
set_target_properties(gpuferry-run PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:>)

# It has its own C++ library and no CUDA runtime, and exports only its hooks, so it fits any program.
add_library(gpuferry_run MODULE
  preload/dlsym.cpp preload/preload.cpp preload/variables.cpp
  ${PROJECT_SOURCE_DIR}/src/driver_runtime.cpp)
target_link_libraries(gpuferry_run PRIVATE gpuferry_headers gpuferry_warnings)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
target_link_options(gpuferry_run PRIVATE -static-libstdc++
  LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,defs)
set_target_properties(gpuferry_run PROPERTIES
  LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${library_dir}$<0:>)
set_source_files_properties(preload/dlsym.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-lto")
add_dependencies(gpuferry-run gpuferry_run)

if(SKBUILD)
  install(TARGETS gpuferry-run gpuferry_run DESTINATION ${SKBUILD_SCRIPTS_DIR})
elseif(GPUFERRY_INSTALL)
  # Optional, so that the headers can be installed with nothing built.
  install(TARGETS gpuferry-run OPTIONAL COMPONENT run)
  install(TARGETS gpuferry_run OPTIONAL COMPONENT run DESTINATION ${CMAKE_INSTALL_BINDIR}/../${library_dir})
endif()

if(GPUFERRY_BUILD_TESTS)
  add_subdirectory(tests)
endif()
