// Makes any MPI take device pointers, through its profiling interface. A send reads its buffer at
// the call and again at completion, and a receive writes at completion, so that a caller who
// misses a wait gets wrong bytes or an abort. Calls that are not here take no device pointer.

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "sim/aware_mpi/staging.hpp"

namespace gpuferry_aware_mpi {
namespace {

struct transfer {
  staged_buffer buffer;
  bool sends;
};

std::atomic<std::uint64_t> pointers_given{0};
std::mutex table_mutex;

std::map<MPI_Request, transfer>& in_flight() {
  static auto* const table = new std::map<MPI_Request, transfer>;  // MPI may be used at exit.
  return *table;
}

/// Only datatypes without gaps are supported on a GPU.
std::size_t bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return static_cast<std::size_t>(std::max(count, 0)) * static_cast<std::size_t>(size);
}

staged_buffer stage(const void* given, std::size_t size) {
  staged_buffer buffer{given, size};
  if (buffer.on_device()) ++pointers_given;
  return buffer;
}

template <class Start>
int begin(const void* given, std::size_t size, bool sends, MPI_Request* request, Start start) {
  staged_buffer buffer = stage(given, size);
  if (sends) buffer.download();
  const int result = start(buffer.data());
  if (result == MPI_SUCCESS && buffer.on_device()) {
    const std::lock_guard lock{table_mutex};
    in_flight().emplace(*request, transfer{std::move(buffer), sends});
  }
  return result;
}

void finish(const transfer& ended, const MPI_Status& status) {
  int cancelled = 0, received = 0;
  PMPI_Test_cancelled(&status, &cancelled);
  if (cancelled != 0) return;
  if (ended.sends) {
    if (!ended.buffer.is_unchanged()) give_up("a send buffer changed before its send completed");
  } else if (PMPI_Get_count(&status, MPI_BYTE, &received) == MPI_SUCCESS) {
    ended.buffer.upload(static_cast<std::size_t>(received));
  }
}

/// Runs `complete(statuses)`, which gives each request's status at its index, and finishes the
/// transfers that it ends. They leave the table meanwhile, since MPI reuses an ended handle.
template <class Complete>
int completing(int count, MPI_Request* requests, MPI_Status* wanted, Complete complete) {
  const auto size = static_cast<std::size_t>(std::max(count, 0));
  std::vector<std::map<MPI_Request, transfer>::node_type> taken;
  std::unique_lock lock{table_mutex};
  for (MPI_Request request : std::span{requests, size}) {
    taken.push_back(in_flight().extract(request));
  }
  lock.unlock();

  std::vector<MPI_Status> own(size);
  MPI_Status* const statuses = wanted != nullptr ? wanted : own.data();
  const int result = complete(statuses);
  for (std::size_t index = 0; index < size; ++index) {
    if (!taken[index]) continue;
    if (requests[index] == MPI_REQUEST_NULL) {
      finish(taken[index].mapped(), statuses[index]);
    } else {
      const std::lock_guard again{table_mutex};
      in_flight().insert(std::move(taken[index]));
    }
  }
  return result;
}

MPI_Status* unless_ignored(MPI_Status* status, const MPI_Status* ignore) {
  return status != ignore ? status : nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

std::uint64_t gpuferry_aware_mpi_device_pointers() { return pointers_given; }

int MPIX_Query_cuda_support() { return 1; }

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return begin(data, bytes_of(count, type), true, request,
               [&](void* host) { return PMPI_Isend(host, count, type, to, tag, comm, request); });
}

int MPI_Issend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  return begin(data, bytes_of(count, type), true, request,
               [&](void* host) { return PMPI_Issend(host, count, type, to, tag, comm, request); });
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return begin(data, bytes_of(count, type), false, request,
               [&](void* host) { return PMPI_Irecv(host, count, type, from, tag, comm, request); });
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  return completing(1, request, unless_ignored(status, MPI_STATUS_IGNORE),
                    [&](MPI_Status* into) { return PMPI_Test(request, done, into); });
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return completing(1, request, unless_ignored(status, MPI_STATUS_IGNORE),
                    [&](MPI_Status* into) { return PMPI_Wait(request, into); });
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  return completing(count, requests, unless_ignored(statuses, MPI_STATUSES_IGNORE),
                    [&](MPI_Status* into) { return PMPI_Testall(count, requests, done, into); });
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
  return completing(count, requests, nullptr, [&](MPI_Status* into) {
    MPI_Status own{};
    MPI_Status* const ended = status != MPI_STATUS_IGNORE ? status : &own;
    const int result = PMPI_Testany(count, requests, index, done, ended);
    if (*index != MPI_UNDEFINED) into[*index] = *ended;
    return result;
  });
}

int MPI_Testsome(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
  return completing(count, requests, nullptr, [&](MPI_Status* into) {
    std::vector<MPI_Status> own(static_cast<std::size_t>(count));
    MPI_Status* const ended = statuses != MPI_STATUSES_IGNORE ? statuses : own.data();
    const int result = PMPI_Testsome(count, requests, done, indices, ended);
    for (int nth = 0; *done != MPI_UNDEFINED && nth < *done; ++nth) into[indices[nth]] = ended[nth];
    return result;
  });
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  return completing(count, requests, unless_ignored(statuses, MPI_STATUSES_IGNORE),
                    [&](MPI_Status* into) { return PMPI_Waitall(count, requests, into); });
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  const std::size_t size = bytes_of(count, type);
  staged_buffer buffer = stage(data, size);
  if (rank == root) buffer.download();
  const int result = PMPI_Bcast(buffer.data(), count, type, root, comm);
  if (rank != root && result == MPI_SUCCESS) buffer.upload(size);
  return result;
}

int MPI_Allgather(const void* own, int own_count, MPI_Datatype own_type, void* all, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  int ranks = 0;
  PMPI_Comm_size(comm, &ranks);
  const bool in_place = own == MPI_IN_PLACE;
  const std::size_t size = bytes_of(count, type) * static_cast<std::size_t>(ranks);
  staged_buffer source = stage(own, in_place ? 0 : bytes_of(own_count, own_type));
  staged_buffer gathered = stage(all, size);
  (in_place ? gathered : source).download();
  const int result =
      PMPI_Allgather(source.data(), own_count, own_type, gathered.data(), count, type, comm);
  if (result == MPI_SUCCESS) gathered.upload(size);
  return result;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

}  // namespace gpuferry_aware_mpi
