# The target `package` makes gpuferry-<version>.tar.gz: the files of an install with nothing compiled.
# The source archive is another thing, which `./run archive` makes.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION})
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};library;/")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
