/* The header is C99. */
#include <gpuferry/gpuferry_mpi.h>

gpuferry_status open_world(gpuferry_mpi_comm** world) {
  return gpuferry_mpi_create(world, MPI_COMM_WORLD, GPUFERRY_MPI_NO_IPC);
}
