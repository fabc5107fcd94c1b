// Bad input and failures give a clear exception, hang no rank, and leave the communicator usable.

#include "mpi/exchange.hpp"
#include "support/fault.hpp"

namespace gpuferry_test {
namespace {

using gf::invalid_argument;

TEST_CASE("a message that does not fit its receive is dropped", "[errors]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : {std::size_t{8}, small_size, 2 * mib}) {
      CAPTURE(size);
      const gf::device_buffer<byte> sent = filled(size, 1);
      gf::device_buffer<byte> room = filled(size, 2);
      bytes host(size);
      const auto check_refused = [&](auto&& into, const char* cause) {
        const gf::mpi::request send = ranks.isend(sent, next_rank(), 0, stream);
        CHECK_ERROR(invalid_argument, ranks.recv(into, previous_rank(), 0, stream), cause,
                    std::to_string(size), "rank " + std::to_string(previous_rank()));
        // A small message is sent unasked, so its sender never hears, unless it is being timed.
        const bool timed = size >= limits::timed_from &&
                           mentions(ranks.explain(sent, next_rank()).reason, "time both ways");
        if (size <= limits::small_message && !timed) return static_cast<void>(send.wait());
        CHECK_ERROR(invalid_argument, send.wait(), cause);
        CHECK_ERROR(invalid_argument, send.test(), cause);
      };
      check_refused(room.first(size - 1), "too small");
      check_refused(room.first(0), "too small");
      check_refused(std::span{host}.first(size - 1), "too small");
      check_refused(room.as<float>(), "elements");
      CHECK(holds(room, size, 2));
      CHECK_BYTES(host, bytes(size));
    }
    check_usable(ranks, stream);
  });
}

TEST_CASE("bad arguments are refused before anything is sent", "[errors]") {
  CHECK_ERROR(invalid_argument, (world(), communicator{MPI_COMM_NULL}), "MPI_COMM_NULL");
  communicator ranks{world()};
  const gf::stream stream{own_gpu()};
  gf::device_buffer<byte> data(100, own_gpu());
  gf::device_buffer<byte> other(100, own_gpu());
  const int beyond = rank_count();
  const std::string named = "rank " + std::to_string(beyond);
  CHECK_ERROR(invalid_argument, ranks.send(data, beyond, 0, stream), "destination", named);
  CHECK_ERROR(invalid_argument, ranks.isend(data, MPI_ANY_SOURCE, 0, stream), "destination");
  CHECK_ERROR(invalid_argument, ranks.recv(data, beyond, 0, stream), "source", named);
  CHECK_ERROR(invalid_argument, ranks.irecv(data, -77, 0, stream), "rank -77");
  CHECK_ERROR(invalid_argument, ranks.sendrecv(data, other, {beyond, 0}, stream), named);
  CHECK_ERROR(invalid_argument, ranks.sendrecv(data, other, {0, beyond}, stream), named);
  CHECK_ERROR(invalid_argument, ranks.explain(data, beyond), named);
  CHECK_ERROR(invalid_argument, ranks.send(data, 0, MPI_ANY_TAG, stream), "tag");
  CHECK_ERROR(invalid_argument, ranks.recv(data, 0, -77, stream), "tag is -77");
  CHECK_ERROR(invalid_argument, ranks.broadcast(data, beyond, stream), "root", named);
  CHECK_ERROR(invalid_argument, ranks.broadcast(data, -1, stream), "root");
  CHECK_ERROR(invalid_argument, ranks.all_reduce(data, static_cast<reduction>(3), stream),
              "reduction");
  CHECK_ERROR(invalid_argument,
              ranks.sendrecv(data.first(60), data.subspan(40, 60), {0, 0}, stream), "overlap");
  CHECK_ERROR(invalid_argument, ranks.send(gf::device_span<byte>{nullptr, 4}, 0, 0, stream),
              "source");

  const graph spared{stream, [&] {
                       CHECK_ERROR(invalid_argument, ranks.send(data, 0, 0, stream), "capturing");
                       CHECK_ERROR(invalid_argument, ranks.irecv(data, 0, 0, stream), "capturing");
                       CHECK_ERROR(invalid_argument, ranks.all_reduce(data, reduction::sum, stream),
                                   "capturing");
                     }};

  const communicator moved{std::move(ranks)};
  // NOLINTNEXTLINE(bugprone-use-after-move)
  CHECK_ERROR(invalid_argument, ranks.rank(), "moved");
  check_usable(moved, stream);
}

TEST_CASE("collectives that disagree, or with bad input on one rank, throw on all", "[errors]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : {small_size, 2 * mib}) {
      CAPTURE(size);
      const bool odd = is_last_rank();
      gf::device_buffer<byte> data = filled(size, rank());
      gf::device_buffer<byte> other = filled(size, 9);
      const auto sum = [&](auto&& operand) { ranks.all_reduce(operand, reduction::sum, stream); };
      const auto send_out = [&](auto&& operand) { ranks.broadcast(operand, 0, stream); };
      CHECK_ERROR(invalid_argument, odd ? sum(data) : send_out(data), "broadcast", "all_reduce");
      CHECK_ERROR(invalid_argument, sum(data.first(odd ? 10 : size)), "size", "10");
      CHECK_ERROR(invalid_argument, send_out(data.first(odd ? 0 : size)), "size");
      CHECK_ERROR(invalid_argument, odd ? sum(data.as<int>()) : sum(data.as<float>()), "type");
      CHECK_ERROR(invalid_argument, odd ? send_out(data.as<int>()) : send_out(data), "type");
      CHECK_ERROR(invalid_argument, ranks.broadcast(data, rank(), stream), "root");
      CHECK_ERROR(invalid_argument,
                  ranks.all_reduce(data, odd ? reduction::min : reduction::max, stream),
                  "reduction");

      const auto check_blames_last = [&](const char* cause, const std::function<void()>& attempt) {
        if (odd) return check_throws<invalid_argument>(attempt, {cause});
        check_throws<gf::mpi::error>(attempt, {"rank " + std::to_string(rank_count() - 1)});
      };
      const std::size_t part = size / static_cast<std::size_t>(rank_count());
      const auto whole = data.first(part * static_cast<std::size_t>(rank_count()));
      check_blames_last("root", [&] { ranks.broadcast(data, odd ? 99 : 0, stream); });
      check_blames_last("elements",
                        [&] { ranks.all_gather(whole, other.first(odd ? 1 : part), stream); });
      check_blames_last("own part",
                        [&] { ranks.all_gather(whole, (odd ? data : other).first(part), stream); });
      check_blames_last("overlap", [&] {
        ranks.all_reduce(data.first(size - 1), (odd ? data : other).subspan(1, size - 1),
                         reduction::sum, stream);
      });
      const auto refused = [&] { check_blames_last("capturing", [&] { sum(data); }); };
      odd ? static_cast<void>(graph{stream, refused}) : refused();
      CHECK(holds(data, size, rank()));
    }
    check_usable(ranks, stream);
  });
}

/// Fails each CUDA call of one rank in turn, until there are none left.
void sweep_rank(int victim, const exchange_case& chosen, const communicator& ranks,
                const gf::stream& stream) {
  for (std::uint64_t nth = 1;; ++nth) {
    exchange work{chosen};
    const int code = nth % 2 == 0 ? cudaErrorMemoryAllocation : cudaErrorUnknown;
    sim()->fail({.nth = rank() == victim ? nth : UINT64_MAX, .code = code});
    std::string thrown;
    try {
      work.run(ranks, stream);
    } catch (const gf::error& error) {
      thrown = error.what();
    }
    sim()->clear_failure();
    const std::string failed_call{sim()->failed_call()};
    CAPTURE(victim, chosen, nth, failed_call, thrown);
    CHECK(cudaPeekAtLastError() == cudaSuccess);
    if (thrown.empty()) work.check();
    CHECK(work.kept_in_bounds());
    // Nobody is told of a failure unless the rank that failed is.
    const bool victim_threw = on_any_rank(rank() == victim && !thrown.empty());
    CHECK((thrown.empty() || victim_threw));
    if (!on_any_rank(!failed_call.empty())) {
      CHECK(thrown.empty());
      CHECK(nth > 1);
      return;
    }
  }
}

// Alone in its processes, it begins with the calls of first use.
TEST_CASE("whichever CUDA call fails, each rank gets an exception or the right data", "[.sweep]") {
  NEED_SIMULATOR();
  constexpr std::size_t staged = limits::small_message + 1;
  const std::size_t ring = staged * static_cast<std::size_t>(rank_count());
  in_each_mode([&](const communicator& ranks, const gf::stream& stream) {
    // Were loading the kernel to fail, the host would do all later arithmetic.
    static_cast<void>(ranks.explain(filled(ring, 0), gf::mpi::collective::all_reduce));
    for (const exchange_case& chosen : {exchange_case{call::send_recv, limits::mapped_from},
                                        {call::isend_irecv, staged, kind::pool},
                                        {call::sendrecv, 100},
                                        {call::sendrecv, limits::tiny_message + 1},
                                        {call::sendrecv, 100, kind::pageable, kind::foreign_device},
                                        {call::broadcast, 100},
                                        {call::broadcast, staged},
                                        {call::all_gather, 100},
                                        {call::all_gather, staged},
                                        {call::all_reduce, 100},
                                        {call::all_to_all, 100},
                                        {call::all_to_all, staged},
                                        {call::all_reduce_in_place, ring}}) {
      // A third rank adds only a hop for a failure to pass round the ring.
      const bool on_ring = chosen.what >= call::broadcast && chosen.size >= staged;
      if (rank_count() > 2 && (!on_ring || chosen.what == call::all_gather)) continue;
      sweep_rank(0, chosen, ranks, stream);
      if (chosen.what == call::broadcast && rank_count() == 2) sweep_rank(1, chosen, ranks, stream);
    }
  });
  if (gpu_count() == 1) {
    const scoped_behaviour with_turns{behaviour::served_by_mps, false};
    sweep_rank(0, {call::all_reduce_in_place, ring}, communicator{world()}, gf::stream{own_gpu()});
    sweep_rank(0, {call::sendrecv, staged}, communicator{world(), with_ipc.options},
               gf::stream{own_gpu()});
  }
  barrier();
  CHECK(free_shared_blocks() == limits::shared_blocks);
  trim_together();
  CHECK(sim()->live().device_bytes <= 4 * mib);  // The probe stays.
}

TEST_CASE("from before MPI_Init to after MPI_Finalize", "[.process]") {
  CHECK_ERROR(gf::mpi::error, communicator{MPI_COMM_WORLD}, "MPI_Init");
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  gf::device_buffer<byte> data(large_size, own_gpu());

  {
    INFO("MPI fails");  // What it may still be using is never freed, so no other test follows.
    const communicator doomed{world(), with_ipc.options};
    const pretence broken{{.calls_fail = true}};
    buffer room(1, own_gpu());
    std::array<char, MPI_MAX_ERROR_STRING> mpi_s_words{};
    int length = 0;
    MPI_Error_string(MPI_ERR_INTERN, mpi_s_words.data(), &length);
    CHECK_ERROR(gf::mpi::error, doomed.sendrecv(room, data.first(1), {rank(), rank()}, stream),
                "MPI_Get_count failed", mpi_s_words.data());
    CHECK_ERROR(gf::mpi::error, doomed.all_reduce(room, reduction::max, stream),
                "MPI_Op_create failed");
  }
  if (simulated()) {
    INFO("one rank has no reducing kernel");
    if (rank() == 0) sim()->fail({.call = "cuModuleLoadData"});
    check_exchange({call::all_reduce, large_size}, ranks, stream);
    const std::string reason = ranks.explain(data, gf::mpi::collective::all_reduce).reason;
    CHECK(mentions(reason, "could not be loaded") == (rank() == 0));
  }
  if (simulated()) {
    INFO("one rank's GPUs fault");
    const auto reduce = [&] { ranks.all_reduce(data, reduction::sum, stream); };
    if (is_last_rank()) {
      const scoped_behaviour contained{behaviour::fault_spreads, false};
      const gf::stream other{gf::device{gpu_of(rank() + 1)}};
      buffer room(1, other.device());
      request receive;
      check_fault_is_reported(
          other, [&] { receive = ranks.irecv(room, 0, 0, other); }, [&] { receive.wait(); });
      check_fault_is_reported(
          stream, [] {}, reduce);
    } else {
      if (rank() == 0) ranks.send(data.first(1), previous_rank(), 0, stream);
      CHECK_ERROR(gf::mpi::error, reduce(), "failed");
    }
    for (const std::size_t size : {small_size, large_size}) {
      if (is_last_rank())
        CHECK_THROWS_AS(ranks.send(data.first(size), 0, 0, stream), gf::cuda_error);
      if (rank() == 0)
        CHECK_ERROR(gf::mpi::error, ranks.recv(data, previous_rank(), 0, stream), "failed");
    }
    if (is_last_rank()) CHECK_THROWS_AS(ranks.recv(data, 0, 0, stream), gf::cuda_error);
    if (rank() == 0)
      CHECK_ERROR(gf::mpi::error, ranks.send(data, previous_rank(), 0, stream), "failed");
  }

  const bool healthy = !simulated() || !is_last_rank();
  const gf::mpi::request outlived =
      healthy ? ranks.irecv(data, rank(), 0, stream) : gf::mpi::request{};
  MPI_Finalize();
  CHECK(ranks.size() > 1);
  CHECK_ERROR(gf::mpi::error, communicator{MPI_COMM_WORLD}, "finalized");
  CHECK_ERROR(gf::mpi::error, ranks.send(data, 0, 0, stream), "finalized");
  CHECK_ERROR(gf::mpi::error, ranks.irecv(data, 0, 0, stream), "finalized");
  CHECK_ERROR(gf::mpi::error, ranks.all_reduce(data, reduction::sum, stream), "finalized");
  if (healthy) CHECK_ERROR(gf::mpi::error, outlived.wait(), "finalized");
}

}  // namespace
}  // namespace gpuferry_test
