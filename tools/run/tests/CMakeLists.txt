# The same suite runs alone, under gpuferry-run and under its profiler.
add_library(gpuferry_run_tests_objects OBJECT
  advice.cpp between_gpus.cpp pageable.cpp pinned.cpp rows_and_batches.cpp
  ../launcher/profile.cpp ../launcher/symbolizer.cpp ../launcher/table.cpp)
target_link_libraries(gpuferry_run_tests_objects PUBLIC gpuferry_test_main)
set_target_properties(gpuferry_run_tests_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(gpuferry_run_tests_objects PRIVATE -Og)
add_executable(gpuferry_run_tests_sim)
target_link_libraries(gpuferry_run_tests_sim PRIVATE gpuferry_run_tests_objects gpuferry_test_main gpuferry_sim)
add_executable(gpuferry_run_tests_gpu)
target_link_libraries(gpuferry_run_tests_gpu PRIVATE gpuferry_run_tests_objects gpuferry_test_main gpuferry::gpuferry)
add_dependencies(gpuferry_run_tests_sim gpuferry-run gpuferry_sim_driver)

set(simulated_driver LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpuferry_sim_driver>)
set(start_alone "")
set(start_accelerated $<TARGET_FILE:gpuferry-run>)
set(start_profiled $<TARGET_FILE:gpuferry-run> --profile)
set(machines_alone nvlink2 single)
set(machines_profiled nvlink2 single)
set(machines_accelerated ${GPUFERRY_SIM_MACHINES} ${GPUFERRY_SIM_PUBLISHED_MACHINES})
set(seed 0)
foreach(mode alone accelerated profiled)
  foreach(machine IN LISTS machines_${mode})
    math(EXPR seed "${seed} + 1")
    add_test(NAME run.${mode}.${machine} COMMAND ${start_${mode}} $<TARGET_FILE:gpuferry_run_tests_sim>)
    set_tests_properties(run.${mode}.${machine} PROPERTIES LABELS "run;sim" TIMEOUT 300
      ENVIRONMENT "${simulated_driver};GPUFERRY_LOG=1")
    gpuferry_simulate(run.${mode}.${machine} ${machine} ${seed})
  endforeach()
  add_test(NAME run.${mode}.gpu COMMAND ${start_${mode}} $<TARGET_FILE:gpuferry_run_tests_gpu>)
  add_test(NAME run.${mode}.conformance.gpu COMMAND ${start_${mode}} $<TARGET_FILE:gpuferry_conformance_gpu>)
  set_tests_properties(run.${mode}.gpu run.${mode}.conformance.gpu PROPERTIES LABELS "run;gpu"
    TIMEOUT 600 RESOURCE_LOCK gpu SKIP_RETURN_CODE ${GPUFERRY_SKIP_STATUS} ENVIRONMENT GPUFERRY_LOG=1)
endforeach()

add_test(NAME run.driver_only COMMAND gpuferry-run $<TARGET_FILE:gpuferry_driver_only>)
set_tests_properties(run.driver_only PROPERTIES LABELS "run;sim" TIMEOUT 60 ENVIRONMENT ${simulated_driver})
gpuferry_simulate(run.driver_only nvlink2 1)

# The programs that the launcher's own tests run.
enable_language(C)
add_executable(gpuferry_run_sample sample.c)
target_link_libraries(gpuferry_run_sample PRIVATE gpuferry_sim_driver)
target_compile_options(gpuferry_run_sample PRIVATE -g -O1)
set_target_properties(gpuferry_run_sample PROPERTIES SKIP_BUILD_RPATH ON LINKER_LANGUAGE CXX)
add_library(gpuferry_run_other MODULE other_preload.c)
target_include_directories(gpuferry_run_other SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(gpuferry_run_other PRIVATE ${CMAKE_DL_LIBS})
add_library(gpuferry_run_own_loader MODULE own_loader.c)
target_link_libraries(gpuferry_run_own_loader PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(gpuferry_run_own_loader PRIVATE -O0 -fvisibility=default)
add_executable(gpuferry_run_own_gpuferry own_gpuferry.cpp ${PROJECT_SOURCE_DIR}/src/driver_runtime.cpp)
target_link_libraries(gpuferry_run_own_gpuferry PRIVATE gpuferry_engine gpuferry_warnings)
set_target_properties(gpuferry_run_sample gpuferry_run_other gpuferry_run_own_gpuferry
  gpuferry_run_own_loader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The profiler reads each version of Python in its own way.
foreach(version 3.10 3.11 3.12 3.13 3.14)
  set(python ${PROJECT_SOURCE_DIR}/build/third_party/python-${version}/bin/python)
  set(HAS_PYTHON_${version} FALSE)
  if(EXISTS ${python})
    set(HAS_PYTHON_${version} TRUE)
  endif()
  set(only -k python_lines)
  if(version STREQUAL "3.12")
    set(only "")
  endif()
  gpuferry_add_test_if(run.launcher.python${version} NEEDS HAS_PYTHON_${version}
    COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_launcher.py ${only})
  set_tests_properties(run.launcher.python${version} PROPERTIES LABELS "run;sim" TIMEOUT 300 ENVIRONMENT
    "${simulated_driver};GPUFERRY_TEST_LAUNCHER=$<TARGET_FILE:gpuferry-run>;GPUFERRY_TEST_PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}")
  gpuferry_simulate(run.launcher.python${version} nvlink2 1)
endforeach()
