#pragma once

/// \file
/// The options, results and exception of the MPI calls.
///
/// `<gpuferry/mpi.hpp>` includes this header, which itself needs no MPI.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include <gpuferry/error.hpp>

namespace GPUFERRY_NAMESPACE::mpi {

/// How a rank's part of a message travels.
enum class transport : std::uint8_t {
  host,         ///< The operand is host memory, and MPI is given the pointer.
  cuda_aware,   ///< MPI is given the device pointer.
  ipc,          ///< The receiver's GPU copies from a CUDA IPC mapping of the sender's memory.
  host_staged,  ///< Through pinned host memory, with downloads and uploads overlapped.
};

/// How `communicator::all_reduce` combines elements.
enum class reduction : std::uint8_t {
  sum,  ///< The sum. Integers wrap.
  min,  ///< The least. NaN propagates.
  max   ///< The greatest. NaN propagates.
};

/// Names a collective for `communicator::explain`.
enum class collective : std::uint8_t {
  broadcast,   ///< `communicator::broadcast`.
  all_gather,  ///< `communicator::all_gather`.
  all_reduce,  ///< `communicator::all_reduce`.
  all_to_all   ///< `communicator::all_to_all`, without counts.
};

/// The options of a `communicator`.
///
/// Ranks may choose differently. Members are only ever added at the end.
struct options {
  /// Use CUDA IPC and shared memory between the ranks of one machine.
  bool ipc = true;
  /// Give a CUDA-aware MPI device pointers where that proves faster.
  ///
  /// Set it to false for an MPI that claims CUDA support and lacks it. MPI is then given no device
  /// pointer, and is not asked whether it takes them.
  bool cuda_aware = true;
  /// Give MPI every device pointer, and do not ask whether it takes them.
  ///
  /// This is for an MPI that lacks `MPIX_Query_cuda_support` or aborts in it, or that you know to
  /// be fast with all your memory.
  bool force_cuda_aware = false;
  /// Under `MPI_THREAD_MULTIPLE`, let a thread advance requests and exchanges.
  bool progress_thread = true;
};

/// The other ranks of a `sendrecv`. Either may be `MPI_PROC_NULL`.
struct partners {
  int to;       ///< The rank to send to.
  int from;     ///< The rank to receive from.
  int tag = 0;  ///< The tag of both messages.
};

/// What a completed send or receive did.
struct status {
  int rank = 0;                                     ///< The other rank.
  int tag = 0;                                      ///< The message's tag.
  std::size_t count = 0;                            ///< The message's size, in elements.
  mpi::transport transport = mpi::transport::host;  ///< How this rank's part travelled.
  bool compressed = false;                          ///< Whether it travelled compressed.
};

/// What `communicator::explain` returns: which transport would be used, and why.
struct route {
  mpi::transport transport = mpi::transport::host;  ///< How this rank's part would travel.
  std::string reason;           ///< A sentence for people; its wording may change.
  bool compressed = false;      ///< Whether a message to a GPU would be compressed.
  bool advances_alone = false;  ///< For a message: whether a progress thread advances requests.
};

#pragma GCC visibility push(default)

/// Thrown when MPI is not running, an MPI call fails, or the operation fails on another rank.
class error : public gpuferry::error {
 public:
  using gpuferry::error::error;
};

#pragma GCC visibility pop

/// The enumerator's name, such as `host_staged`.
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

/// Prints the transport's name.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             transport taken) {
  return out << to_string(taken);
}

/// Prints the transport, a colon and the reason.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const route& taken) {
  return out << taken.transport << ": " << taken.reason;
}

}  // namespace GPUFERRY_NAMESPACE::mpi
