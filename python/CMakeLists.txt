# The package's extension module. It links no CUDA runtime: driver_runtime.cpp opens the driver.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
# DLPack has no package of its own on PyPI. Its maintainers ship the header in apache-tvm-ffi. A
# packager who has DLPack 1.3 or later names its include folder instead.
if(NOT GPUFERRY_PYTHON_DLPACK)
  find_path(GPUFERRY_TVM_FFI_PARENT tvm_ffi/include/dlpack/dlpack.h REQUIRED)
  set(GPUFERRY_PYTHON_DLPACK ${GPUFERRY_TVM_FFI_PARENT}/tvm_ffi/include)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/warnings.cmake)

# NOMINSIZE: copies want the build type's own optimisation. STABLE_ABI holds from Python 3.12.
nanobind_add_module(_native NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE STABLE_ABI
  native/module.cpp ${PROJECT_SOURCE_DIR}/src/driver_runtime.cpp)
target_include_directories(_native SYSTEM PRIVATE ${GPUFERRY_PYTHON_DLPACK})
target_link_libraries(_native PRIVATE gpuferry::headers gpuferry_warnings)
if(TARGET gpuferry::mpi)
  target_link_libraries(_native PRIVATE MPI::MPI_CXX)
  target_compile_definitions(_native PRIVATE GPUFERRY_PYTHON_MPI)
  set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
# It exports only its entry point, so it shares nothing with another build of the library in the
# process, and its runtime functions cannot clash with a framework's.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
target_link_options(_native PRIVATE LINKER:--version-script=${exports})
set_target_properties(_native PROPERTIES LINK_DEPENDS ${exports})

if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION gpuferry COMPONENT module)
endif()
