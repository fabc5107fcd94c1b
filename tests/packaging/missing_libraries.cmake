# Builds gpuferry itself with its default options, where optional libraries are missing.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# CMake finds headers, libraries and packages only in the CUDA toolkit. MPI is looked for in vain
# rather than disabled, since that search leaves targets behind even when it fails.
file(REAL_PATH ${TOOLKIT} toolkit)
set(no_mpi -DMPI_SKIP_COMPILER_WRAPPER=ON -DMPI_SKIP_GUESSING=ON)
set(bare ${configure} -S ${GPUFERRY_SOURCE} -B ${WORK}/library ${no_mpi}
  -DCMAKE_FIND_ROOT_PATH=${toolkit} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
  -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY)

# expect_status(<pattern>... COMMAND <word>...) runs a command that must print all the patterns.
function(expect_status)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" COMMAND)
  execute_process(COMMAND ${arg_COMMAND} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  foreach(pattern IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT output MATCHES "${pattern}")
      message(FATAL_ERROR "Nothing says \"${pattern}\" in:\n${output}")
    endif()
  endforeach()
endfunction()

expect_status("tests are left out" "benchmarks are left out" "MPI was not found" COMMAND ${bare})
run(${CMAKE_COMMAND} --build ${WORK}/library)
run(${CMAKE_COMMAND} --install ${WORK}/library --prefix ${WORK}/installed)
foreach(name gpuferry.hpp gpuferry-config.cmake libgpuferry_c.a gpuferry-report)
  file(GLOB_RECURSE found ${WORK}/installed/*/${name})
  if(NOT found)
    message(FATAL_ERROR "${name} was not installed")
  endif()
endforeach()
expect_status("installed/lib/gpuferry/libgpuferry_run.so"
  COMMAND ${WORK}/installed/bin/gpuferry-run cat /proc/self/maps)

expect_error("Catch2 .* was not found" ${bare} -DGPUFERRY_BUILD_TESTS=ON)
expect_error("Google Benchmark .* was not found"
  ${bare} -DGPUFERRY_BUILD_TESTS=AUTO -DGPUFERRY_BUILD_BENCHMARKS=ON)
foreach(preset release quick asan tsan)
  run(${bare} -UGPUFERRY_BUILD_*)
  expect_error("Catch2 .* was not found" ${bare} --preset ${preset})
endforeach()

# With Catch2 alone, the tests are there, and none of them is compiled against MPI.
file(REMOVE_RECURSE ${WORK}/library)
file(WRITE ${WORK}/catch2.cmake
  "set(CMAKE_FIND_ROOT_PATH \"${toolkit};${CATCH2_DIR}\" CACHE STRING \"\" FORCE)")
expect_status("MPI was not found" "gpuferry_eigen is skipped" "python is skipped"
  COMMAND ${bare} -C ${WORK}/catch2.cmake -DCMAKE_PREFIX_PATH=${CATCH2_DIR})
file(READ ${WORK}/library/compile_commands.json commands)
if(commands MATCHES "SKIP_MPICXX" OR NOT commands MATCHES "gpuferry_conformance")
  message(FATAL_ERROR "Without MPI, the tests should be built, but for those that need it")
endif()
