# Tests of what the compiler accepts and refuses.
set(include_dir ${PROJECT_SOURCE_DIR}/include)
find_path(GPUFERRY_DLPACK_INCLUDE dlpack/dlpack.h
          HINTS ${PROJECT_SOURCE_DIR}/build/third_party/dlpack/tvm_ffi/include)

file(GLOB_RECURSE public_headers RELATIVE ${include_dir}/gpuferry CONFIGURE_DEPENDS
     ${include_dir}/*.hpp)
list(FILTER public_headers EXCLUDE REGEX ^detail/)

# These need another library's headers, and are left out where those are missing.
set(mpi_headers ${public_headers})
set(dlpack_headers ${public_headers})
list(FILTER mpi_headers INCLUDE REGEX ^mpi)
list(FILTER dlpack_headers INCLUDE REGEX ^dlpack)
list(REMOVE_ITEM public_headers ${mpi_headers} ${dlpack_headers})
set(available_headers ${public_headers})

set(flags -std=c++20 ${GPUFERRY_WARNINGS} -Werror -I${include_dir}
          -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
if(MPI_CXX_FOUND)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
  list(APPEND flags ${mpi_includes})
  list(APPEND available_headers ${mpi_headers})
endif()
if(GPUFERRY_DLPACK_INCLUDE)
  list(APPEND flags -idirafter ${GPUFERRY_DLPACK_INCLUDE})
  list(APPEND available_headers ${dlpack_headers})
endif()
set(any_cuda ${CMAKE_CXX_COMPILER} ${flags})
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
set(compiler ${any_cuda} ${cuda_includes})

function(add_compile_test name)
  gpuferry_add_test_if(compile.${name} ${ARGN})
  set_tests_properties(compile.${name} PROPERTIES LABELS compile TIMEOUT 600)
endfunction()

add_compile_test(includes NEEDS Python3_EXECUTABLE
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.py ${include_dir}/gpuferry)

# A header-only parse would spend most of its time in the standard library, so that is parsed once.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${include_dir}/*.hpp)
set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/standard_library.hpp)
set(standard_includes "")
foreach(header IN LISTS headers)
  file(STRINGS ${header} found REGEX "^#include <[a-z_]+>$")
  list(APPEND standard_includes ${found})
endforeach()
list(REMOVE_DUPLICATES standard_includes)
list(JOIN standard_includes "\n" standard_includes)
file(GENERATE OUTPUT ${precompiled} CONTENT "${standard_includes}\n")
add_compile_test(precompile COMMAND ${compiler} -x c++-header ${precompiled} -o ${precompiled}.gch)
set_tests_properties(compile.precompile PROPERTIES FIXTURES_SETUP standard_library)

# add_headers_alone(<name> <headers> [NEEDS <variable>...]) includes each header first and alone, in
# both forms.
function(add_headers_alone name headers)
  set(sources "")
  foreach(header IN LISTS headers)
    file(GENERATE OUTPUT alone/${header}.cpp CONTENT "#include <gpuferry/${header}>\n")
    list(APPEND sources alone/${header}.cpp)
  endforeach()
  add_compile_test(${name}.compiled ${ARGN}
                   COMMAND ${compiler} -fsyntax-only -DGPUFERRY_COMPILED ${sources})
  add_compile_test(${name}.header_only ${ARGN}
                   COMMAND ${compiler} -fsyntax-only -include ${precompiled} ${sources})
  set_tests_properties(compile.${name}.header_only PROPERTIES FIXTURES_REQUIRED standard_library)
endfunction()

add_headers_alone(each_header_alone "${public_headers}")
set_tests_properties(compile.each_header_alone.header_only PROPERTIES COST 100) # Starts first.
add_headers_alone(mpi_headers_alone "${mpi_headers}" NEEDS MPI_CXX_FOUND)
add_headers_alone(dlpack_header_alone "${dlpack_headers}" NEEDS GPUFERRY_DLPACK_INCLUDE)

# In the compiled form, a header must bring neither the implementation nor a slow standard header.
add_compile_test(light_headers COMMAND ${compiler} -M -DGPUFERRY_COMPILED alone/gpuferry.hpp.cpp)
add_compile_test(light_ipc_header COMMAND ${compiler} -M -DGPUFERRY_COMPILED alone/ipc.hpp.cpp)
add_compile_test(light_mpi_header NEEDS MPI_CXX_FOUND
                 COMMAND ${compiler} -M -DGPUFERRY_COMPILED alone/mpi.hpp.cpp)
set_tests_properties(compile.light_headers compile.light_ipc_header compile.light_mpi_header
  PROPERTIES FAIL_REGULAR_EXPRESSION
  "/gpuferry/detail/(cuda|exec|host|lifetime|memory|ops|pinned|plan|staging|topology)/;/(cuda\\.h|memory|mutex|ranges|thread)[ \n]")

# With an older toolkit's headers, and without CMake's targets: every header is included, and a
# program is built in the compiled form and run on the simulator. It must not need the one function
# that the shared runtimes of 12.0 to 12.4 lack.
set(consumer ${PROJECT_SOURCE_DIR}/tests/packaging/consumer)
list(TRANSFORM available_headers REPLACE "^.+$" "#include <gpuferry/\\0>" OUTPUT_VARIABLE lines)
list(JOIN lines "\n" lines)
file(GENERATE OUTPUT everything.cpp
     CONTENT "#include \"${PROJECT_SOURCE_DIR}/src/gpuferry.cpp\"\n${lines}\n")
foreach(version 12.0 12.8)
  find_path(GPUFERRY_CUDA_${version}_INCLUDE cuda_runtime_api.h
            PATHS ${PROJECT_SOURCE_DIR}/build/third_party/cuda-${version} NO_DEFAULT_PATH)
  add_compile_test(cuda_${version} NEEDS GPUFERRY_CUDA_${version}_INCLUDE
    COMMAND sh -c "\"$@\" -o $0 && ./$0 && ! grep -q cudaGetDriverEntryPointByVersion $0" with_cuda_${version}
      ${any_cuda} -isystem${GPUFERRY_CUDA_${version}_INCLUDE} -DGPUFERRY_COMPILED
      everything.cpp ${consumer}/main.cpp ${consumer}/round_trip.cpp
      $<TARGET_FILE:gpuferry_sim> -Wl,-rpath,$<TARGET_FILE_DIR:gpuferry_sim>
      -Wl,-rpath-link,$<TARGET_FILE_DIR:gpuferry_sim_nvml> -pthread -ldl)
  gpuferry_simulate(compile.cuda_${version} nvlink2 1)
endforeach()

# A newer compiler and toolkit must find nothing to warn of, in either form. `./run lint` fetches
# this Clang. The templates are instantiated by the correct calls in misuse.cpp.
find_program(GPUFERRY_CLANG_22 clang++-22
             HINTS ${PROJECT_SOURCE_DIR}/build/third_party/clang-tidy/bin)
find_path(GPUFERRY_CUDA_13.2_INCLUDE cuda_runtime_api.h
          PATHS ${PROJECT_SOURCE_DIR}/build/third_party/cuda-13.2 NO_DEFAULT_PATH)
file(GENERATE OUTPUT every_header.cpp
     CONTENT "${lines}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp\"\n")
set(newer NEEDS GPUFERRY_CLANG_22 GPUFERRY_CUDA_13.2_INCLUDE
          COMMAND ${GPUFERRY_CLANG_22} ${flags} -isystem${GPUFERRY_CUDA_13.2_INCLUDE} -fsyntax-only)
add_compile_test(clang_22_cuda_13.2.header_only ${newer} every_header.cpp)
add_compile_test(clang_22_cuda_13.2.compiled ${newer} -DGPUFERRY_COMPILED everything.cpp)

find_path(GPUFERRY_NVML_INCLUDE nvml.h
          HINTS ${PROJECT_SOURCE_DIR}/build/third_party/nvml/nvidia/cu13/include NO_DEFAULT_PATH)
add_compile_test(nvml_types NEEDS GPUFERRY_NVML_INCLUDE
  COMMAND ${any_cuda} -isystem${GPUFERRY_NVML_INCLUDE} -I${PROJECT_SOURCE_DIR}/tests -fsyntax-only
          ${CMAKE_CURRENT_SOURCE_DIR}/nvml_types.cpp)

find_program(GPUFERRY_AARCH64_COMPILER aarch64-linux-gnu-g++)
find_program(GPUFERRY_QEMU qemu-aarch64)
add_compile_test(aarch64 NEEDS GPUFERRY_AARCH64_COMPILER GPUFERRY_QEMU
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/aarch64.sh ${CUDAToolkit_INCLUDE_DIRS})
set_tests_properties(compile.aarch64 PROPERTIES COST 90)

# Under C++17 each public header gives one error, which says what to do, and no other.
foreach(header IN LISTS available_headers)
  list(APPEND each_alone alone/${header}.cpp)
endforeach()
list(LENGTH each_alone count)
add_compile_test(cxx17 COMMAND sh -c "\"$@\" > cxx17.txt 2>&1
  test $(grep -c 'error.*gpuferry needs C++20' cxx17.txt) = $0 && test $(grep -c error: cxx17.txt) = $0"
  ${count} ${compiler} -std=c++17 -fsyntax-only ${each_alone})

set(misuse ${compiler} -fsyntax-only -DGPUFERRY_COMPILED ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp)
add_compile_test(correct_use COMMAND ${misuse})

# The compiler must refuse one block of misuse.cpp, with an error that matches `message`.
function(add_refusal block message)
  string(TOLOWER ${block} name)
  add_compile_test(${name} COMMAND ${misuse} -D${block})
  set_tests_properties(compile.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

add_refusal(DIFFERENT_ELEMENTS "same element type")
add_refusal(CONST_DESTINATION "destination")
add_refusal(CONST_UNTYPED_DESTINATION "destination")
add_refusal(NOT_BITWISE "bitwise")
foreach(block POINTER_TO_COPY POINTERS_AND_COUNT POINTER_TO_EXPLAIN POINTER_TO_FILL POINTER_TO_BATCH
              POINTER_TO_IDS POINTER_TO_PITCHED POINTER_TO_COLLECTIVE)
  add_refusal(${block} "deleted.*write_device_span_or_host_span")
endforeach()
foreach(block IDS_ON_GPU IDS_ON_GPU_TO_PREPARE PIECES_ON_GPU)
  add_refusal(${block} "deleted.*keep_the_list_in_host_memory")
endforeach()
add_refusal(COMPRESSED_OTHER_TYPE "compressed buffer must have the same element type")
add_refusal(COMPRESSED_INTEGERS "holds __nv_bfloat16, __half or float")
add_refusal(NO_STREAM "deleted.*then_a_stream")
add_refusal(KEPT_VIEW_OF_TEMPORARY "deleted.*view_of_a_temporary_buffer_would_dangle")

# Compilers differ in what they deduce, and in how they order overloads.
find_program(GPUFERRY_CLANG clang++)
set(spans -DGPUFERRY_COMPILED ${CMAKE_CURRENT_SOURCE_DIR}/spans.cpp)
add_compile_test(spans COMMAND ${compiler} -fsyntax-only ${spans})
add_compile_test(spans.clang NEEDS GPUFERRY_CLANG
  COMMAND ${GPUFERRY_CLANG} ${flags} ${cuda_includes} -fsyntax-only ${spans}
          ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp)
add_compile_test(spans.nvcc NEEDS CMAKE_CUDA_COMPILER
  COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -Werror=all-warnings -I${include_dir} -x cu -c ${spans}
          -o spans.o)

add_compile_test(pointer_to_copy.nvcc NEEDS CMAKE_CUDA_COMPILER
  COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -I${include_dir} -DGPUFERRY_COMPILED -DPOINTER_TO_COPY
          -x cu -c ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp -o misuse.o)
if(CMAKE_CUDA_COMPILER)
  set_tests_properties(compile.pointer_to_copy.nvcc PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*write_device_span_or_host_span")
endif()
