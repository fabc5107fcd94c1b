# Linked ahead of an MPI, either library makes it CUDA-aware: one on the simulator, one on a GPU.
add_library(gpuferry_aware_mpi_objects OBJECT aware_mpi.cpp)
target_include_directories(gpuferry_aware_mpi_objects PRIVATE ../..)
target_include_directories(gpuferry_aware_mpi_objects SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_features(gpuferry_aware_mpi_objects PRIVATE cxx_std_20)
target_compile_definitions(gpuferry_aware_mpi_objects PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(gpuferry_aware_mpi_objects PRIVATE MPI::MPI_CXX gpuferry_warnings)
set_target_properties(gpuferry_aware_mpi_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                            CXX_VISIBILITY_PRESET default)

add_library(gpuferry_aware_mpi SHARED)
target_link_libraries(gpuferry_aware_mpi PRIVATE gpuferry_aware_mpi_objects gpuferry_sim)

add_library(gpuferry_aware_mpi_gpu SHARED EXCLUDE_FROM_ALL)
target_link_libraries(gpuferry_aware_mpi_gpu PRIVATE gpuferry_aware_mpi_objects CUDA::cudart)
