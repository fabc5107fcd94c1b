# The shim presents one real GPU as the GPUs of the simulated machine that GPUFERRY_SHIM names.
add_library(gpuferry_shim OBJECT ../sim/core/machine.cpp driver.cpp gpus.cpp runtime.cpp)
target_include_directories(gpuferry_shim PRIVATE ../sim)
target_link_libraries(gpuferry_shim PUBLIC gpuferry::gpuferry gpuferry_sim_nvml gpuferry_warnings)
set_target_properties(gpuferry_shim PROPERTIES UNITY_BUILD ON)

file(STRINGS runtime.cpp wrapped REGEX "^WRAP\\(")
list(TRANSFORM wrapped REPLACE "^WRAP\\(([A-Za-z_]+),.*" "LINKER:--wrap=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime.cpp)
# RPATH, unlike RUNPATH, comes before an LD_LIBRARY_PATH that holds the real NVML.
target_link_options(gpuferry_shim INTERFACE ${wrapped} LINKER:--disable-new-dtags)

# Other suites skip what a machine cannot do, so only this one fails if the shim has no effect.
add_library(gpuferry_pretence_objects OBJECT pretence.cpp)
target_link_libraries(gpuferry_pretence_objects PUBLIC gpuferry_test_main)
gpuferry_add_shim_tests(gpuferry_pretence cube8)
