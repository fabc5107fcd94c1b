# Installs exporter/, which embeds gpuferry, and builds and runs importer/ with only that install.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${configure} -S ${CMAKE_CURRENT_LIST_DIR}/exporter -B ${WORK}/library
  -DGPUFERRY_SOURCE=${GPUFERRY_SOURCE} -DWITH_MPI=${WITH_MPI})
run(${CMAKE_COMMAND} --build ${WORK}/library)
run(${CMAKE_COMMAND} --install ${WORK}/library --prefix ${WORK}/installed)
move_package(${WORK}/installed)

run(${configure} -S ${CMAKE_CURRENT_LIST_DIR}/importer -B ${WORK}/importer
  -DCMAKE_PREFIX_PATH=${WORK}/moved -DSIMULATOR=${SIMULATOR} -DSIMULATED_NVML=${SIMULATED_NVML})
run(${CMAKE_COMMAND} --build ${WORK}/importer)
foreach(program round_trip from_c)
  run(${CMAKE_COMMAND} -E env --unset=CUDA_VISIBLE_DEVICES GPUFERRY_SIM=nvlink2
    ${WORK}/importer/${program})
endforeach()
