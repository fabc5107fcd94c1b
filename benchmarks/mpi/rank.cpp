#include "rank.hpp"

#include <array>
#include <cstring>

namespace bench {
namespace {

/// Whole numbers with no short period, whose sums are exact.
float element(int rank, std::size_t index) {
  return static_cast<float>((2 * index + static_cast<std::size_t>(rank)) * 0x9E3779B97F4A7C15 >>
                            42);
}

float* floats_in(const plain_memory& memory) { return reinterpret_cast<float*>(memory.get()); }

void copy_floats(float* dst, const float* src, std::size_t count) {
  if (count != 0) check(cudaMemcpy(dst, src, count * sizeof(float), cudaMemcpyDefault));
}

bool is_one_way(const job& work) { return work.what == call::send || work.what == call::broadcast; }

}  // namespace

rank_state::rank_state(std::size_t capacity)
    : source_(capacity, stream_.device()),
      pool_source_(capacity, stream_),
      sink_(capacity, stream_.device()),
      pool_sink_(capacity, stream_) {
  check(cudaSetDevice(stream_.device().id()));
  own_source_ = plain_device(capacity * sizeof(float));
  own_sink_ = plain_device(capacity * sizeof(float));
  host_source_ = plain_pinned(capacity * sizeof(float));
  host_sink_ = plain_pinned(capacity * sizeof(float));
  float* const values = floats_in(host_source_);
  for (std::size_t index = 0; index < capacity; ++index) values[index] = element(rank_, index);
  stream_.synchronize();
  copy_floats(source_.data(), values, capacity);
  copy_floats(pool_source_.data(), values, capacity);
  copy_floats(floats_in(own_source_), values, capacity);
}

void rank_state::run(const job& work) {
  switch (work.how) {
    case method::library:
    case method::window:
    case method::unaware:
      return run_library(work, with_ipc_);
    case method::baseline:
      return run_by_hand(work);
    case method::staged:
      return run_library(work, without_ipc_);
    case method::host:
      return call_mpi(work, floats_in(host_source_), floats_in(host_sink_));
    case method::automatic:
      return run_library(work, automatic_);
    case method::forced:
      return run_library(work, forced_);
  }
}

rank_state::operands rank_state::operands_of(const job& work) {
  const std::size_t received = floats_received(work);
  if (work.kind == memory::cuda_malloc) {
    return {{floats_in(own_source_), work.floats}, {floats_in(own_sink_), received}};
  }
  const bool pool = work.kind == memory::pool;
  return {(pool || work.how == method::window ? pool_source_ : source_).first(work.floats),
          (pool ? pool_sink_ : sink_).first(received)};
}

void rank_state::run_library(const job& work, const gf::mpi::communicator& ranks) {
  const auto [src, dst] = operands_of(work);
  switch (work.what) {
    case call::send:
      gives(work) ? ranks.send(src, other_, 0, stream_) : ranks.recv(dst, other_, 0, stream_);
      return;
    case call::nonblocking:
      return gf::mpi::wait_all(
          std::array{ranks.irecv(dst, other_, 0, stream_), ranks.isend(src, other_, 0, stream_)});
    case call::sendrecv:
      ranks.sendrecv(dst, src, {.to = other_, .from = other_}, stream_);
      return;
    case call::broadcast:
      return ranks.broadcast(gives(work) ? src : dst, 1, stream_);
    case call::all_gather:
      return ranks.all_gather(dst, src, stream_);
    case call::all_reduce:
      return ranks.all_reduce(dst, src, gf::mpi::reduction::sum, stream_);
  }
}

/// The two collectives that can work in place do, which saves MPI a copy.
void rank_state::run_by_hand(const job& work) {
  float* const dst = floats_in(host_sink_);
  if (work.what == call::all_gather || work.what == call::all_reduce) {
    const std::size_t own_part = work.what == call::all_gather && !leads() ? work.floats : 0;
    copy_floats(dst + own_part, source_.data(), work.floats);
    call_mpi(work, static_cast<float*>(MPI_IN_PLACE), dst);
  } else {
    copy_floats(floats_in(host_source_), source_.data(), gives(work) ? work.floats : 0);
    call_mpi(work, floats_in(host_source_), dst);
  }
  copy_floats(sink_.data(), dst, floats_received(work));
}

void rank_state::call_mpi(const job& work, float* src, float* dst) const {
  const int count = static_cast<int>(work.floats);
  MPI_Comm all = MPI_COMM_WORLD;
  std::array<MPI_Request, 2> requests{};
  switch (work.what) {
    case call::send:
      gives(work) ? MPI_Send(src, count, MPI_FLOAT, other_, 0, all)
                  : MPI_Recv(dst, count, MPI_FLOAT, other_, 0, all, MPI_STATUS_IGNORE);
      break;
    case call::nonblocking:
      MPI_Irecv(dst, count, MPI_FLOAT, other_, 0, all, &requests.front());
      MPI_Isend(src, count, MPI_FLOAT, other_, 0, all, &requests.back());
      MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
      break;
    case call::sendrecv:
      MPI_Sendrecv(src, count, MPI_FLOAT, other_, 0, dst, count, MPI_FLOAT, other_, 0, all,
                   MPI_STATUS_IGNORE);
      break;
    case call::broadcast:
      MPI_Bcast(gives(work) ? src : dst, count, MPI_FLOAT, 1, all);
      break;
    case call::all_gather:
      MPI_Allgather(src, count, MPI_FLOAT, dst, count, MPI_FLOAT, all);
      break;
    case call::all_reduce:
      MPI_Allreduce(src, dst, count, MPI_FLOAT, MPI_SUM, all);
      break;
  }
}

bool rank_state::gives_right_result(const job& work) {
  constexpr int poison = 0xFF;
  const std::size_t count = floats_received(work);
  float* const result = floats_in(host_sink_);
  std::memset(result, poison, count * sizeof(float));
  float* const sink = operands_of(work).sink.data();
  copy_floats(sink, result, count);
  run(work);
  if (work.how != method::host) copy_floats(result, sink, count);
  int wrong = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (result[index] != expected(work, index)) wrong = 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return wrong == 0;
}

gf::mpi::transport rank_state::transport(const job& work) {
  const auto dst = operands_of(work).sink;
  const gf::mpi::communicator& ranks = work.how == method::automatic ? automatic_ : with_ipc_;
  if (work.what < call::broadcast) return ranks.explain(dst, other_).transport;
  using gf::mpi::collective;
  constexpr std::array collectives{collective::broadcast, collective::all_gather,
                                   collective::all_reduce};
  const auto nth = static_cast<std::size_t>(work.what) - static_cast<std::size_t>(call::broadcast);
  return ranks.explain(dst, collectives[nth]).transport;
}

bool rank_state::gives(const job& work) const { return !is_one_way(work) || !leads(); }

std::size_t rank_state::floats_received(const job& work) const {
  if (is_one_way(work) && !leads()) return 0;
  return work.what == call::all_gather ? 2 * work.floats : work.floats;
}

float rank_state::expected(const job& work, std::size_t index) const {
  if (work.what == call::all_reduce) return element(0, index) + element(1, index);
  if (work.what != call::all_gather) return element(other_, index);
  return index < work.floats ? element(0, index) : element(1, index - work.floats);
}

}  // namespace bench
