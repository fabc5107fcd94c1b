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
add_subdirectory(compression)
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
  SOURCES api/bad_input.cpp
          api/buffers.cpp
          api/per_thread_stream.cpp
          api/raw_handles.cpp
          api/streams.cpp
          api/types.cpp
          cuda/every_allocator.cpp
          cuda/foreign_contexts.cpp
          cuda/foreign_memory.cpp
          cuda/other_code.cpp
          cuda/platforms.cpp
          cuda/thread_state.cpp
          host/host_system.cpp
          host/settings.cpp
          host/worker_cpus.cpp
          host/workers.cpp
          lifetime/callbacks.cpp
          lifetime/lifetime.cpp
          memory/allocations.cpp
          memory/idle_memory.cpp
          memory/idle_release.cpp
          ops/explain.cpp
          ops/failure_sweep.cpp
          ops/fill.cpp
          ops/graphs.cpp
          ops/pageable.cpp
          ops/priorities.cpp
          ops/snapshots.cpp
          ops/stream_order.cpp
          ops/threads.cpp
          pinned/host_memory.cpp
          pinned/pinned_cache.cpp
          pinned/registration.cpp
          plan/paths.cpp
          plan/planner.cpp
          process/fork_and_exit.cpp
          process/shared_libraries.cpp
          staging/chunks.cpp
          staging/first_copies.cpp
          staging/scarce_pinning.cpp
          topology/broken_peers.cpp
          topology/identity.cpp
          topology/topology.cpp
          support/operator_new.cpp)
set_source_files_properties(
  api/per_thread_stream.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS CUDA_API_PER_THREAD_DEFAULT_STREAM
             COMPILE_OPTIONS -O0) # Nothing is inlined, so the linker has every chance to mix up.

# Shared libraries for each runtime, which process/shared_libraries.cpp loads: a is header-only,
# b is compiled, and c has sources of both forms.
foreach(form headers engine)
  add_library(gpuferry_plugin_${form} OBJECT process/plugin.cpp)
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
