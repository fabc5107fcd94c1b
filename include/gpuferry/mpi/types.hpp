#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include <gpuferry/error.hpp>

/// The plain types of mpi.hpp.
namespace GPUFERRY_NAMESPACE::mpi {

/// How a rank's part of a message travels.
enum class transport : std::uint8_t {
  host,         ///< It is host memory, and MPI is given the pointer.
  cuda_aware,   ///< MPI is given the device pointer.
  ipc,          ///< The receiver's GPU copies from a mapping of the sender's.
  host_staged,  ///< In chunks through pinned memory, with downloads and uploads overlapped.
};

enum class reduction : std::uint8_t { sum, min, max };

enum class collective : std::uint8_t { broadcast, all_gather, all_reduce, all_to_all };

/// Members are only ever added at the end. Ranks may choose differently.
struct options {
  bool ipc = true;  ///< Use CUDA IPC and shared memory between ranks on one machine.
  bool cuda_aware =
      true;  ///< If MPI says that it takes device pointers, give it them where that is quicker.
  bool force_cuda_aware =
      false;  ///< Give MPI every device pointer, and do not ask whether it takes them.
  bool progress_thread = true;  ///< Under MPI_THREAD_MULTIPLE, let a thread advance the requests.
};

/// The other ranks of a `sendrecv`. Either may be MPI_PROC_NULL.
struct partners {
  int to;
  int from;
  int tag = 0;
};

/// What a finished send or receive did.
struct status {
  int rank = 0;  ///< The other side.
  int tag = 0;
  std::size_t count = 0;  ///< In elements.
  mpi::transport transport = mpi::transport::host;
  bool compressed = false;
};

/// Which way messages go, and why.
struct route {
  mpi::transport transport = mpi::transport::host;
  std::string reason;  ///< A sentence for people; its wording may change.
  bool compressed = false;
  bool advances_alone = false;  ///< Whether requests advance while no call is made.
};

#pragma GCC visibility push(default)

/// MPI is not running or has failed, or the other side of an operation failed.
class error : public gpuferry::error {
 public:
  using gpuferry::error::error;
};

#pragma GCC visibility pop

[[nodiscard]] constexpr const char* to_string(transport taken) noexcept {
  switch (taken) {
    case transport::host:
      return "host";
    case transport::cuda_aware:
      return "cuda_aware";
    case transport::ipc:
      return "ipc";
    case transport::host_staged:
      return "host_staged";
  }
  return "invalid";
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             transport taken) {
  return out << to_string(taken);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const route& taken) {
  return out << taken.transport << ": " << taken.reason;
}

}  // namespace GPUFERRY_NAMESPACE::mpi
