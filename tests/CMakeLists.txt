# Catch2 3.3 is the first release of v3 that can skip a test; under v2, support/main.cpp adds that.
find_package(Catch2 3.3 QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 2.13 REQUIRED)
endif()

include(support/add_test_suite.cmake)

add_library(gpuferry_test_main STATIC support/main.cpp support/process.cpp)
# Catch2 v2 compiles its whole runner here, which is slow to optimise or to instrument.
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")
target_include_directories(gpuferry_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}"
                                                     "${CMAKE_CURRENT_SOURCE_DIR}/support")
target_compile_definitions(gpuferry_test_main PUBLIC GPUFERRY_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_link_libraries(gpuferry_test_main PUBLIC Catch2::Catch2 gpuferry_engine gpuferry_warnings)

add_subdirectory(sim)
if(NOT GPUFERRY_SANITIZERS)
  add_subdirectory(shim)
  add_subdirectory(packaging)
  add_subdirectory(compile)
  add_subdirectory(compatibility)
  add_subdirectory(python)
endif()
add_subdirectory(stress)
add_subdirectory(interop)
add_subdirectory(ipc)
add_subdirectory(mpi)
if(NOT GPUFERRY_SANITIZERS)
  add_subdirectory(docs) # After interop, whose include folders it takes.
endif()
# Under the thread sanitizer, the random test runs these calls from several threads.
if(NOT GPUFERRY_SANITIZERS STREQUAL "thread")
  add_subdirectory(reduce)
  add_subdirectory(routes)
  add_subdirectory(scatter)
endif()

# Sanitizers slow the suite tenfold, so it keeps to one machine. The random test runs on more.
if(GPUFERRY_SANITIZERS STREQUAL "thread")
  set(runs MACHINES nvlink2 SEEDS 1 ONLY "~[sweep]~[paths]~[errors]~[fill]~[explain]")
elseif(GPUFERRY_SANITIZERS)
  set(runs MACHINES nvlink2 SEEDS 1)
else()
  set(runs SEEDS 1 2)
endif()

gpuferry_add_test_suite(
  gpuferry_tests ${runs}
  SOURCES core/allocations.cpp
          core/bad_input.cpp
          core/buffers.cpp
          core/explain.cpp
          core/fill.cpp
          core/host_system.cpp
          core/identity.cpp
          core/pageable.cpp
          core/paths.cpp
          core/pinned_cache.cpp
          core/planner.cpp
          core/priorities.cpp
          core/registration.cpp
          core/stream_order.cpp
          core/streams.cpp
          core/topology.cpp
          core/traps.cpp
          core/worker_cpus.cpp
          core/workers.cpp
          robustness/broken_peers.cpp
          robustness/callbacks.cpp
          robustness/every_allocator.cpp
          robustness/failure_sweep.cpp
          robustness/foreign_contexts.cpp
          robustness/foreign_memory.cpp
          robustness/graphs.cpp
          robustness/host_memory.cpp
          robustness/idle_memory.cpp
          robustness/leftovers.cpp
          robustness/lifetime.cpp
          robustness/other_code.cpp
          robustness/per_thread_stream.cpp
          robustness/platforms.cpp
          robustness/process_lifetime.cpp
          robustness/raw_handles.cpp
          robustness/scarce_pinning.cpp
          robustness/settings.cpp
          robustness/shared_libraries.cpp
          robustness/threads.cpp
          support/operator_new.cpp)
set_source_files_properties(
  robustness/per_thread_stream.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS CUDA_API_PER_THREAD_DEFAULT_STREAM
             COMPILE_OPTIONS -O0) # Nothing is inlined, so the linker has every chance to mix up.

# Shared libraries for each runtime, which robustness/shared_libraries.cpp loads: a is header-only,
# b is compiled, and c has sources of both forms.
foreach(form headers engine)
  add_library(gpuferry_plugin_${form} OBJECT robustness/plugin.cpp)
  target_link_libraries(gpuferry_plugin_${form} PUBLIC gpuferry_${form} gpuferry_warnings)
  target_compile_options(gpuferry_plugin_${form} PRIVATE -O0)
  set_target_properties(
    gpuferry_plugin_${form} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                       VISIBILITY_INLINES_HIDDEN ON)
endforeach()
set_target_properties(gpuferry_plugin_engine PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Linted once.
set(parts_a gpuferry_plugin_headers)
set(parts_b gpuferry_plugin_engine)
set(parts_c ${parts_a} ${parts_b})
set(runtime_sim gpuferry_sim)
set(runtime_gpu gpuferry::gpuferry)
foreach(runtime sim gpu)
  if(NOT TARGET gpuferry_tests_${runtime})
    continue()
  endif()
  foreach(letter a b c)
    set(plugin gpuferry_plugin_${letter}_${runtime})
    add_library(${plugin} MODULE)
    target_link_libraries(${plugin} PRIVATE ${parts_${letter}} ${runtime_${runtime}})
    if(NOT GPUFERRY_SANITIZERS) # Clang leaves a sanitizer's own symbols to the executable.
      target_link_options(${plugin} PRIVATE LINKER:-z,defs)
    endif()
    add_dependencies(gpuferry_tests_${runtime} ${plugin})
  endforeach()
endforeach()
