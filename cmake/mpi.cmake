# Defines gpuferry::mpi and gpuferry::c_mpi if there is an MPI, which GPUFERRY_MPI insists on.
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  gpuferry_add_mpi(${PROJECT_SOURCE_DIR}/src)
  gpuferry_publish(mpi gpuferry_mpi)
  gpuferry_add_c_mpi(${PROJECT_SOURCE_DIR}/src)
  gpuferry_publish(c_mpi gpuferry_c_mpi)
elseif(GPUFERRY_MPI)
  message(FATAL_ERROR "GPUFERRY_MPI needs an MPI for C++, and none was found. Install one, such as "
                      "Open MPI, or set MPI_HOME.")
else()
  message(STATUS "MPI was not found: the programs that need it are left out")
endif()
