# Builds c_consumer/ with the C interface in one FORM: installed static or shared, or from source.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

if(FORM STREQUAL "source")
  make_package(find_package)
else()
  string(COMPARE EQUAL ${FORM} shared shared)
  make_package(built -DBUILD_SHARED_LIBS=${shared} -DCMAKE_INSTALL_LIBDIR=lib)
endif()
set(simulate ${CMAKE_COMMAND} -E env --unset=CUDA_VISIBLE_DEVICES GPUFERRY_SIM=single)
set(examples ${GPUFERRY_SOURCE}/examples)

set(configure_c ${configure} -S ${CMAKE_CURRENT_LIST_DIR}/c_consumer -DCMAKE_PREFIX_PATH=${WORK}/moved
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DEXAMPLES=${examples} -DSIMULATOR=${SIMULATOR}
  -DSIMULATED_NVML=${SIMULATED_NVML})
run(${configure_c} -B ${WORK}/consumer "-DLANGUAGES=C CXX")
run(${CMAKE_COMMAND} --build ${WORK}/consumer)
run(${WORK}/consumer/from_cpp17)
get_compile_command(from_cpp17.cpp command)
if(NOT command MATCHES "-std=c\\+\\+17")
  message(FATAL_ERROR "The consumer's standard was changed:\n${command}")
endif()
if(NOT FORM STREQUAL "shared") # That has a runtime of its own, which the simulator cannot replace.
  run(${simulate} ${WORK}/consumer/from_c)
endif()

if(FORM STREQUAL "source")
  execute_process(COMMAND ${configure_c} -B ${WORK}/only_c -DLANGUAGES=C OUTPUT_QUIET ERROR_VARIABLE errors)
  if(NOT errors MATCHES "installed without being built")
    message(FATAL_ERROR "A project in C should be told why it cannot build the library: ${errors}")
  endif()
  return()
endif()
run(${configure_c} -B ${WORK}/only_c -DLANGUAGES=C)
run(${CMAKE_COMMAND} --build ${WORK}/only_c)

set(ENV{PKG_CONFIG_PATH} ${WORK}/moved/lib/pkgconfig)
execute_process(COMMAND ${PKG_CONFIG} --cflags --libs gpuferry OUTPUT_VARIABLE flags
  COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(flags UNIX_COMMAND "${flags}")
set(rpath -Wl,-rpath,${WORK}/moved/lib)
run(cc -std=c99 ${examples}/from_c.c -o ${WORK}/by_pkg_config ${flags} ${rpath})
get_filename_component(simulator_dir ${SIMULATOR} DIRECTORY)
run(${FORTRAN} -std=f2008 -Wall -Werror -J${WORK} ${examples}/from_fortran.f90 -o ${WORK}/from_fortran
  -Wl,--no-as-needed,-rpath-link,${SIMULATED_NVML},-rpath,${simulator_dir} ${SIMULATOR} ${flags} ${rpath})
if(FORM STREQUAL "static")
  run(${simulate} ${WORK}/from_fortran)
endif()
if(FORM STREQUAL "static" AND WITH_MPI)
  run(${configure_c} -B ${WORK}/with_mpi "-DLANGUAGES=C CXX Fortran")
  run(${CMAKE_COMMAND} --build ${WORK}/with_mpi --target all_reduce mpi_header)
  run(${simulate} ${GPUFERRY_SOURCE}/tests/mpi/on_ranks.sh 2 ${WORK}/with_mpi/all_reduce)
endif()
