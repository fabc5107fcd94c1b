// The data goes the way that explain and status say.

#include "mpi/exchange.hpp"
#include "sim/aware_mpi/control.hpp"

namespace gpuferry_test {
namespace {

/// Whether IPC between the GPUs of two ranks should work.
bool can_map(int a, int b) { return gpu_of(a) == gpu_of(b) || direct(gpu_of(a), gpu_of(b)); }

/// Sends between two ranks, and gives this one's transport.
transport pass(const communicator& ranks, region& memory, int from, int to,
               const gf::stream& stream) {
  return std::visit(
             [&](auto&& all) {
               return rank() == from ? ranks.send(all, to, 0, stream)
                                     : ranks.recv(all, from, 0, stream);
             },
             memory.all())
      .transport;
}

gf::mpi::route explained(const communicator& ranks, region& memory, int other) {
  return std::visit([&](auto&& all) { return ranks.explain(all, other); }, memory.all());
}

/// What a rank's process counts when it sends or receives with the other of ranks 0 and 1.
traffic traffic_of(transport way, kind source, bool sends, std::size_t size) {
  const int own = gpu_of(rank());
  if (way == transport::host) return {};
  if (way != transport::ipc) {
    return sends ? traffic::over(own, traffic::host, size)
                 : traffic::over(traffic::host, own, size);
  }
  if (!sends) return traffic::over(gpu_of(1 - rank()), own, size);
  return traffic::over(own, own, source == kind::device ? 0 : size);  // Into a window.
}

transport transport_for(kind what, std::size_t size, transport large) {
  if (what == kind::pinned) return transport::host;
  return size == small_size && large == transport::ipc ? transport::host_staged : large;
}

/// Ranks 0 and 1 send to each other. `large` is what a large message between GPUs should use.
void check_transport(const mode& chosen, transport large, const char* reason) {
  const communicator ranks{world(), chosen.options};
  const gf::stream stream{own_gpu()};
  if (rank() > 1) return;
  for (const int from : {0, 1}) {
    for (const kind what : {kind::device, kind::pool, kind::foreign_device, kind::pinned}) {
      for (const std::size_t size : {small_size, large_size}) {
        CAPTURE(chosen, from, here(what), size);
        const transport expected = transport_for(what, size, large);
        region memory{here(what), pattern(size, static_cast<unsigned>(rank()))};
        CHECK(pass(ranks, memory, from, 1 - from, stream) == expected);
        CHECK_BYTES(memory.read(), pattern(size, static_cast<unsigned>(from)));
        const gf::mpi::route route = explained(ranks, memory, 1 - rank());
        CAPTURE(route);
        CHECK(route.transport == expected);
        if (size == large_size && what != kind::pinned) CHECK(mentions(route.reason, reason));

        // The CUDA-aware layer reads what it sends twice.
        if (!simulated() || expected == transport::cuda_aware) continue;
        sim()->reset_traffic();
        pass(ranks, memory, from, 1 - from, stream);
        CHECK(traffic::observed() == traffic_of(expected, what, rank() == from, size));
      }
    }
  }
}

TEST_CASE("ranks on one machine use IPC where it works, and say why not", "[transport]") {
  if (can_map(0, 1)) return check_transport(with_ipc, transport::ipc, "checked");
  check_transport(with_ipc, transport::host_staged,
                  on_machine("broken_p2p") ? "test data" : "peer");
}

TEST_CASE("ranks that take turns on a GPU move a little data through the host", "[transport]") {
  const bool mps = GENERATE(false, true);
  const scoped_behaviour served{behaviour::served_by_mps, mps};
  const gf::stream stream{gf::device{0}};
  const bool turns =
      gf::detail::mpi_impl::is_time_sliced(gf::detail::process().contexts.primary(0));
  if (simulated()) CHECK(turns == !mps);
  const auto count = static_cast<std::size_t>(rank_count());
  const std::size_t little =
      std::min(limits::time_sliced_ipc_from - 1, limits::small_collective / count);

  for (const std::size_t size : {little, limits::mapped_from}) {
    CAPTURE(mps, size);
    const transport expected = turns && size == little ? transport::host_staged : transport::ipc;
    const auto check_route = [&](const gf::mpi::route& route) {
      CAPTURE(route);
      CHECK(route.transport == expected);
      CHECK(mentions(route.reason, "take turns") == (expected != transport::ipc));
    };

    if (const communicator ranks{world(), with_ipc.options}; rank() <= 1) {
      region memory{{kind::device, 0}, pattern(size, static_cast<unsigned>(rank()))};
      CHECK(pass(ranks, memory, 0, 1, stream) == expected);
      CHECK_BYTES(memory.read(), pattern(size, 0));
      check_route(explained(ranks, memory, 1 - rank()));
    }

    const communicator ranks{world(), with_ipc.options};
    buffer whole(count * size, stream.device());
    gf::fill(whole, byte{1}, stream);
    if (simulated()) sim()->reset_traffic();
    ranks.all_reduce(whole, reduction::sum, stream);
    if (simulated()) {
      CHECK((sim()->device_to_host_bytes(0) == whole.size()) == (expected != transport::ipc));
    }
    CHECK_BYTES(read_device(whole.data(), whole.size(), 0),
                bytes(whole.size(), static_cast<byte>(count)));
    check_route(ranks.explain(whole, gf::mpi::collective::all_reduce));
    check_route(ranks.explain(whole, gf::mpi::collective::all_gather));
    if (turns && gpu_count() == 1) {
      for (const call what : every_call) check_exchange({what, size}, ranks, stream);
    }
  }

  INFO("a broadcast is not cut into segments that are too small");
  const communicator ranks{world(), with_ipc.options};
  buffer data(limits::mapped_from + 1, stream.device());
  ranks.broadcast(data, 0, stream);
  CHECK(ranks.explain(data, gf::mpi::collective::broadcast).transport == transport::ipc);
  if (simulated()) {
    sim()->reset_traffic();
    ranks.broadcast(data, 0, stream);
    CHECK(sim()->device_to_host_bytes(0) == 0);
  }
}

TEST_CASE("ranks with a GPU each use IPC for all but small messages", "[transport]") {
  NEED(gpu_count() >= 2 && can_map(0, 1), "2 linked GPUs");
  const communicator ranks{world(), with_ipc.options};
  region memory{here(kind::device), pattern(limits::small_message + 1, 0)};
  if (rank() <= 1) CHECK(pass(ranks, memory, 0, 1, gf::stream{own_gpu()}) == transport::ipc);
}

TEST_CASE("a GPU with no room for another peer receives through the host", "[transport]") {
  NEED_MACHINE("pcie10");
  check_transport(with_ipc, transport::ipc, "checked");
  trim_together();
  const scoped_device current{own_gpu().id()};
  const auto each_other_gpu = [](auto change) {
    for (int gpu = 2; gpu < gpu_count() && rank() <= 1; ++gpu) must(change(gpu));
  };
  each_other_gpu([](int gpu) {
    const scoped_device started{gpu};
    return cudaFree(nullptr);
  });
  each_other_gpu([](int gpu) { return cudaDeviceEnablePeerAccess(gpu, 0); });
  check_transport(with_ipc, transport::host_staged, "too many peers");
  each_other_gpu(cudaDeviceDisablePeerAccess);
  check_transport(with_ipc, transport::ipc, "checked");
}

TEST_CASE("ranks on different machines go through the host", "[transport]") {
  const pretence apart{{.ranks_on_a_machine = 1}};
  check_transport(with_ipc, transport::host_staged, "different machines");
}

TEST_CASE("either rank can turn IPC off", "[transport]") {
  check_transport({"IPC off on rank 1", {.ipc = rank() != 1, .cuda_aware = false}},
                  transport::host_staged, "turned off");
}

TEST_CASE("MPI is given every device pointer if that is forced, and none if it is not wanted",
          "[transport]") {
  NEED(mpi_is_cuda_aware(), "a CUDA-aware MPI");
  using gpuferry_aware_mpi::device_pointers;
  const auto at_first = device_pointers();
  check_transport(without_ipc, transport::host_staged, "turned off");
  CHECK(device_pointers() == at_first);
  check_transport(forced, transport::cuda_aware, "CUDA-aware");
  if (at_first && rank() <= 1) CHECK(device_pointers() == *at_first + 12);
  CHECK_ERROR(gf::invalid_argument,
              (communicator{world(), {.cuda_aware = false, .force_cuda_aware = true}}),
              "force_cuda_aware");
}

/// The library takes the first three messages, and MPI the next two if it is to be `tried`.
void check_trials(const communicator& ranks, place own, std::size_t size, bool tried,
                  const gf::stream& stream) {
  region memory{own, pattern(size, 99)};
  for (unsigned nth = 0; nth < 8; ++nth) {
    CAPTURE(nth);
    if (rank() == 0) memory.write(pattern(size, nth));
    const transport taken = pass(ranks, memory, 0, 1, stream);
    CHECK_BYTES(memory.read(), pattern(size, nth));
    if (nth < 5 || !tried) CHECK((taken == transport::cuda_aware) == (tried && nth >= 3));
    if (nth == 7 && rank() == 0) CHECK(explained(ranks, memory, 1).transport == taken);
  }
}

TEST_CASE("a CUDA-aware MPI is kept from a link that no mapping has checked", "[transport]") {
  NEED(mpi_is_cuda_aware(), "a CUDA-aware MPI");
  const communicator ranks{world(), {.ipc = false}};
  if (rank() <= 1)
    check_trials(ranks, here(kind::foreign_device), mib, false, gf::stream{own_gpu()});
}

TEST_CASE("by default a CUDA-aware MPI is tried on memory from cudaMalloc, and on no other",
          "[transport]") {
  NEED(mpi_is_cuda_aware(), "a CUDA-aware MPI");
  const bool apart = GENERATE(false, true);
  const pretence placed{{.ranks_on_a_machine = apart ? 1 : 0}};
  const gf::stream stream{own_gpu()};
  for (const auto& [sent, received] :
       {std::pair{kind::foreign_device, kind::device}, std::pair{kind::device, kind::device},
        std::pair{kind::pool, kind::device}, std::pair{kind::foreign_device, kind::pool}}) {
    for (const std::size_t size : {100 * kib, limits::mapped_from}) {
      CAPTURE(apart, here(sent), here(received), size);
      const communicator ranks{world()};
      if (rank() > 1) continue;
      const bool mapped = !apart && sent == kind::device && size == limits::mapped_from;
      const bool tried =
          sent != kind::pool && received != kind::pool && !mapped && (apart || can_map(0, 1));
      check_trials(ranks, here(rank() == 0 ? sent : received), size, tried, stream);
    }
  }
}

TEST_CASE("the quicker of MPI and the library keeps a size of message", "[transport]") {
  using gf::detail::mpi_impl::preference;
  gf::detail::mpi_impl::transport_trials trials;
  // Gives the number of messages that MPI got. Its first one is slow.
  const auto run = [&](std::size_t size, double by_mpi, double by_library) {
    int given = 0;
    for (int nth = 0; nth < 10; ++nth) {
      const preference chosen = trials.choose(size);
      const bool mpi = chosen == preference::mpi || chosen == preference::try_mpi;
      trials.record(size, mpi, mpi ? by_mpi * (given++ == 0 ? 100 : 1) : by_library);
    }
    return given;
  };
  CHECK(run(64 * kib, 1, 2) == 7);
  CHECK(run(256 * kib, 1, 1) == 3);
  CHECK(run(mib, 9, 1) == 2);
  CHECK(run(4 * mib, 9, 1) == 2);
  CHECK(run(256 * mib, 9, 1) == 0);
  CHECK(trials.verdict(64'000) == preference::mpi);
  CHECK(trials.verdict(128 * kib) == preference::undecided);
}

TEST_CASE("explain tells every rank that a ring leaves the machine", "[transport]") {
  NEED(rank_count() > 2, "3 ranks");
  const pretence two_machines{{.ranks_on_a_machine = rank_count() - 1}};
  const communicator ranks{world(), with_ipc.options};
  buffer data(static_cast<std::size_t>(rank_count()) * large_size, own_gpu());
  const gf::mpi::route route = ranks.explain(data, gf::mpi::collective::all_reduce);
  CAPTURE(route);
  CHECK(route.transport == transport::host_staged);
  CHECK(mentions(route.reason, "2 of its " + std::to_string(rank_count()) + " hops"));
  CHECK(mentions(route.reason, "different machines"));
}

TEST_CASE("ranks on two real hosts find that out", "[.hosts]") {
  check_transport(with_ipc, transport::host_staged, "different machines");
}

TEST_CASE("collectives go the way that explain says", "[transport]") {
  NEED(simulated() && !mpi_is_cuda_aware(), "the simulator's counts of a plain MPI");
  const int own = gpu_of(rank());
  const gf::stream stream{own_gpu()};
  const auto count = static_cast<std::size_t>(rank_count());
  for (const mode& chosen : {with_ipc, without_ipc}) {
    const communicator ranks{world(), chosen.options};
    gf::device_buffer<byte> small(1000, own_gpu());
    gf::device_buffer<byte> large(count * mib, own_gpu());
    CAPTURE(chosen);
    ranks.all_reduce(large, reduction::sum, stream);
    for (const auto what : {gf::mpi::collective::broadcast, gf::mpi::collective::all_gather,
                            gf::mpi::collective::all_reduce}) {
      CHECK(ranks.explain(small, what).transport == transport::host_staged);
      CHECK(ranks.explain(large, what).transport ==
            (chosen.options.ipc && can_map(rank(), next_rank()) && can_map(previous_rank(), rank())
                 ? transport::ipc
                 : transport::host_staged));
    }

    sim()->reset_traffic();
    ranks.all_reduce(small, reduction::sum, stream);
    CHECK(traffic::observed() == traffic::through_host(own, own, small.size()));

    // A ring brings each rank all parts but one, twice.
    sim()->reset_traffic();
    ranks.all_reduce(large, reduction::sum, stream);
    const std::size_t moved = 2 * (count - 1) * mib;
    const bool pulls = chosen.options.ipc && can_map(previous_rank(), rank());
    CHECK(sim()->host_to_device_bytes(own) == (pulls ? 0 : moved));
    if (gpu_of(previous_rank()) != own) {
      CHECK(sim()->peer_bytes(gpu_of(previous_rank()), own) == (pulls ? moved : 0));
    }
  }
}

}  // namespace
}  // namespace gpuferry_test
