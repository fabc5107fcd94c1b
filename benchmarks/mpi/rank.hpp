#pragma once

#include <gpuferry/gpuferry.hpp>
#include <gpuferry/mpi.hpp>

#include <cstddef>

#include "job.hpp"
#include "support/plain_cuda.hpp"

namespace bench {

namespace gf = gpuferry;

/// One of two ranks, with the memory for jobs of up to `capacity` floats.
class rank_state {
 public:
  explicit rank_state(std::size_t capacity);

  [[nodiscard]] bool leads() const { return rank_ == 0; }

  /// Returns when this rank's part is complete.
  void run(const job& work);
  /// Runs the job into poisoned memory, and says whether both ranks got the right result.
  [[nodiscard]] bool gives_right_result(const job& work);
  [[nodiscard]] gf::mpi::transport transport(const job& work);

 private:
  struct operands {
    gf::device_span<float> source;
    gf::device_span<float> sink;
  };

  [[nodiscard]] operands operands_of(const job& work);
  void run_library(const job& work, const gf::mpi::communicator& ranks);
  void run_by_hand(const job& work);
  void call_mpi(const job& work, float* src, float* dst) const;

  [[nodiscard]] bool gives(const job& work) const;
  [[nodiscard]] std::size_t floats_received(const job& work) const;
  [[nodiscard]] float expected(const job& work, std::size_t index) const;

  gf::mpi::communicator with_ipc_{MPI_COMM_WORLD, {.ipc = true, .cuda_aware = false}};
  gf::mpi::communicator without_ipc_{MPI_COMM_WORLD, {.ipc = false, .cuda_aware = false}};
  gf::mpi::communicator automatic_{MPI_COMM_WORLD};
  gf::mpi::communicator forced_{MPI_COMM_WORLD, {.force_cuda_aware = true}};
  int rank_ = with_ipc_.rank();
  int other_ = 1 - rank_;
  gf::stream stream_{gf::device{rank_ % gf::device_count()}};
  gf::device_buffer<float> source_;
  gf::device_buffer<float> pool_source_;
  gf::device_buffer<float> sink_;
  gf::device_buffer<float> pool_sink_;
  plain_memory own_source_{nullptr, cudaFree};
  plain_memory own_sink_{nullptr, cudaFree};
  plain_memory host_source_{nullptr, cudaFreeHost};
  plain_memory host_sink_{nullptr, cudaFreeHost};
};

}  // namespace bench
