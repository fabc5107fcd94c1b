# The Python package: on the simulator, as pip installs it, and with the frameworks on a GPU.
set(tools ${PROJECT_SOURCE_DIR}/build/third_party/python-tools) # Where fetch.sh puts them.
find_program(Python_EXECUTABLE python3) # The one that they were fetched for.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND) # Without it, nanobind's package file stops with an error.
  find_package(nanobind CONFIG QUIET HINTS ${tools}/nanobind/cmake)
endif()
if(NOT nanobind_FOUND OR NOT EXISTS ${tools}/pytest)
  gpuferry_add_test_if(python NEEDS NANOBIND_AND_PYTEST)
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/gpuferry)
list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/build/third_party/dlpack)
add_subdirectory(${PROJECT_SOURCE_DIR}/python native)
target_link_libraries(_native PRIVATE gpuferry_engine gpuferry_warnings)
add_dependencies(_native gpuferry_sim_driver)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
  BUILD_RPATH $<TARGET_FILE_DIR:gpuferry_sim_driver>)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/gpuferry/*.py)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

foreach(machine nvlink2 no_p2p)
  add_test(NAME python.${machine} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${machine} PROPERTIES LABELS "python;sim" TIMEOUT 300 ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}:${tools};GPUFERRY_TEST_SIMULATOR=$<TARGET_FILE:gpuferry_sim>")
  gpuferry_simulate(python.${machine} ${machine} 1)
endforeach()

add_test(NAME python.exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh $<TARGET_FILE:_native>)
set_tests_properties(python.exports PROPERTIES LABELS python)

find_program(GPUFERRY_GIT git)
gpuferry_add_test_if(python.install NEEDS GPUFERRY_GIT
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${Python_EXECUTABLE} ${CMAKE_CURRENT_BINARY_DIR}/installed)
set_tests_properties(python.install PROPERTIES LABELS "python;packaging" COST 30
  FIXTURES_SETUP python_wheel ENVIRONMENT "PYTHONPATH=${tools};CMAKE_PREFIX_PATH=${tools}/../dlpack;CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")

add_test(NAME python.gpu COMMAND sh -c "\"$0\" -m gpuferry || exit 77; exec \"$0\" -B -m pytest -q \"$1\""
  ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python.gpu PROPERTIES LABELS "python;gpu" TIMEOUT 600 RESOURCE_LOCK gpu
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} SKIP_RETURN_CODE 77 FIXTURES_REQUIRED python_wheel
  ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/installed/site")
