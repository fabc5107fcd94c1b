# Builds consumer/ by METHOD with CMAKE_CUDA_RUNTIME_LIBRARY=RUNTIME, then checks what it inherited.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(options -G ${GENERATOR} --no-warn-unused-cli
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS= -DCUDAToolkit_ROOT=${TOOLKIT}
  -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
file(REMOVE_RECURSE ${WORK})

if(METHOD STREQUAL "find_package")
  run(${CMAKE_COMMAND} -S ${GPUFERRY_SOURCE} -B ${WORK}/library ${options}
    -DGPUFERRY_BUILD_TESTS=OFF -DGPUFERRY_BUILD_BENCHMARKS=OFF -DGPUFERRY_BUILD_EXAMPLES=OFF)
  run(${CMAKE_COMMAND} --install ${WORK}/library --prefix ${WORK}/installed)
  # The package must work away from where it was built and installed.
  file(REMOVE_RECURSE ${WORK}/library)
  file(RENAME ${WORK}/installed ${WORK}/moved)
  list(APPEND options -DCMAKE_PREFIX_PATH=${WORK}/moved)
endif()
if(RUNTIME)
  list(APPEND options -DCMAKE_CUDA_RUNTIME_LIBRARY=${RUNTIME})
endif()

run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${WORK}/consumer ${options}
  -DMETHOD=${METHOD} -DGPUFERRY_SOURCE=${GPUFERRY_SOURCE} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
run(${CMAKE_COMMAND} --build ${WORK}/consumer)
run(${WORK}/consumer/consumer)

file(READ ${WORK}/consumer/compile_commands.json commands)
file(GLOB_RECURSE engine ${WORK}/consumer/gpuferry.cpp.o)
if(engine)
  message(FATAL_ERROR "The consumer compiled more than its own source: ${engine}")
endif()
if(commands MATCHES " -W")
  message(FATAL_ERROR "The consumer inherited warning flags:\n${commands}")
endif()

file(STRINGS ${WORK}/consumer/consumer shared_runtime REGEX "^libcudart\\.so")
if(RUNTIME STREQUAL "Shared" AND NOT shared_runtime)
  message(FATAL_ERROR "The consumer asked for the shared CUDA runtime and got the static one")
elseif(NOT RUNTIME STREQUAL "Shared" AND shared_runtime)
  message(FATAL_ERROR "The consumer should have the static CUDA runtime and got ${shared_runtime}")
endif()
