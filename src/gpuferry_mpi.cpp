// The MPI layer, compiled once. A program in the compiled form that includes mpi.hpp builds this
// file too; the CMake target gpuferry::mpi does that.
#define GPUFERRY_DETAIL_MPI_DEFINITIONS

#include <gpuferry/detail/mpi/mpi_calls.hpp>
