# Configures consumer/ with options and components, good and bad. Nothing is built.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

make_package(find_package)
list(APPEND configure_consumer -DCMAKE_PREFIX_PATH=${WORK}/moved -DGPUFERRY_SOURCE=${GPUFERRY_SOURCE}
  -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -UGPUFERRY_NVTX -UCOMPONENTS -UWITH_MPI
  -DLIBRARY=compiled)

function(expect_flags source)
  get_compile_command(${source} command)
  foreach(flag IN LISTS ARGN)
    if(NOT command MATCHES " ${flag} ")
      message(FATAL_ERROR "${source} is compiled without ${flag}:\n${command}")
    endif()
  endforeach()
endfunction()

foreach(method find_package add_subdirectory)
  run(${configure_consumer} -DMETHOD=${method} -DCMAKE_BUILD_TYPE=Debug -DGPUFERRY_NVTX=ON)
  expect_flags(gpuferry.cpp -O2 -fPIC -DGPUFERRY_NVTX)
  expect_flags(round_trip.cpp -DGPUFERRY_NVTX)
  expect_error("needs an MPI for C.., and none was found"
    ${configure_consumer} -DMETHOD=${method} -DWITH_MPI=ON)
endforeach()

expect_error("no component nccl" ${configure_consumer} -DMETHOD=find_package "-DCOMPONENTS=nccl")
run(${configure_consumer} -DMETHOD=find_package "-DCOMPONENTS=OPTIONAL_COMPONENTS mpi")
