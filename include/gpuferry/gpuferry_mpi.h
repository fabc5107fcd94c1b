#ifndef GPUFERRY_GPUFERRY_MPI_H
#define GPUFERRY_GPUFERRY_MPI_H

/// \file
/// The C interface to gpuferry's MPI calls, for C99 and Fortran.
///
/// Link `gpuferry::c_mpi`. Each function does what its counterpart in `gpuferry::mpi::communicator`
/// does, on any kind of memory. Errors, streams and structures are as in `gpuferry.h`. Messages are
/// contiguous and never compressed; only the faces of an exchange have strides.
///
/// Counts are in elements of `type`, which is a `gpuferry_mpi_type`. Ranks and tags are MPI's, with
/// its wildcards and `MPI_PROC_NULL`. `MPI_IN_PLACE` is refused: pass the memory itself as both
/// operands. A `status` may be null.
///
/// A collective fails on every rank if one has bad input, unless that input is a handle or the
/// flags.

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <gpuferry/gpuferry.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/// The type of the elements. The two sides must agree on it.
enum gpuferry_mpi_type {
  GPUFERRY_MPI_BYTE = 0,       ///< Matches any type in a message. It cannot be reduced.
  GPUFERRY_MPI_INT8 = 1,       ///< `int8_t`.
  GPUFERRY_MPI_UINT8 = 2,      ///< `uint8_t`.
  GPUFERRY_MPI_INT16 = 3,      ///< `int16_t`.
  GPUFERRY_MPI_UINT16 = 4,     ///< `uint16_t`.
  GPUFERRY_MPI_INT32 = 5,      ///< `int32_t`.
  GPUFERRY_MPI_UINT32 = 6,     ///< `uint32_t`.
  GPUFERRY_MPI_INT64 = 7,      ///< `int64_t`.
  GPUFERRY_MPI_UINT64 = 8,     ///< `uint64_t`.
  GPUFERRY_MPI_FLOAT16 = 9,    ///< `__half`.
  GPUFERRY_MPI_BFLOAT16 = 10,  ///< `__nv_bfloat16`.
  GPUFERRY_MPI_FLOAT32 = 11,   ///< `float`.
  GPUFERRY_MPI_FLOAT64 = 12    ///< `double`.
};

/// How `gpuferry_mpi_all_reduce` combines elements.
enum gpuferry_mpi_reduction {
  GPUFERRY_MPI_SUM = 0,  ///< The sum. Integers wrap.
  GPUFERRY_MPI_MIN = 1,  ///< The least. NaN propagates.
  GPUFERRY_MPI_MAX = 2   ///< The greatest. NaN propagates.
};

/// The choices of `gpuferry::mpi::options`, to combine with `|`. 0 gives the defaults.
enum gpuferry_mpi_flags {
  GPUFERRY_MPI_NO_IPC = 1,             ///< Use neither CUDA IPC nor shared memory.
  GPUFERRY_MPI_NO_CUDA_AWARE = 2,      ///< Give MPI no device pointer.
  GPUFERRY_MPI_FORCE_CUDA_AWARE = 4,   ///< Give MPI every device pointer.
  GPUFERRY_MPI_NO_PROGRESS_THREAD = 8  ///< Advance requests only inside gpuferry's MPI calls.
};

/// A communicator, from `gpuferry_mpi_create`.
typedef struct gpuferry_mpi_comm gpuferry_mpi_comm;

/// A send or receive under way, from `gpuferry_mpi_isend` or `gpuferry_mpi_irecv`.
typedef struct gpuferry_mpi_request gpuferry_mpi_request;

/// A halo exchange, from `gpuferry_mpi_prepare_exchange`.
typedef struct gpuferry_mpi_exchange gpuferry_mpi_exchange;

/// What a completed send or receive did.
typedef struct gpuferry_mpi_status {
  size_t struct_size;  ///< Set by `GPUFERRY_INIT`.
  size_t count;        ///< The message's size, in elements.
  int rank;            ///< The other rank.
  int tag;             ///< The message's tag.
} gpuferry_mpi_status;

/// A part of an array that is sent to a neighbouring rank, or received from one.
///
/// This structure will not grow, so it has no `struct_size`.
typedef struct gpuferry_mpi_face {
  void* first;           ///< The element whose indices are all 0.
  size_t extents[3];     ///< Outermost first. Give 1 for an axis that the face lacks.
  ptrdiff_t strides[3];  ///< In elements.
  int rank;              ///< The other rank. It may be this one, or `MPI_PROC_NULL`.
  int tag;               ///< Between two ranks, faces match by tag, and in order within a tag.
} gpuferry_mpi_face;

/// Makes a communicator over the ranks of `over`. Collective.
///
/// `flags` is 0, or a combination of `gpuferry_mpi_flags`. On failure, `*comm` is null.
gpuferry_status gpuferry_mpi_create(gpuferry_mpi_comm** comm, MPI_Comm over, int flags);

/// Does what `gpuferry_mpi_create` does, with Fortran's handle of the MPI communicator.
gpuferry_status gpuferry_mpi_create_fortran(gpuferry_mpi_comm** comm, MPI_Fint over, int flags);

/// Frees a communicator, which may be null. Its requests and exchanges stay valid.
gpuferry_status gpuferry_mpi_free(gpuferry_mpi_comm* comm);

/// Sends `count` elements to rank `to`. Like `MPI_Send`, it may block until the receive is posted.
gpuferry_status gpuferry_mpi_send(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                  int type, int to, int tag, cudaStream_t stream);

/// Receives up to `count` elements from rank `from`.
///
/// A longer message, or one of another type, is dropped, and the call fails.
gpuferry_status gpuferry_mpi_recv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                  int from, int tag, cudaStream_t stream,
                                  gpuferry_mpi_status* status);

/// Sends `src` and receives `dst` at the same time. `status` is that of the receive.
gpuferry_status gpuferry_mpi_sendrecv(const gpuferry_mpi_comm* comm, void* dst, size_t dst_count,
                                      int from, const void* src, size_t src_count, int to, int type,
                                      int tag, cudaStream_t stream, gpuferry_mpi_status* status);

/// Starts a send. Keep the memory valid and unchanged until the request has completed.
gpuferry_status gpuferry_mpi_isend(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                   int type, int to, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request);

/// Starts a receive. Keep the memory valid, and leave it alone, until the request has completed.
gpuferry_status gpuferry_mpi_irecv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                   int from, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request);

/// Blocks until the request has completed or failed, and then frees it and sets it to null.
///
/// A null request counts as completed.
gpuferry_status gpuferry_mpi_wait(gpuferry_mpi_request** request, gpuferry_mpi_status* status);

/// Sets `*finished` to whether the request is over, and if so does what `gpuferry_mpi_wait` does.
gpuferry_status gpuferry_mpi_test(gpuferry_mpi_request** request, int* finished,
                                  gpuferry_mpi_status* status);

/// Copies `count` elements from rank `root` to every other rank. Collective.
gpuferry_status gpuferry_mpi_broadcast(const gpuferry_mpi_comm* comm, void* data, size_t count,
                                       int type, int root, cudaStream_t stream);

/// Fills `dst` with every rank's `src`, in rank order. Collective.
///
/// `count` is the size of `src`, which may be this rank's own part of `dst`.
gpuferry_status gpuferry_mpi_all_gather(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream);

/// Combines the ranks' `src` element by element into every rank's `dst`. Collective.
///
/// `reduction` is a `gpuferry_mpi_reduction`. `dst` may be `src`.
gpuferry_status gpuferry_mpi_all_reduce(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, int reduction, cudaStream_t stream);

/// Sends part `j` of `src` to rank `j`, and receives part `j` of `dst` from it. Collective.
///
/// `count` is the size of one part.
gpuferry_status gpuferry_mpi_all_to_all(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream);

/// Sends `src_counts[j]` elements to rank `j`, and receives `dst_counts[j]` from it. Collective.
///
/// Each list is in host memory, and has one count for each rank. The parts lie end to end in rank
/// order.
gpuferry_status gpuferry_mpi_all_to_all_counts(const gpuferry_mpi_comm* comm, void* dst,
                                               const void* src, const size_t* dst_counts,
                                               const size_t* src_counts, int type,
                                               cudaStream_t stream);

/// Prepares a halo exchange of this rank's faces, to be run at every step. Collective.
///
/// It fails on every rank unless each face has a partner of its type and extents. The faces' memory
/// must stay valid while steps are run.
gpuferry_status gpuferry_mpi_prepare_exchange(const gpuferry_mpi_comm* comm,
                                              const gpuferry_mpi_face* sends, size_t send_count,
                                              const gpuferry_mpi_face* receives,
                                              size_t receive_count, int type,
                                              gpuferry_mpi_exchange** exchange);

/// Begins a step, which each neighbour must begin too.
///
/// Later work on the stream may change the faces that are sent. Leave those that are received alone
/// until `gpuferry_mpi_wait_exchange` has returned.
gpuferry_status gpuferry_mpi_start_exchange(gpuferry_mpi_exchange* exchange, cudaStream_t stream);

/// Blocks until the step has completed, after which any stream may use the received faces.
gpuferry_status gpuferry_mpi_wait_exchange(gpuferry_mpi_exchange* exchange);

/// Frees an exchange, which may be null. It waits for a step under way.
gpuferry_status gpuferry_mpi_free_exchange(gpuferry_mpi_exchange* exchange);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
