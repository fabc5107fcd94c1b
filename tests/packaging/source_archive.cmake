# Unpacks the source archive, configures it with its tests, and builds and runs a few of them.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${GPUFERRY_SOURCE}/run archive ${WORK})
file(ARCHIVE_EXTRACT INPUT ${WORK}/gpuferry-${VERSION}-source.tar.gz DESTINATION ${WORK})

set(ENV{GIT_CEILING_DIRECTORIES} ${WORK}) # A checkout around this folder must be of no help.
run(${configure} -S ${WORK}/gpuferry-${VERSION} -B ${WORK}/build
  -DGPUFERRY_BUILD_TESTS=ON -DCatch2_DIR=${CATCH2_DIR})
run(${CMAKE_COMMAND} --build ${WORK}/build --target gpuferry_driver_only --parallel 1)
foreach(test gpuferry_driver_only.nvlink2 docs.links)
  run(${CMAKE_CTEST_COMMAND} --test-dir ${WORK}/build -R ^${test}$ --no-tests=error --output-on-failure)
endforeach()
