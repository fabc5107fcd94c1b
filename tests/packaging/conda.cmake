# Builds the conda packages, installs them in a new environment, and uses each on the simulator.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# -O0 is much sooner compiled. The recipe's requirements are fetched once, and kept beside the tool.
run(${CMAKE_COMMAND} -E env CXXFLAGS=-O0 CPU_COUNT=1 RATTLER_CACHE_DIR=${RATTLER_BUILD}/cache
  ${RATTLER_BUILD}/bin/rattler-build build --recipe ${GPUFERRY_SOURCE}/recipe
  --output-dir ${WORK}/packages --env-isolation conda-build --package-format conda:1 --log-style plain)

# This fails unless the recipe has the version of version.hpp. The Python is newer than the recipe's.
set(prefix ${WORK}/environment)
run(${MICROMAMBA} create --yes --prefix ${prefix} --channel ${WORK}/packages --channel conda-forge
  gpuferry==${VERSION} libgpuferry==${VERSION} python=3.13 numpy gxx=14 cmake ninja)
file(REMOVE_RECURSE ${WORK}/packages)

# An activated environment has its own programs first.
set(ENV{PATH} ${prefix}/bin:$ENV{PATH})
foreach(inherited CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES LIBRARY_PATH CC CXX CXXFLAGS)
  unset(ENV{${inherited}})
endforeach()

run(cmake -G Ninja -S ${CMAKE_CURRENT_LIST_DIR}/test_package -B ${WORK}/consumer)
run(cmake --build ${WORK}/consumer --parallel 1)
run(${on_simulator} ${WORK}/consumer/round_trip)
run(${on_simulator} ${WORK}/consumer/from_c)

file(STRINGS ${prefix}/lib/pkgconfig/gpuferry.pc stale REGEX "${WORK}/packages")
if(stale)
  message(FATAL_ERROR "gpuferry.pc names the folder where it was built: ${stale}")
endif()

set(ENV{GPUFERRY_SIM} nvlink2)
set(ENV{GPUFERRY_SIM_SEED} 1)
set(ENV{LD_LIBRARY_PATH} ${SIMULATED_DRIVER})
run(${prefix}/bin/gpuferry-report --help OUTPUT_QUIET)
run(${prefix}/bin/gpuferry-run ${prefix}/bin/python -c "
import gpuferry as gf, numpy as np
sent, received = np.arange(1000), np.zeros(1000, int)
gf.copy(received, gf.to(sent, 'cuda'))
assert (received == sent).all() and gf.__version__ == '${VERSION}'
assert '/lib/gpuferry/libgpuferry_run.so' in open('/proc/self/maps').read()")

# This module has the oldest nanobind that pyproject.toml allows, so it takes the whole suite.
run(${CMAKE_COMMAND} -E env PYTHONPATH=${prefix}/lib/python3.13/site-packages GPUFERRY_TEST_SIMULATOR=${SIMULATOR}
  ${FRAMEWORKS}/bin/python -B -m pytest -q WORKING_DIRECTORY ${GPUFERRY_SOURCE}/tests/python)
