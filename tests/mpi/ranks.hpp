#pragma once

// The ranks that a test runs on. Every rank runs every test, in the same order.

#include <bit>
#include <gpuferry/detail/mpi/group.hpp>
#include <gpuferry/mpi.hpp>
#include <ostream>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {

namespace limits = gf::detail::mpi_impl::limits;

using gf::mpi::communicator;
using gf::mpi::reduction;
using gf::mpi::transport;

/// MPI_COMM_WORLD. The first call starts MPI.
MPI_Comm world();

inline int rank() {
  int own = 0;
  MPI_Comm_rank(world(), &own);
  return own;
}

inline int rank_count() {
  int count = 0;
  MPI_Comm_size(world(), &count);
  return count;
}

inline int next_rank() { return (rank() + 1) % rank_count(); }
inline int previous_rank() { return (rank() + rank_count() - 1) % rank_count(); }
inline bool is_last_rank() { return rank() + 1 == rank_count(); }

inline int gpu_of(int some_rank) { return some_rank % gpu_count(); }
inline gf::device own_gpu() { return gf::device{gpu_of(rank())}; }
inline place here(kind what) { return {what, gpu_of(rank())}; }

inline void barrier() { MPI_Barrier(world()); }

inline bool allows_threads() {
  int level = 0;
  static_cast<void>(world());
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

inline bool on_any_rank(bool own) {
  int any = own ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, world());
  return any != 0;
}

/// Frees all that is idle. A rank can free a block only once the others have closed it.
inline void trim_together() {
  for (int round = 0; round < 2; ++round) {
    barrier();
    gf::trim();
  }
}

/// How many blocks of this rank's shared staging memory no message has. Each tiny one that is taken
/// counts against them too.
inline std::size_t free_shared_blocks() {
  using gf::detail::mpi_impl::block_class;
  const auto segment = gf::detail::mpi_impl::caches().segments.own();
  std::size_t count = 0;
  for (const block_class each : {block_class::large, block_class::small, block_class::tiny}) {
    gf::detail::mpi_impl::block_mask all = 0;
    while (const auto block = segment->claim(1, each)) all |= block;
    segment->release(all, each);
    count += static_cast<std::size_t>(std::popcount(all));
  }
  return count - limits::shared_blocks;
}

inline bool mpi_is_cuda_aware() {
  static_cast<void>(world());
  return gf::detail::mpi_impl::mpi_takes_device_pointers();
}

/// Changes what MPI tells the library in a scope.
class pretence {
 public:
  struct answers {
    int largest_tag = 0;         ///< 0 for MPI's own.
    int ranks_on_a_machine = 0;  ///< 0 for as they are.
    bool calls_fail = false;     ///< One call that receives make, and one that reductions make.
  };
  static answers current;

  explicit pretence(const answers& given) { current = given; }
  pretence(const pretence&) = delete;
  pretence& operator=(const pretence&) = delete;
  ~pretence() { current = {}; }
};

/// A way to set up a communicator.
struct mode {
  const char* name;
  gf::mpi::options options;

  friend std::ostream& operator<<(std::ostream& out, const mode& shown) {
    return out << shown.name << " on rank " << rank();
  }
};

inline constexpr mode with_ipc{"IPC", {.ipc = true, .cuda_aware = false}};
inline constexpr mode without_ipc{"IPC off", {.ipc = false, .cuda_aware = false}};
inline constexpr mode forced{"forced to be CUDA-aware", {.force_cuda_aware = true}};

/// The modes that this program is for: the one with the CUDA-aware layer leaves the rest to the
/// one without.
std::vector<mode> modes();

/// Runs `test` with a new communicator and stream in each mode.
void in_each_mode(const std::function<void(const communicator&, const gf::stream&)>& test);

}  // namespace gpuferry_test
