// Matching, order and progress.

#include <numeric>
#include <random>

#include "mpi/exchange.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("messages match by tag and source, and never overtake", "[messages]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    const std::array sizes{large_size, std::size_t{7}, std::size_t{0}, small_size, large_size / 2};
    const std::array tags{1, 1, 2, 1, 32767};
    if (rank() != 0) {
      std::vector<request> sends;
      sends.reserve(sizes.size());
      for (std::size_t nth = 0; nth < sizes.size(); ++nth) {
        sends.push_back(ranks.isend(filled(sizes[nth], 10 * rank() + static_cast<int>(nth)), 0,
                                    tags[nth], stream));
      }
      return gf::mpi::wait_all(sends);
    }
    buffer room(large_size, own_gpu());
    const auto check_next = [&](int from, int tag, std::size_t nth) {
      CAPTURE(from, tag, nth);
      const gf::mpi::status status = ranks.recv(room, from, tag, stream);
      CHECK(status.tag == tags[nth]);
      CHECK(status.count == sizes[nth]);
      CHECK(holds(room, sizes[nth], 10 * status.rank + static_cast<int>(nth)));
      return status.rank;
    };
    int sum_of_senders = 0;
    for (int nth = 1; nth < rank_count(); ++nth) {
      sum_of_senders += check_next(MPI_ANY_SOURCE, 32767, 4);
    }
    CHECK(sum_of_senders == rank_count() * (rank_count() - 1) / 2);
    for (int from = rank_count() - 1; from > 0; --from) {
      CHECK(check_next(from, MPI_ANY_TAG, 0) == from);
      check_next(from, 2, 2);
      check_next(from, 1, 1);
      check_next(from, MPI_ANY_TAG, 3);
    }
  });
}

TEST_CASE("a short message fills the front, and bytes match any type", "[messages]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : {small_size, 2 * mib}) {
      const buffer sent = filled(size, rank());
      buffer room = filled(size + 8, 9);
      const gf::mpi::status status = ranks.sendrecv(room.as<float>(), gf::as_bytes(sent),
                                                    {next_rank(), previous_rank()}, stream);
      CHECK(status.count == size / sizeof(float));
      bytes expected = pattern(size + 8, 9);
      std::ranges::copy(pattern(size, static_cast<unsigned>(previous_rank())), expected.begin());
      CHECK_BYTES(read_device(room.data(), room.size(), own_gpu().id()), expected);
    }
  });
}

TEST_CASE("a rank talks to itself, to nobody, and in a communicator of one", "[messages]") {
  for (const mode& chosen : modes()) {
    const communicator ranks{world(), chosen.options};
    const communicator alone{MPI_COMM_SELF, chosen.options};
    const gf::stream stream{own_gpu()};
    for (const std::size_t size : both_sizes) {
      CAPTURE(chosen, size);
      const buffer sent = filled(size, 1);
      const auto check_fills = [&](const std::function<void(buffer&)>& call_with) {
        for (const int gpu : {gpu_of(rank()), gpu_of(rank() + 1)}) {
          buffer room(size, gf::device{gpu});
          call_with(room);
          CHECK(holds(room, size, 1));
        }
      };
      check_fills([&](buffer& room) { ranks.sendrecv(room, sent, {rank(), rank()}, stream); });
      check_fills([&](buffer& room) {
        const request receive = ranks.irecv(room, rank(), 0, stream);
        ranks.send(sent, rank(), 0, stream);
        receive.wait();
      });
      check_fills([&](buffer& room) { alone.all_gather(room, sent, stream); });
      check_fills([&](buffer& room) { alone.all_reduce(room, sent, reduction::sum, stream); });

      buffer untouched = filled(size, 2);
      alone.broadcast(untouched, 0, stream);
      const gf::mpi::status status =
          ranks.sendrecv(untouched, sent, {MPI_PROC_NULL, MPI_PROC_NULL}, stream);
      CHECK(status.rank == MPI_PROC_NULL);
      CHECK(status.count == 0);
      CHECK(ranks.irecv(untouched, MPI_PROC_NULL, 0, stream).test());
      CHECK(holds(untouched, size, 2));
    }
  }
}

TEST_CASE("communicators and the caller's own messages stay apart", "[messages]") {
  for (const mode& chosen : modes()) {
    CAPTURE(chosen);
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_dup(world(), &own);
    int stolen = 0;
    MPI_Request wildcard = MPI_REQUEST_NULL;
    MPI_Irecv(&stolen, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, own, &wildcard);
    const communicator first{own, chosen.options};
    const communicator second{own, chosen.options};
    const gf::stream stream{own_gpu()};

    for (const std::size_t size : both_sizes) {
      // The library's own wildcard is not matched by a collective either.
      buffer early(size, own_gpu());
      buffer late(size, own_gpu());
      const request on_first = first.irecv(late, MPI_ANY_SOURCE, MPI_ANY_TAG, stream);
      check_exchange({call::all_reduce, size}, first, stream);
      const request sent = second.isend(filled(size, 1), next_rank(), 0, stream);
      second.recv(early, MPI_ANY_SOURCE, MPI_ANY_TAG, stream);
      sent.wait();
      CHECK_FALSE(on_first.test());
      barrier();
      // The receive advances while this rank waits in the other communicator.
      if (rank() == 0) first.send(filled(size, 2), next_rank(), 0, stream);
      check_exchange({call::broadcast, 1}, second, stream);
      if (rank() != 0) first.send(filled(size, 2), next_rank(), 0, stream);
      on_first.wait();
      CHECK(holds(early, size, 1));
      CHECK(holds(late, size, 2));
    }

    int matched = 0;
    MPI_Test(&wildcard, &matched, MPI_STATUS_IGNORE);
    REQUIRE(matched == 0);
    MPI_Cancel(&wildcard);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    MPI_Comm_free(&own);
    check_usable(first, stream);
  }
}

TEST_CASE("requests advance while a rank makes a communicator", "[messages]") {
  const communicator ranks{world()};
  const gf::stream stream{own_gpu()};
  buffer data = filled(large_size, rank());
  const request sent = rank() == 0 ? ranks.isend(data, 1, 0, stream) : request{};
  if (rank() == 1) ranks.recv(data, 0, 0, stream);
  check_usable(communicator{world()}, stream);
  if (rank() == 1) CHECK(holds(data, large_size, 0));
}

TEST_CASE("messages outnumber MPI's tags, and too many at once are refused", "[messages]") {
  const pretence few_tags{{.largest_tag = 20}};
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (std::size_t round = 0; round < 12; ++round) {
      check_exchange({call::isend_irecv, round % 3 == 0 ? limits::small_message + 1 : 10}, ranks,
                     stream);
    }
    buffer data = filled(10, 1);
    CHECK_ERROR(gf::invalid_argument, ranks.send(data, 0, 21, stream), "0 to 20");
    std::vector<request> sends;
    sends.reserve(4);
    for (int nth = 0; nth < 4; ++nth)
      sends.push_back(ranks.isend(filled(10, nth), next_rank(), nth, stream));
    CHECK_ERROR(gf::invalid_argument, ranks.isend(data, next_rank(), 0, stream), "pending");
    for (int nth = 3; nth >= 0; --nth) {
      ranks.recv(data, previous_rank(), nth, stream);
      CHECK(holds(data, 10, nth));
    }
  });
}

TEST_CASE("a wildcard receive finds a message that came first, and keeps its place in line",
          "[messages]") {
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  std::array<buffer, 3> rooms{filled(10, 9), filled(10, 9), filled(10, 9)};
  const std::array sends{ranks.isend(filled(10, 1), next_rank(), 5, stream),
                         ranks.isend(filled(10, 2), next_rank(), 5, stream),
                         ranks.isend(filled(10, 3), next_rank(), 6, stream)};
  barrier();
  barrier();
  const std::array receives{ranks.irecv(rooms[0], MPI_ANY_SOURCE, MPI_ANY_TAG, stream),
                            ranks.irecv(rooms[1], MPI_ANY_SOURCE, 6, stream)};
  CHECK(ranks.recv(rooms[2], previous_rank(), 5, stream).tag == 5);
  CHECK(receives[0].wait().rank == previous_rank());
  CHECK(receives[1].wait().tag == 6);
  gf::mpi::wait_all(sends);
  CHECK((holds(rooms[0], 10, 1) && holds(rooms[1], 10, 3) && holds(rooms[2], 10, 2)));
}

TEST_CASE("calls spoil no capture of another stream, and leave the current context", "[order]") {
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  const gf::stream captured{own_gpu()};
  for (const call what : {call::sendrecv, call::all_reduce}) {
    for (const std::size_t size : both_sizes) {
      exchange work{{what, size, kind::pool}};
      const graph intact{captured, [&] { work.run(ranks, stream); }};
      work.check();
      exchange again{{what, size}};
      on_threads(1, [&](std::size_t) {
        again.run(ranks, stream);
        CHECK(current_context() == nullptr);
      });
      again.check();
    }
  }
}

TEST_CASE("no stream waits for MPI, and no non-blocking call for a stream", "[order]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : both_sizes) {
      CAPTURE(size);
      const buffer sent = filled(size, rank());
      buffer room = filled(size, 9);
      {
        // Neither has a partner until every stream has drained.
        const std::array unmatched{ranks.isend(sent, next_rank(), 1, stream),
                                   ranks.irecv(room, previous_rank(), 2, stream)};
        stream.synchronize();
        barrier();
        buffer other(size, own_gpu());
        ranks.recv(other, previous_rank(), 1, stream);
        ranks.send(other, next_rank(), 2, stream);
        gf::mpi::wait_all(unmatched);
      }

      gate stalled{stream};
      const std::array behind_gate{ranks.isend(sent, next_rank(), 0, stream),
                                   ranks.irecv(room, previous_rank(), 0, stream)};
      for (int turn = 0; turn < 3; ++turn) {
        CHECK_FALSE(behind_gate[0].test());
        CHECK_FALSE(behind_gate[1].test());
        barrier();
      }
      stalled.open();
      while (!behind_gate[1].test() || !behind_gate[0].test()) std::this_thread::yield();
      CHECK(holds(room, size, previous_rank()));
    }
  });
}

TEST_CASE("hundreds of requests finish in any order within bounded staging", "[messages]") {
  constexpr std::size_t count = 150;
  const auto size_of = [](std::size_t nth) { return nth % 3 == 0 ? 300 * kib + nth : 400 * nth; };
  trim_together();
  in_each_mode([&](const communicator& ranks, const gf::stream& stream) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random{static_cast<unsigned>(rank())};
    std::vector<buffer> sent;
    std::vector<buffer> rooms;
    for (const std::size_t nth : order) {
      sent.push_back(filled(size_of(nth), static_cast<int>(nth)));
      rooms.emplace_back(size_of(nth), own_gpu());
    }
    const std::size_t gpu_before = simulated() ? sim()->live().device_bytes : 0;

    std::vector<request> requests;
    requests.reserve(2 * count);
    for (const std::size_t nth : order) {
      requests.push_back(ranks.isend(sent[nth], next_rank(), static_cast<int>(nth), stream));
      // The progress thread then finishes some while more are started.
      if (nth % 8 == 0) std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    // The last message is wanted first, and nothing else is received until it has come.
    order.pop_back();
    ranks.recv(rooms.back(), previous_rank(), count - 1, stream);
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t nth : order) {
      requests.push_back(ranks.irecv(rooms[nth], previous_rank(), static_cast<int>(nth), stream));
    }
    std::shuffle(requests.begin(), requests.end(), random);
    for (const request& each : requests) each.wait();

    for (std::size_t nth = 0; nth < count; ++nth) {
      CAPTURE(nth);
      CHECK(holds(rooms[nth], size_of(nth), static_cast<int>(nth)));
    }
    // Neither shrinks before a trim. A ring for each large message would be 100 MiB.
    CHECK(gf::held_memory().staging <=
          32 * mib + static_cast<std::size_t>(rank_count()) * limits::shared_bytes);
    if (simulated()) {
      CHECK(sim()->live().device_bytes <=
            gpu_before + limits::large_sends * limits::bounce_buffer + 4 * mib);
    }
  });
}

TEST_CASE("small messages stay small however many are pending", "[messages]") {
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  const buffer sent = filled(64, 1);
  buffer room(64, own_gpu());
  std::vector<request> sends;
  {
    const gate stalled{stream};
    for (int nth = 0; nth < 2 * limits::small_sends; ++nth) {
      sends.push_back(ranks.isend(sent, next_rank(), 0, stream));
    }
  }
  for (std::size_t nth = 0; nth < sends.size(); ++nth) {
    CHECK(ranks.recv(room, previous_rank(), 0, stream).transport == transport::host_staged);
  }
  gf::mpi::wait_all(sends);
  CHECK(holds(room, 64, 1));
}

TEST_CASE("a collective that waits for its stream advances the requests", "[messages][threads]") {
  NEED(allows_threads(), "MPI_THREAD_MULTIPLE");
  const communicator ranks{world(), with_ipc.options};
  const communicator alone{MPI_COMM_SELF, with_ipc.options};
  const gf::stream stream{own_gpu()};
  const gf::stream held{own_gpu()};
  buffer data = filled(small_size, 1);
  std::vector<byte> message(large_size);
  if (rank() == 0) {
    // The gate opens only once rank 1 has had the message.
    const request sent = ranks.isend(message, 1, 0, stream);
    gate stalled{held};
    const std::jthread opener{[&] {
      MPI_Recv(nullptr, 0, MPI_BYTE, 1, 0, world(), MPI_STATUS_IGNORE);
      stalled.open_soon();
    }};
    MPI_Send(nullptr, 0, MPI_BYTE, 1, 0, world());
    alone.broadcast(data, 0, held);
    sent.wait();
  } else if (rank() == 1) {
    MPI_Recv(nullptr, 0, MPI_BYTE, 0, 0, world(), MPI_STATUS_IGNORE);
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
    CHECK(ranks.recv(message, 0, 0, stream).count == large_size);
    MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, world());
  }
  CHECK(holds(data, small_size, 1));
}

TEST_CASE("a collective that waits for another rank's stream advances the requests",
          "[messages][threads]") {
  NEED(allows_threads(), "MPI_THREAD_MULTIPLE");
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  const gf::stream held{own_gpu()};
  std::vector<byte> message(large_size);
  std::array<int, 1> count{1};
  if (rank() == 0) {
    // The send can begin only when this rank is well into the collective.
    gate stalled{held};
    const request sent = ranks.isend(message, 1, 0, held);
    const std::jthread opener{[&] {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
      stalled.open_soon();
    }};
    ranks.all_reduce(count, reduction::sum, stream);
  } else if (rank() == 1) {
    const request received = ranks.irecv(message, 0, 0, stream);
    stream.synchronize();
    gate stalled{held};
    const std::jthread opener{[&] {
      received.wait();
      stalled.open_soon();
    }};
    ranks.all_reduce(count, reduction::sum, held);
  } else {
    ranks.all_reduce(count, reduction::sum, stream);
  }
  CHECK(count[0] == rank_count());
}

TEST_CASE("threads share a communicator, and run collectives on their own", "[threads]") {
  NEED(allows_threads(), "MPI_THREAD_MULTIPLE");
  for (const mode& chosen : modes()) {
    CAPTURE(chosen);
    const communicator shared{world(), chosen.options};
    const std::array own{communicator{world(), chosen.options},
                         communicator{world(), chosen.options},
                         communicator{world(), chosen.options}};
    on_threads(own.size(), [&](std::size_t thread) {
      const gf::stream stream{own_gpu()};
      const int tag = static_cast<int>(thread);
      for (int round = 0; round < 4; ++round) {
        const std::size_t size = both_sizes[static_cast<std::size_t>(round + tag) % 2];
        const int seed = 10 * round + tag;
        buffer room(size, own_gpu());
        const request sent = shared.isend(filled(size, seed), next_rank(), tag, stream);
        shared.recv(room, previous_rank(), tag, stream);
        own[thread].all_reduce(room, reduction::max, stream);
        sent.wait();
        if (!holds(room, size, seed)) throw std::runtime_error{"a thread got wrong data"};
      }
    });
    check_usable(shared, gf::stream{own_gpu()});
  }
}

}  // namespace
}  // namespace gpuferry_test
