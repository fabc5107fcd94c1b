# Tests of the embedded PTX. Each reports "skipped" where its tool is missing.
find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(GPUFERRY_PTXAS ptxas HINTS ${CUDAToolkit_BIN_DIR})

# add_kernel_check(<name> <tool> <command>...)
function(add_kernel_check name tool)
  if(tool)
    add_test(NAME kernels.${name} COMMAND ${ARGN})
  else()
    add_test(NAME kernels.${name} COMMAND sh -c "exit 77")
  endif()
  set_tests_properties(kernels.${name} PROPERTIES LABELS kernels SKIP_RETURN_CODE 77)
endfunction()

add_kernel_check(current "${Python3_EXECUTABLE}"
  ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/kernels/embed.py --check)

foreach(header cuda/copy_ptx cuda/codec_ptx mpi/reduce_ptx)
  string(REGEX REPLACE "^.*/|_ptx$" "" module ${header})
  add_kernel_check(assemble.${module} "${GPUFERRY_PTXAS}"
    ${CMAKE_COMMAND} -DPTXAS=${GPUFERRY_PTXAS} -DNAME=${module}_kernels
    -DHEADER=${PROJECT_SOURCE_DIR}/include/gpuferry/detail/${header}.hpp
    -P ${CMAKE_CURRENT_LIST_DIR}/assemble_ptx.cmake)
endforeach()
