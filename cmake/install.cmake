# Installs the headers and a relocatable package for find_package(gpuferry).
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(source_dir ${CMAKE_INSTALL_DATADIR}/gpuferry)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/gpuferry)

configure_package_config_file(cmake/gpuferry-config.cmake.in gpuferry-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS source_dir CMAKE_INSTALL_INCLUDEDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(gpuferry-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS gpuferry gpuferry_headers EXPORT gpuferry-targets)
install(EXPORT gpuferry-targets NAMESPACE gpuferry:: DESTINATION ${package_dir})
install(DIRECTORY include/gpuferry TYPE INCLUDE)
install(DIRECTORY src/ DESTINATION ${source_dir} PATTERN driver_runtime.cpp EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES
  cmake/gpuferry-optional.cmake
  ${PROJECT_BINARY_DIR}/gpuferry-config.cmake
  ${PROJECT_BINARY_DIR}/gpuferry-config-version.cmake
  DESTINATION ${package_dir})

include(${CMAKE_CURRENT_LIST_DIR}/install_c.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/archive.cmake)
endif()
