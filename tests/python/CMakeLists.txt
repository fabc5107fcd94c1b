# The Python package: its wheel on the simulated driver, and with the frameworks on a GPU.
set(third_party ${PROJECT_SOURCE_DIR}/build/third_party) # Where the fetch.sh scripts put things.
set(frameworks ${third_party}/frameworks)
list(APPEND CMAKE_PREFIX_PATH ${third_party}/python-tools ${third_party}/dlpack)
find_program(Python_EXECUTABLE python3 HINTS ${frameworks}/bin)
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND) # Without it, nanobind's package file stops with an error.
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND OR NOT EXISTS ${third_party}/dlpack)
  gpuferry_add_test_if(python NEEDS NANOBIND_AND_DLPACK)
  return()
endif()
set(toolkit CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)

add_test(NAME python.gpu COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.sh ${CMAKE_CURRENT_BINARY_DIR}/on_gpu)
set_tests_properties(python.gpu PROPERTIES LABELS "python;gpu" TIMEOUT 900 RESOURCE_LOCK gpu
  SKIP_RETURN_CODE 77 ENVIRONMENT ${toolkit} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# The module in the build tree is for working on it, and gives clang-tidy its compile commands. No
# test uses it, so it is built only when asked for.
add_library(Python::SABIModule INTERFACE IMPORTED) # The wheel's ABI. CMake has this from 3.26.
add_subdirectory(${PROJECT_SOURCE_DIR}/python native EXCLUDE_FROM_ALL)
get_property(targets DIRECTORY ${PROJECT_SOURCE_DIR}/python PROPERTY BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets _native) # That leaves nanobind's own, which is not ours to lint.
set_target_properties(${targets} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(package ${CMAKE_CURRENT_BINARY_DIR}/gpuferry)
target_link_libraries(_native PRIVATE gpuferry_engine $<TARGET_NAME_IF_EXISTS:gpuferry_mpi_engine>)
add_dependencies(_native gpuferry_sim_driver)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
  BUILD_RPATH $<TARGET_FILE_DIR:gpuferry_sim_driver>)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/gpuferry/*.py)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

if(NOT EXISTS ${third_party}/wheel-tools/complete OR NOT EXISTS ${frameworks}/complete)
  gpuferry_add_test_if(python.wheel NEEDS WHEEL_TOOLS_AND_FRAMEWORKS)
  return()
endif()

set(python ${frameworks}/bin/python)
set(installed ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME python.wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${python} ${installed})
set_tests_properties(python.wheel PROPERTIES LABELS "python;packaging" COST 120
  FIXTURES_SETUP python_wheel ENVIRONMENT
  "${toolkit};CMAKE_BUILD_PARALLEL_LEVEL=1;GPUFERRY_WARNINGS_AS_ERRORS=${GPUFERRY_WARNINGS_AS_ERRORS}")

# add_wheel_test(<name> <machine> <word of the command>...)
#
# It runs outside the build folder, where Python would import the package of the build tree.
function(add_wheel_test name machine)
  add_test(NAME python.${name} COMMAND ${ARGN})
  set_tests_properties(python.${name} PROPERTIES LABELS "python;sim" TIMEOUT 600
    FIXTURES_REQUIRED python_wheel WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST python.${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${installed}/site
    LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpuferry_sim_driver>
    GPUFERRY_TEST_SIMULATOR=$<TARGET_FILE:gpuferry_sim>)
  gpuferry_simulate(python.${name} ${machine} 1)
endfunction()

set(pytest ${python} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
add_wheel_test(nvlink2 nvlink2 ${pytest})
add_wheel_test(no_p2p no_p2p ${pytest})
add_wheel_test(driver_12_0 nvlink2 ${CMAKE_COMMAND} -E env GPUFERRY_SIM_DRIVER=12000 ${pytest})

if(TARGET gpuferry::mpi AND EXISTS ${third_party}/mpi4py/complete)
  add_wheel_test(mpi nvlink2 ${CMAKE_COMMAND} -E env ${toolkit} MPIEXEC=${MPIEXEC_EXECUTABLE}
    ${CMAKE_CURRENT_SOURCE_DIR}/with_mpi.sh ${python} ${CMAKE_CURRENT_BINARY_DIR}/with_mpi)
  set_tests_properties(python.mpi PROPERTIES COST 110 PROCESSORS 2 FIXTURES_REQUIRED "")
else()
  gpuferry_add_test_if(python.mpi NEEDS MPI_AND_MPI4PY)
endif()

find_file(GPUFERRY_STUB_DRIVER stubs/libcuda.so HINTS ${CUDAToolkit_LIBRARY_DIR})
if(GPUFERRY_STUB_DRIVER)
  add_wheel_test(drivers nvlink2 ${CMAKE_CURRENT_SOURCE_DIR}/drivers.sh ${python} ${GPUFERRY_STUB_DRIVER})
else()
  gpuferry_add_test_if(python.drivers NEEDS GPUFERRY_STUB_DRIVER)
endif()
