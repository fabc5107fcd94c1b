# The thread sanitizer is slow, and these machines between them take every path.
if(GPUFERRY_SANITIZERS STREQUAL "thread")
  set(only MACHINES nvlink2 broken_p2p cube8)
endif()

# GPUFERRY_RANDOM_PROGRAMS and GPUFERRY_RANDOM_SEED choose how many programs run, and the first.
gpuferry_add_test_suite(gpuferry_random SOURCES random.cpp SEEDS 1 ${only})

add_library(gpuferry_soak_objects OBJECT soak.cpp)
target_include_directories(gpuferry_soak_objects PRIVATE ..)
target_link_libraries(gpuferry_soak_objects PUBLIC gpuferry_engine gpuferry_warnings)

add_executable(gpuferry_soak_sim)
target_link_libraries(gpuferry_soak_sim PRIVATE gpuferry_soak_objects gpuferry_sim)
add_test(NAME gpuferry_soak.sim COMMAND gpuferry_soak_sim 3 256)
# The address sanitizer's quarantine would otherwise look like a leak.
set_tests_properties(gpuferry_soak.sim PROPERTIES LABELS sim TIMEOUT 120
                                                  ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=8)
gpuferry_simulate(gpuferry_soak.sim)

add_executable(gpuferry_soak_gpu)
target_link_libraries(gpuferry_soak_gpu PRIVATE gpuferry_soak_objects gpuferry::gpuferry)
add_test(NAME gpuferry_soak.gpu COMMAND gpuferry_soak_gpu 3 4096)
set_tests_properties(gpuferry_soak.gpu PROPERTIES LABELS gpu TIMEOUT 120 RESOURCE_LOCK gpu
                                                  SKIP_RETURN_CODE ${GPUFERRY_SKIP_STATUS})
