# The package's extension module. pip builds it with the static CUDA runtime, and the tests with the
# simulator.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# NOMINSIZE: copies want the build type's own optimisation.
nanobind_add_module(_native NB_STATIC NOMINSIZE native/module.cpp)
target_include_directories(_native SYSTEM PRIVATE ${NB_DIR}/include)
# It exports only its entry point, so it shares nothing with another build of the library in the
# process, and its private copy of the runtime cannot clash with a framework's.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
target_link_options(_native PRIVATE LINKER:--version-script=${exports})
set_target_properties(_native PROPERTIES LINK_DEPENDS ${exports})

if(SKBUILD)
  target_link_libraries(_native PRIVATE gpuferry::headers CUDA::cudart_static)
  install(TARGETS _native LIBRARY DESTINATION gpuferry)
endif()
