# Builds the C interface, and installs it with its pkg-config and CMake files. An install that follows
# no build leaves all three out.
option(GPUFERRY_BUILD_C "Build the C interface's library, so that it is installed" ON)
if(NOT GPUFERRY_BUILD_C)
  return()
endif()
set_target_properties(gpuferry_c PROPERTIES EXCLUDE_FROM_ALL OFF)

# What a program that is not linked as C++ needs beside the library.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "\\+\\+|^m$")
list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE cxx_runtime_flags)
list(JOIN cxx_runtime_flags " " cxx_runtime_flags)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE cuda_include_flags)
list(JOIN cuda_include_flags " " cuda_include_flags)
get_target_property(library_type gpuferry_c TYPE)
string(REPLACE _LIBRARY "" library_type ${library_type})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
cmake_path(ABSOLUTE_PATH package_dir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_package_dir)
file(RELATIVE_PATH package_to_lib ${full_package_dir} ${CMAKE_INSTALL_FULL_LIBDIR})

foreach(name gpuferry.pc gpuferry-c.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${name}.in ${name}.configured @ONLY)
endforeach()
add_custom_command(TARGET gpuferry_c POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy gpuferry.pc.configured gpuferry.pc
  COMMAND ${CMAKE_COMMAND} -E copy gpuferry-c.cmake.configured gpuferry-c.cmake)

install(TARGETS gpuferry_c OPTIONAL COMPONENT c)
install(FILES ${PROJECT_BINARY_DIR}/gpuferry.pc OPTIONAL COMPONENT c
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/gpuferry-c.cmake OPTIONAL COMPONENT c DESTINATION ${package_dir})
