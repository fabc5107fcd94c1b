# The package's extension module. pip builds it with the static CUDA runtime, and the tests with the
# simulator.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# NOMINSIZE: copies want the build type's own optimisation.
nanobind_add_module(_native NB_STATIC NOMINSIZE native/module.cpp)
target_include_directories(_native SYSTEM PRIVATE ${NB_DIR}/include)

if(SKBUILD)
  target_link_libraries(_native PRIVATE gpuferry::headers CUDA::cudart_static)
  # A private copy of the runtime cannot clash with a framework's.
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
  install(TARGETS _native LIBRARY DESTINATION gpuferry)
endif()
