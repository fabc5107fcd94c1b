# Builds and runs a downstream project in each way that gpuferry can be consumed.
find_program(GPUFERRY_CLANG clang++)
find_program(GPUFERRY_NVCC nvcc HINTS ${CUDAToolkit_BIN_DIR})
find_program(GPUFERRY_GIT git)

# add_packaging_test(<name> <script> [NEEDS <variable>...] [WITH <variable>=<value>...])
function(add_packaging_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "NEEDS;WITH")
  list(TRANSFORM arg_WITH PREPEND -D)
  gpuferry_add_test_if(packaging.${name} NEEDS ${arg_NEEDS}
    COMMAND ${CMAKE_COMMAND}
      -DGPUFERRY_SOURCE=${PROJECT_SOURCE_DIR}
      -DVERSION=${PROJECT_VERSION}
      -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}
      -DGENERATOR=${CMAKE_GENERATOR}
      -DCOMPILER=${CMAKE_CXX_COMPILER}
      -DTOOLKIT=${CUDAToolkit_BIN_DIR}/..
      -DSIMULATOR=$<TARGET_FILE:gpuferry_sim>
      -DSIMULATED_NVML=$<TARGET_FILE_DIR:gpuferry_sim_nvml>
      ${arg_WITH}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(packaging.${name} PROPERTIES LABELS packaging COST 20)
endfunction()

# Two of the consumers take the component mpi as well, where there is an MPI.
if(MPI_CXX_FOUND)
  set(mpi WITH_MPI=ON)
else()
  gpuferry_add_test_if(packaging.mpi NEEDS MPI_CXX_FOUND)
endif()

# Each links its objects against the static runtime, the shared one and the simulator.
add_packaging_test(find_package consume.cmake
  WITH METHOD=find_package LIBRARY=compiled ${mpi})
add_packaging_test(archive_clang consume.cmake NEEDS GPUFERRY_CLANG
  WITH METHOD=archive LIBRARY=gpuferry COMPILER=${GPUFERRY_CLANG})
add_packaging_test(fetch_content_nvcc consume.cmake NEEDS GPUFERRY_NVCC GPUFERRY_GIT
  WITH METHOD=fetch_content LIBRARY=gpuferry NVCC=${GPUFERRY_NVCC} GIT=${GPUFERRY_GIT})
add_packaging_test(add_subdirectory consume.cmake
  WITH METHOD=add_subdirectory LIBRARY=compiled ${mpi})

add_packaging_test(export export.cmake WITH ${mpi})
add_packaging_test(options options.cmake)
add_packaging_test(missing_libraries missing_libraries.cmake WITH CATCH2_DIR=${Catch2_DIR})
set_tests_properties(packaging.export packaging.missing_libraries PROPERTIES COST 60)

find_program(GPUFERRY_PKG_CONFIG pkg-config)
find_program(GPUFERRY_FORTRAN gfortran)
foreach(form static shared)
  add_packaging_test(c_${form} c_interface.cmake NEEDS GPUFERRY_PKG_CONFIG GPUFERRY_FORTRAN
    WITH FORM=${form} PKG_CONFIG=${GPUFERRY_PKG_CONFIG} FORTRAN=${GPUFERRY_FORTRAN} ${mpi})
endforeach()
add_packaging_test(c_source c_interface.cmake WITH FORM=source)

# The lines of the manual, for each compiler.
find_program(GPUFERRY_GXX g++)
add_packaging_test(line_gxx without_cmake.cmake NEEDS GPUFERRY_GXX WITH NAME=g++ PROGRAM=${GPUFERRY_GXX})
add_packaging_test(line_nvcc without_cmake.cmake NEEDS GPUFERRY_NVCC WITH NAME=nvcc PROGRAM=${GPUFERRY_NVCC})
add_packaging_test(line_mpicxx without_cmake.cmake NEEDS MPI_CXX_FOUND MPI_CXX_COMPILER
  WITH NAME=mpicxx PROGRAM=${MPI_CXX_COMPILER} MPIEXEC=${MPIEXEC_EXECUTABLE})

# The tools of the tests below, where the fetch.sh scripts have put them.
set(third_party ${PROJECT_SOURCE_DIR}/build/third_party)
foreach(tool conan rattler-build frameworks)
  if(EXISTS ${third_party}/${tool}/complete)
    set(${tool} ${third_party}/${tool})
  endif()
endforeach()
if(EXISTS ${third_party}/python-tools)
  set(python-tools ${third_party}/python-tools)
endif()
find_program(GPUFERRY_MICROMAMBA micromamba)

add_packaging_test(conan conan.cmake NEEDS conan WITH CONAN=${conan}/bin/conan ${mpi})
add_packaging_test(conda conda.cmake NEEDS rattler-build frameworks GPUFERRY_MICROMAMBA
  WITH RATTLER_BUILD=${rattler-build} FRAMEWORKS=${frameworks} MICROMAMBA=${GPUFERRY_MICROMAMBA}
       SIMULATED_DRIVER=$<TARGET_FILE_DIR:gpuferry_sim_driver>)
set_tests_properties(packaging.conda PROPERTIES COST 150 TIMEOUT 1200)

add_packaging_test(source_archive source_archive.cmake WITH CATCH2_DIR=${Catch2_DIR})
gpuferry_add_test_if(packaging.archive_contents NEEDS Python3_FOUND python-tools
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/archive_contents.py)
set_tests_properties(packaging.archive_contents PROPERTIES LABELS packaging
  ENVIRONMENT PYTHONPATH=${python-tools})
