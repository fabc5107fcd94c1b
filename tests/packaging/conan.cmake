# Creates the Conan package, moves it to another cache, and builds with it there.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(package gpuferry/${VERSION})
set(ENV{CXX} ${COMPILER})
set(ENV{CUDAToolkit_ROOT} ${TOOLKIT})

function(start_cache name)
  set(ENV{CONAN_HOME} ${WORK}/${name})
  file(WRITE ${WORK}/${name}/global.conf "
tools.build:jobs=1
tools.cmake.cmaketoolchain:generator=${GENERATOR}
tools.cmake.cmaketoolchain:extra_variables={'CMAKE_CXX_FLAGS_RELEASE': '-O0'}
tools.cmake.cmake_layout:test_folder=${WORK}/test_package
")
  run(${CONAN} profile detect)
endfunction()

start_cache(maker)
run(${CONAN} create ${GPUFERRY_SOURCE} --no-remote --test-folder=)
run(${CONAN} cache save ${package}:* --no-source --file ${WORK}/package.tgz)
file(REMOVE_RECURSE ${WORK}/maker)

start_cache(user)
run(${CONAN} cache restore ${WORK}/package.tgz)
run(${CONAN} test ${CMAKE_CURRENT_LIST_DIR}/test_package ${package} --no-remote)
file(GLOB built ${WORK}/test_package/*)
run(${on_simulator} ${built}/round_trip)
run(${on_simulator} ${built}/from_c)

# The other targets are there too. packaging.find_package builds them from the same files.
run(${CONAN} install --requires ${package} --no-remote -g CMakeToolchain -of ${WORK}/generated)
run(${configure_consumer} --toolchain ${WORK}/generated/conan_toolchain.cmake
  -DCMAKE_BUILD_TYPE=Release -DLIBRARY=compiled -DWITH_MPI=${WITH_MPI})
get_compile_command(gpuferry.cpp command)
