# The targets that are made in the consumer's project, whether gpuferry is embedded or installed.

# Defines gpuferry::<name>, which brings `target`. It is imported, unlike an alias, so a library that
# links it can be exported whether or not `target` is. Further arguments go to add_library.
function(gpuferry_import name target)
  add_library(gpuferry::${name} INTERFACE IMPORTED ${ARGN})
  target_link_libraries(gpuferry::${name} INTERFACE ${target})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    # From CMake 3.24, this puts it in front of a runtime that the consumer names.
    set_property(TARGET gpuferry::${name} PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT ${target})
  endif()
endfunction()

# Compiles the library once, as the library `name` of the given kind, if something links it.
function(gpuferry_compile_once name kind source)
  add_library(${name} ${kind} EXCLUDE_FROM_ALL ${source})
  target_compile_definitions(${name} PUBLIC GPUFERRY_COMPILED)
  target_link_libraries(${name} PUBLIC gpuferry::headers)
  # A shared library that links it exports only the process's state.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    CXX_SCAN_FOR_MODULES OFF)
  if(NOT CMAKE_CXX_COMPILER_LOADED) # A project in C never builds it, but CMake must know this.
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  endif()
endfunction()

# Defines gpuferry_compiled, which brings the CUDA runtime as gpuferry::gpuferry does. It is static
# and position-independent, and is built only if something links it. Its users' files see only
# declarations and thin templates.
function(gpuferry_add_compiled source)
  gpuferry_compile_once(gpuferry_compiled STATIC ${source})
  target_link_libraries(gpuferry_compiled INTERFACE gpuferry::gpuferry)
  # Copies keep their speed while the program is being debugged.
  target_compile_options(gpuferry_compiled PRIVATE "$<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O2>")
endfunction()

# The library `name` exports only what its source marks, and keeps its speed in a debug build.
function(gpuferry_hide_and_optimise name)
  target_compile_options(${name} PRIVATE "$<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O2>")
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    CXX_SCAN_FOR_MODULES OFF)
endfunction()

# Defines gpuferry_c, static or shared as BUILD_SHARED_LIBS says. Its users get the headers and a CUDA
# runtime, but not the need for C++20.
function(gpuferry_add_c source include_dir)
  add_library(gpuferry_c EXCLUDE_FROM_ALL ${source})
  target_include_directories(gpuferry_c SYSTEM INTERFACE ${include_dir} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(gpuferry_c PRIVATE gpuferry::gpuferry INTERFACE $<LINK_ONLY:gpuferry::gpuferry>)
  gpuferry_hide_and_optimise(gpuferry_c)
  set_target_properties(gpuferry_c PROPERTIES SOVERSION 1)
endfunction()

# Defines gpuferry_mpi, which brings gpuferry and MPI, without MPI's obsolete C++ bindings. Only a
# program in the compiled form takes code from it. It needs nothing of gpuferry_compiled, so the two
# may be linked in any order.
function(gpuferry_add_mpi source_dir)
  add_library(gpuferry_mpi STATIC EXCLUDE_FROM_ALL ${source_dir}/gpuferry_mpi.cpp)
  target_link_libraries(gpuferry_mpi PUBLIC gpuferry::headers MPI::MPI_CXX INTERFACE gpuferry::gpuferry)
  target_compile_definitions(gpuferry_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  gpuferry_hide_and_optimise(gpuferry_mpi)
endfunction()

# Defines gpuferry_c_mpi, which adds MPI to gpuferry::c.
function(gpuferry_add_c_mpi source_dir)
  add_library(gpuferry_c_mpi STATIC EXCLUDE_FROM_ALL ${source_dir}/c_mpi.cpp)
  target_link_libraries(gpuferry_c_mpi PUBLIC gpuferry::c MPI::MPI_CXX PRIVATE gpuferry::headers)
  gpuferry_hide_and_optimise(gpuferry_c_mpi)
endfunction()
