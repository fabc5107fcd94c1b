// The C interface.
#include "mpi/exchange.hpp"

#include <gpuferry/gpuferry_mpi.h>

namespace gpuferry_test {
namespace {

struct c_ranks {
  c_ranks() {
    REQUIRE(gpuferry_mpi_create_fortran(&comm, MPI_Comm_c2f(world()), 0) == GPUFERRY_SUCCESS);
  }
  c_ranks(const c_ranks&) = delete;
  c_ranks& operator=(const c_ranks&) = delete;
  ~c_ranks() { gpuferry_mpi_free(comm); }

  static void check_status(gpuferry_status found, gpuferry_status expected,
                           const char* words = "") {
    CAPTURE(gpuferry_last_error());
    CHECK((found == expected && (*words == 0 || mentions(gpuferry_last_error(), words))));
  }
  static void ok(gpuferry_status found) { check_status(found, GPUFERRY_SUCCESS); }

  /// Element `i` of rank `r` is `100 r + i`.
  [[nodiscard]] gf::device_buffer<int> numbered() const {
    std::vector<int> values(2 * size);
    std::iota(values.begin(), values.end(), 100 * rank());
    gf::device_buffer<int> made(values.size(), own_gpu());
    gf::copy(made, values, stream);
    return made;
  }

  [[nodiscard]] std::vector<int> received() const {
    std::vector<int> values(dst.size());
    gf::copy(values, dst, stream);
    return values;
  }

  gpuferry_mpi_comm* comm = nullptr;
  std::size_t size = static_cast<std::size_t>(rank_count());
  gf::stream stream{own_gpu()};
  cudaStream_t raw = stream.get();
  gf::device_buffer<int> src = numbered();
  gf::device_buffer<int> dst = numbered();
  gpuferry_mpi_status status = GPUFERRY_INIT(gpuferry_mpi_status);
};

constexpr int int32 = GPUFERRY_MPI_INT32;

TEST_CASE_METHOD(c_ranks, "C sends messages and faces", "[messages][c]") {
  const int theirs = 100 * previous_rank();
  ok(gpuferry_mpi_sendrecv(comm, dst.data(), 4, previous_rank(), src.data(), 3, next_rank(), int32,
                           5, raw, &status));
  CHECK((status.count == 3 && status.rank == previous_rank() && status.tag == 5));
  CHECK(received()[2] == theirs + 2);

  gpuferry_mpi_request* request = nullptr;
  ok(gpuferry_mpi_irecv(comm, dst.data(), 1, int32, MPI_ANY_SOURCE, 6, raw, &request));
  ok(gpuferry_mpi_send(comm, src.data() + 3, 4, GPUFERRY_MPI_BYTE, next_rank(), 6, raw));
  for (int finished = 0; finished == 0;)
    REQUIRE(gpuferry_mpi_test(&request, &finished, &status) == 0);
  CHECK((request == nullptr && status.tag == 6 && received()[0] == theirs + 3));

  ok(gpuferry_mpi_isend(comm, src.data(), 1, int32, next_rank(), 7, raw, &request));
  check_status(gpuferry_mpi_recv(comm, dst.data(), 1, GPUFERRY_MPI_FLOAT32, previous_rank(), 7, raw,
                                 nullptr),
               GPUFERRY_ERROR_INVALID_ARGUMENT, "signed integers");
  ok(gpuferry_mpi_wait(&request, nullptr));

  const gpuferry_mpi_face out{src.data() + 1, {1, 1, 2}, {0, 0, 2}, next_rank(), 0};
  const gpuferry_mpi_face in{dst.data() + 1, {2, 1, 1}, {-1, 0, 0}, previous_rank(), 0};
  gpuferry_mpi_exchange* halo = nullptr;
  ok(gpuferry_mpi_prepare_exchange(comm, &out, 1, &in, 1, int32, &halo));
  ok(gpuferry_mpi_start_exchange(halo, raw));
  ok(gpuferry_mpi_wait_exchange(halo));
  CHECK((received()[0] == theirs + 3 && received()[1] == theirs + 1));
  ok(gpuferry_mpi_free_exchange(halo));
  check_status(gpuferry_mpi_wait_exchange(halo), GPUFERRY_ERROR_INVALID_ARGUMENT, "has been freed");
}

TEST_CASE_METHOD(c_ranks, "C joins collectives, and a bad argument reaches every rank",
                 "[errors][c]") {
  const int last = 100 * (rank_count() - 1);
  ok(gpuferry_mpi_broadcast(comm, dst.data(), 2, int32, rank_count() - 1, raw));
  CHECK(received()[1] == last + 1);
  ok(gpuferry_mpi_all_gather(comm, dst.data(), src.data(), 2, int32, raw));
  CHECK((received()[1] == 1 && received().back() == last + 1));
  ok(gpuferry_mpi_all_reduce(comm, dst.data(), src.data(), 2, int32, GPUFERRY_MPI_MAX, raw));
  CHECK(received()[0] == last);
  ok(gpuferry_mpi_all_to_all(comm, dst.data(), src.data(), 2, int32, raw));
  CHECK(received().back() == last + 2 * rank() + 1);
  const std::vector<std::size_t> ones(size, 1);
  ok(gpuferry_mpi_all_to_all_counts(comm, dst.data(), src.data(), ones.data(), ones.data(), int32,
                                    raw));
  CHECK(received()[size - 1] == last + rank());

  const auto check_blames_last = [&](gpuferry_status found, const char* cause) {
    is_last_rank() ? check_status(found, GPUFERRY_ERROR_INVALID_ARGUMENT, cause)
                   : check_status(found, GPUFERRY_ERROR_MPI, "failed on rank");
  };
  const bool odd = is_last_rank();
  check_blames_last(gpuferry_mpi_broadcast(comm, dst.data(), 2, odd ? 99 : int32, 0, raw),
                    "gpuferry: broadcast: 99 is not a gpuferry_mpi_type");
  check_blames_last(
      gpuferry_mpi_all_gather(comm, dst.data(), src.data(), odd ? SIZE_MAX : 2, int32, raw),
      "count is -1");
  check_blames_last(
      gpuferry_mpi_all_reduce(comm, odd ? nullptr : dst.data(), src.data(), 2, int32, 0, raw),
      "null");
  check_blames_last(
      gpuferry_mpi_all_to_all_counts(comm, dst.data(), src.data(), odd ? nullptr : ones.data(),
                                     ones.data(), int32, raw),
      "dst_counts");
  check_blames_last(
      gpuferry_mpi_all_reduce(comm, dst.data(), odd ? MPI_IN_PLACE : src.data(), 2, int32, 0, raw),
      "MPI_IN_PLACE");
  gpuferry_mpi_exchange* halo = nullptr;
  const gpuferry_mpi_face partial{src.data(), {2}, {1}, MPI_PROC_NULL, 0};
  check_blames_last(
      gpuferry_mpi_prepare_exchange(comm, &partial, odd ? 1 : 0, nullptr, 0, int32, &halo),
      "lacks an extent");
  check_blames_last(
      gpuferry_mpi_prepare_exchange(comm, nullptr, odd ? 1 : 0, nullptr, 0, int32, &halo), "sends");
  gpuferry_mpi_comm* none = nullptr;
  check_status(gpuferry_mpi_create(&none, MPI_COMM_NULL, 0), GPUFERRY_ERROR_INVALID_ARGUMENT,
               "MPI_COMM_NULL");
}

}  // namespace
}  // namespace gpuferry_test
