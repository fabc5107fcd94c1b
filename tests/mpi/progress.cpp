// What happens between a rank's calls: requests advance, and old communicators drain.
#include <thread>

#include "mpi/exchange.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("requests advance while their rank is in its own MPI call", "[order][threads]") {
  NEED(allows_threads(), "MPI_THREAD_MULTIPLE");
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : {std::size_t{8}, large_size}) {
      const buffer late = filled(size, 3);
      buffer data = filled(size, 0);
      CHECK(ranks.explain(data, next_rank()).advances_alone);
      for (const int blocking : {0, 1}) {
        request started;
        if (rank() == 0) {
          gf::copy(data, late, stream);
          blocking == 0 ? void(ranks.send(data, 1, 0, stream))
                        : void(started = ranks.isend(data, 1, 0, stream));
        } else if (rank() == 1) {
          gf::fill(data, byte{}, stream);
          blocking == 1 ? void(ranks.recv(data, 0, 0, stream))
                        : void(started = ranks.irecv(data, 0, 0, stream));
        }
        barrier();
        started.wait();
        CHECK((rank() > 1 || holds(data, size, 3)));
      }
    }
  });
}

TEST_CASE("without the progress thread, explain says so and calls advance requests", "[order]") {
  const communicator ranks{world(), {.progress_thread = false}};
  const gf::stream stream{own_gpu()};
  const gf::mpi::route found = ranks.explain(filled(8, 0), next_rank());
  CHECK_FALSE(found.advances_alone);
  CHECK(mentions(found.reason, "the options turn the progress thread off"));
  for (const std::size_t size : both_sizes)
    check_exchange({call::isend_irecv, size}, ranks, stream);
}

TEST_CASE("messages that nobody received end with their communicator", "[lifetime]") {
  const gf::stream stream{own_gpu()};
  for (int round = 0; round < 20; ++round) {
    const communicator ranks{world(), with_ipc.options};
    buffer data = filled(limits::tiny_message + 1, round);
    ranks.sendrecv(data.first(8), filled(8, round), {next_rank(), previous_rank()}, stream);
    CHECK(holds(data, 8, round));
    ranks.send(filled(8, 99), next_rank(), 0, stream);
    if (ranks.explain(data, next_rank()).reason.find("shared") != std::string::npos) {
      ranks.send(data, next_rank(), 0, stream);
    }
  }
  const communicator last{world(), with_ipc.options};
  barrier();
  CHECK(free_shared_blocks() == limits::shared_blocks);
}

TEST_CASE("a send that is given up and never received does not keep its communicator",
          "[lifetime]") {
  const gf::stream stream{own_gpu()};
  const buffer data = filled(large_size, 0);
  const auto segment = gf::detail::mpi_impl::caches().segments.own();
  const long users = segment.use_count();
  const auto unwind = [&] {
    const communicator ranks{world(), with_ipc.options};
    const request unwound = ranks.isend(data, next_rank(), 0, stream);
    throw std::range_error{"the caller's own"};
  };
  CHECK_THROWS_AS(unwind(), std::range_error);
  check_usable(communicator{world(), without_ipc.options}, stream);
  CHECK(segment.use_count() == users);
}

TEST_CASE("small messages of odd and even sizes stay within their bytes", "[messages]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : {1U, 2U, 3U, 8U, 4097U, 32767U}) {
      check_exchange({call::sendrecv, size}, ranks, stream);
      check_exchange({call::all_reduce, size}, ranks, stream);
    }
  });
}

}  // namespace
}  // namespace gpuferry_test
