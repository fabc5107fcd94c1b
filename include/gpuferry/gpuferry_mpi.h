/* gpuferry's MPI layer for C99 and Fortran. Link gpuferry::c_mpi.
 *
 * Each function does what its counterpart in gpuferry::mpi::communicator does, on any kind of
 * memory. Counts are in elements of the given type. Ranks and tags are MPI's, with its wildcards
 * and MPI_PROC_NULL. A null `status` is not written. A collective fails on every rank if one
 * has bad input, unless that is in a handle or the flags. The rest is as in gpuferry.h. */
#ifndef GPUFERRY_GPUFERRY_MPI_H
#define GPUFERRY_GPUFERRY_MPI_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <gpuferry/gpuferry.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

enum gpuferry_mpi_type {
  GPUFERRY_MPI_BYTE = 0, /* In a message it matches any type. It cannot be reduced. */
  GPUFERRY_MPI_INT8 = 1,
  GPUFERRY_MPI_UINT8 = 2,
  GPUFERRY_MPI_INT16 = 3,
  GPUFERRY_MPI_UINT16 = 4,
  GPUFERRY_MPI_INT32 = 5,
  GPUFERRY_MPI_UINT32 = 6,
  GPUFERRY_MPI_INT64 = 7,
  GPUFERRY_MPI_UINT64 = 8,
  GPUFERRY_MPI_FLOAT16 = 9,
  GPUFERRY_MPI_BFLOAT16 = 10,
  GPUFERRY_MPI_FLOAT32 = 11,
  GPUFERRY_MPI_FLOAT64 = 12
};

enum gpuferry_mpi_reduction { GPUFERRY_MPI_SUM = 0, GPUFERRY_MPI_MIN = 1, GPUFERRY_MPI_MAX = 2 };

/* Those of gpuferry::mpi::options, combined with `|`. 0 gives the defaults. */
enum gpuferry_mpi_flags {
  GPUFERRY_MPI_NO_IPC = 1,
  GPUFERRY_MPI_NO_CUDA_AWARE = 2,
  GPUFERRY_MPI_FORCE_CUDA_AWARE = 4,
  GPUFERRY_MPI_NO_PROGRESS_THREAD = 8
};

typedef struct gpuferry_mpi_comm gpuferry_mpi_comm;
typedef struct gpuferry_mpi_request gpuferry_mpi_request;
typedef struct gpuferry_mpi_exchange gpuferry_mpi_exchange;

typedef struct gpuferry_mpi_status {
  size_t struct_size;
  size_t count;
  int rank; /* The other side. */
  int tag;
} gpuferry_mpi_status;

/* A part of an array that goes to or comes from a neighbour. Its size is fixed. */
typedef struct gpuferry_mpi_face {
  void* first;          /* The element whose indices are all 0. */
  size_t extents[3];    /* Outermost first. Give 1 for an axis that it lacks. */
  ptrdiff_t strides[3]; /* In elements. */
  int rank;
  int tag;
} gpuferry_mpi_face;

/* Collective over `over`. The second takes Fortran's handle. */
gpuferry_status gpuferry_mpi_create(gpuferry_mpi_comm** comm, MPI_Comm over, int flags);
gpuferry_status gpuferry_mpi_create_fortran(gpuferry_mpi_comm** comm, MPI_Fint over, int flags);
/* Its requests and exchanges go on. */
gpuferry_status gpuferry_mpi_free(gpuferry_mpi_comm* comm);

gpuferry_status gpuferry_mpi_send(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                  int type, int to, int tag, cudaStream_t stream);
gpuferry_status gpuferry_mpi_recv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                  int from, int tag, cudaStream_t stream,
                                  gpuferry_mpi_status* status);
gpuferry_status gpuferry_mpi_sendrecv(const gpuferry_mpi_comm* comm, void* dst, size_t dst_count,
                                      int from, const void* src, size_t src_count, int to, int type,
                                      int tag, cudaStream_t stream, gpuferry_mpi_status* status);
gpuferry_status gpuferry_mpi_isend(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                   int type, int to, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request);
gpuferry_status gpuferry_mpi_irecv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                   int from, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request);

/* A request that has finished or failed is freed, and set to null. A null one has finished. */
gpuferry_status gpuferry_mpi_wait(gpuferry_mpi_request** request, gpuferry_mpi_status* status);
gpuferry_status gpuferry_mpi_test(gpuferry_mpi_request** request, int* finished,
                                  gpuferry_mpi_status* status);

gpuferry_status gpuferry_mpi_broadcast(const gpuferry_mpi_comm* comm, void* data, size_t count,
                                       int type, int root, cudaStream_t stream);
/* `count` is that of `src`. */
gpuferry_status gpuferry_mpi_all_gather(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream);
/* `dst` may be `src`. */
gpuferry_status gpuferry_mpi_all_reduce(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, int reduction, cudaStream_t stream);
/* `count` is for each rank. */
gpuferry_status gpuferry_mpi_all_to_all(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream);
/* Each list has one count for each rank. */
gpuferry_status gpuferry_mpi_all_to_all_counts(const gpuferry_mpi_comm* comm, void* dst,
                                               const void* src, const size_t* dst_counts,
                                               const size_t* src_counts, int type,
                                               cudaStream_t stream);

/* Collective. */
gpuferry_status gpuferry_mpi_prepare_exchange(const gpuferry_mpi_comm* comm,
                                              const gpuferry_mpi_face* sends, size_t send_count,
                                              const gpuferry_mpi_face* receives,
                                              size_t receive_count, int type,
                                              gpuferry_mpi_exchange** exchange);
gpuferry_status gpuferry_mpi_start_exchange(gpuferry_mpi_exchange* exchange, cudaStream_t stream);
gpuferry_status gpuferry_mpi_wait_exchange(gpuferry_mpi_exchange* exchange);
gpuferry_status gpuferry_mpi_free_exchange(gpuferry_mpi_exchange* exchange);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
