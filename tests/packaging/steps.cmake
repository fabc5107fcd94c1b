# What the packaging tests share. Each works in the folder WORK.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})

# The build type None has no flags, and so is the quickest to compile.
set(configure ${CMAKE_COMMAND} -G ${GENERATOR} --no-warn-unused-cli
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS= -DCMAKE_BUILD_TYPE=None
  -DCUDAToolkit_ROOT=${TOOLKIT})
set(configure_consumer ${configure} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${WORK}/consumer
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DSIMULATOR=${SIMULATOR} -DSIMULATED_NVML=${SIMULATED_NVML})

# Runs a program that has the shared CUDA runtime, with the simulator answering in its place.
set(on_simulator ${CMAKE_COMMAND} -E env --unset=CUDA_VISIBLE_DEVICES GPUFERRY_SIM=nvlink2
  LD_PRELOAD=${SIMULATOR})

# Leaves the package in WORK/moved, away from where it was built and installed. Further arguments are
# options for gpuferry.
function(make_package method)
  run(${configure} -S ${GPUFERRY_SOURCE} -B ${WORK}/library
    -DGPUFERRY_BUILD_TESTS=OFF -DGPUFERRY_BUILD_BENCHMARKS=OFF -DGPUFERRY_BUILD_EXAMPLES=OFF ${ARGN})
  if(method STREQUAL "built")
    run(${CMAKE_COMMAND} --build ${WORK}/library)
  endif()
  if(method STREQUAL "archive")
    run(${CMAKE_COMMAND} --build ${WORK}/library --target package)
    file(GLOB archive ${WORK}/library/gpuferry-*.tar.gz)
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${WORK}/unpacked)
    file(GLOB prefix ${WORK}/unpacked/gpuferry-*)
  else()
    set(prefix ${WORK}/installed)
    run(${CMAKE_COMMAND} --install ${WORK}/library --prefix ${prefix})
  endif()
  move_package(${prefix})
endfunction()

# Moves an install to WORK/moved, and deletes its build.
function(move_package prefix)
  file(REMOVE_RECURSE ${WORK}/library)
  file(RENAME ${prefix} ${WORK}/moved)

  file(GLOB_RECURSE scripts ${WORK}/moved/*.cmake)
  foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(FIND "${text}" ${GPUFERRY_SOURCE}/ found)
    if(found GREATER_EQUAL 0)
      message(FATAL_ERROR "${script} refers to the source tree")
    endif()
  endforeach()
endfunction()

# Runs a command that must fail with these words.
function(expect_error words)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  if(NOT failed OR NOT errors MATCHES "${words}")
    message(FATAL_ERROR "${ARGN} should fail with \"${words}\", but gave: ${errors}")
  endif()
endfunction()

# The command with which the configured consumer compiles the file of that name.
function(get_compile_command name result)
  file(STRINGS ${WORK}/consumer/compile_commands.json command REGEX "\"command\".*/${name}[ \"]")
  if(NOT command)
    message(FATAL_ERROR "The consumer has no command for ${name}")
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()
