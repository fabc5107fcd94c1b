// The lives of requests, of their memory, and of what ranks keep between messages.

#include "mpi/exchange.hpp"

namespace gpuferry_test {
namespace {

/// Sends from rank 0 to rank 1; any other rank has nothing to do.
transport first_to_second(const communicator& ranks, gf::device_span<byte> data,
                          const gf::stream& stream) {
  if (rank() > 1) return transport::ipc;
  return (rank() == 0 ? ranks.send(data, 1, 0, stream) : ranks.recv(data, 0, 0, stream)).transport;
}

bool lacks_ipc(const communicator& ranks, const gf::stream& stream) {
  buffer data = filled(large_size, 0);
  return on_any_rank(first_to_second(ranks, data, stream) != transport::ipc);
}

/// For tests of what a receiver does with its mappings.
struct mapping_ranks {
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  buffer room{large_size, own_gpu()};

  /// If so, nothing is mapped and no call has been counted.
  [[nodiscard]] bool can_count_mappings() const {
    if (!simulated() || lacks_ipc(ranks, stream)) return false;
    trim_together();
    sim()->reset_calls();
    return true;
  }
};

TEST_CASE("buffers and the communicator may be destroyed while requests are pending",
          "[lifetime]") {
  for (const mode& chosen : modes()) {
    const gf::stream stream{own_gpu()};
    for (const kind memory : {kind::device, kind::pool, kind::pinned}) {
      for (const std::size_t size : both_sizes) {
        CAPTURE(chosen, here(memory), size);
        buffer kept(size, own_gpu());
        std::vector<request> requests;
        {
          const communicator ranks{world(), chosen.options};
          const gf::stream passing{own_gpu()};
          region sent{here(memory), pattern(size, 1)};
          region dropped{here(memory), size, passing};
          std::visit(
              [&](auto&& from, auto&& to) {
                requests.push_back(ranks.isend(from, next_rank(), 0, passing));
                requests.push_back(ranks.isend(from, next_rank(), 1, passing));
                requests.push_back(ranks.irecv(to, previous_rank(), 0, passing));
              },
              sent.all(), dropped.all());
          requests.push_back(ranks.irecv(kept, previous_rank(), 1, stream));
        }
        // Memory that was freed too early would come back as one of these.
        gf::trim();
        const std::array bystanders{region{here(memory), pattern(size, 2)},
                                    region{here(memory), pattern(size, 2)}};
        gf::mpi::wait_all(requests);
        CHECK(holds(kept, size, 1));
        for (const region& bystander : bystanders) CHECK_BYTES(bystander.read(), pattern(size, 2));
      }
    }
  }
}

TEST_CASE("a mapping is cached, and its buffer is freed in the end", "[lifetime]") {
  NEED_SIMULATOR();
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  buffer room(large_size, own_gpu());
  const auto pass_on = [&](const buffer& sent) {
    return ranks.sendrecv(room, sent.first(large_size), {next_rank(), previous_rank()}, stream)
        .transport;
  };
  NEED(!on_any_rank(pass_on(filled(large_size, 0)) != transport::ipc), "IPC between the ranks");
  trim_together();
  const gpuferry_sim::resources before = sim()->live();

  // A new buffer may get the address of an old one, and must not be taken for it. Smaller ones
  // would be saved up, to be freed together. Each is dropped in the next round, and closed in the
  // one after.
  constexpr std::size_t size = 64 * mib;
  for (int round = 1; round <= 5; ++round) {
    buffer sent(size, own_gpu());
    CHECK(sim()->live().device_bytes <= before.device_bytes + 3 * size);
    write_device(sent.data(), pattern(large_size, static_cast<unsigned>(round)), own_gpu().id());
    pass_on(sent);
    CHECK(holds(room, large_size, round));
    sim()->reset_calls();
    pass_on(sent);
    CHECK(sim()->calls("cuIpcOpenMemHandle") == 0);
  }
  trim_together();
  CHECK(sim()->live().device_bytes == before.device_bytes);
  CHECK(sim()->live().imports == before.imports);
}

TEST_CASE("destroying a request cancels a receive, and finishes or abandons a send", "[lifetime]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : both_sizes) {
      CAPTURE(size);
      const buffer sent = filled(size, 1);
      buffer cancelled = filled(size, 2);
      buffer room(size, own_gpu());
      static_cast<void>(ranks.irecv(cancelled, previous_rank(), 0, stream));
      barrier();
      const request receive = ranks.irecv(room, previous_rank(), 0, stream);
      static_cast<void>(ranks.isend(sent, next_rank(), 0, stream));
      receive.wait();
      CHECK(holds(room, size, 1));
      CHECK(holds(cancelled, size, 2));
    }

    buffer room = filled(large_size, 2);
    try {
      const request unwound = ranks.isend(filled(large_size, 1), next_rank(), 0, stream);
      throw std::runtime_error{"the caller's own"};
    } catch (const std::runtime_error&) {
      barrier();
    }
    CHECK_ERROR(gf::mpi::error, ranks.recv(room, previous_rank(), 0, stream), "gave up");
    CHECK(holds(room, large_size, 2));
    check_usable(ranks, stream);
  });
}

TEST_CASE("the receiver of a send that is given up needs no further call of the sender",
          "[lifetime]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t size : both_sizes) {
      CAPTURE(size);
      buffer data = filled(size, rank());
      std::optional<gate> stalled;
      if (rank() == 0) {
        stalled.emplace(stream);
        CHECK_THROWS_AS(
            [&] {
              const request unwound = ranks.isend(data, 1, 0, stream);
              throw std::range_error{"the caller's own"};
            }(),
            std::range_error);
      } else if (rank() == 1) {
        CHECK_ERROR(gf::mpi::error, ranks.recv(data, 0, 0, stream), "gave up");
      }
      barrier();
      stalled.reset();
      CHECK(holds(data, size, rank()));
    }
    check_usable(ranks, stream);
  });
}

TEST_CASE("a send that is given up leaves a resource's buffer free to go back", "[lifetime]") {
  struct counting_resource {
    int lent = 0;

    void* allocate(cudaStream_t stream, std::size_t size, std::size_t) {
      void* data = nullptr;
      must(cudaMallocAsync(&data, size, stream));
      ++lent;
      return data;
    }
    void deallocate(cudaStream_t stream, void* data, std::size_t, std::size_t) {
      must(cudaFreeAsync(data, stream));
      --lent;
    }
  } resource;
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  buffer room(small_size, own_gpu());
  std::optional<gate> stalled;
  try {
    const buffer borrowed(small_size, stream, resource);
    stalled.emplace(stream);
    const request unwound = ranks.isend(borrowed, next_rank(), 0, stream);
    throw std::range_error{"the caller's own"};
  } catch (const std::range_error&) {
    CHECK(resource.lent == 0);
  }
  stalled.reset();
  CHECK_ERROR(gf::mpi::error, ranks.recv(room, previous_rank(), 0, stream), "gave up");
  stream.synchronize();
  check_usable(ranks, stream);
}

TEST_CASE_METHOD(mapping_ranks, "a blocking call closes no mapping that its owner can do without",
                 "[lifetime]") {
  NEED(can_count_mappings(), "the simulator, and IPC between the ranks");
  for (int round = 0; round < 3; ++round) {
    if (rank() == 0) std::this_thread::sleep_for(std::chrono::milliseconds{30});
    buffer passing = rank() == 0 ? buffer(32 * mib, own_gpu()) : buffer{};
    first_to_second(ranks, rank() == 0 ? passing.first(large_size) : room, stream);
  }
  CHECK(sim()->calls("cuIpcCloseMemHandle") == 0);
}

TEST_CASE("a request that is made while an exception unwinds is waited for", "[lifetime]") {
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{own_gpu()};
  buffer room(large_size, own_gpu());
  const request receive = ranks.irecv(room, previous_rank(), 0, stream);
  const auto send = [&](const buffer* data) {
    static_cast<void>(ranks.isend(*data, next_rank(), 0, stream));
  };
  const buffer farewell = filled(large_size, 1);
  try {
    const std::unique_ptr<const buffer, decltype(send)> on_the_way_out{&farewell, send};
    throw std::range_error{"the caller's own"};
  } catch (const std::range_error&) {
    receive.wait();
  }
  CHECK(holds(room, large_size, 1));
}

TEST_CASE_METHOD(mapping_ranks,
                 "a rank that only tests never frees, and holds a bounded amount of the sender's",
                 "[lifetime]") {
  NEED(can_count_mappings(), "the simulator, and IPC between the ranks");
  constexpr std::size_t size = limits::max_unclosed_bytes / 2;
  for (int round = 0; round < 8 && rank() <= 1; ++round) {
    if (rank() == 0) {
      CHECK(ranks.send(buffer(size, own_gpu()).first(large_size), 1, 0, stream).transport ==
            transport::ipc);
    } else {
      const request receive = ranks.irecv(room, 0, 0, stream);
      while (!receive.test()) std::this_thread::yield();
    }
  }
  if (rank() == 0) CHECK(gf::held_memory().awaiting_release <= 4 * size);
  if (rank() == 1) CHECK(sim()->calls("cuIpcCloseMemHandle") + sim()->blocking_frees() == 0);
  trim_together();
}

TEST_CASE_METHOD(mapping_ranks,
                 "a waiting receiver lets the sender reuse the memory that it has mapped",
                 "[lifetime]") {
  NEED(can_count_mappings(), "the simulator, and IPC between the ranks");
  constexpr std::size_t size = 60 * mib;
  if (rank() == 0) sim()->limit_device_memory(gpu_of(0), sim()->live().device_bytes + size * 3 / 2);
  for (int round = 0; round < 3; ++round) {
    buffer only_one_fits = rank() == 0 ? buffer(size, own_gpu()) : buffer{};
    CHECK(first_to_second(ranks, rank() == 0 ? only_one_fits.first(large_size) : room, stream) ==
          transport::ipc);
  }
  sim()->limit_device_memory(gpu_of(0), gpuferry_sim::unlimited);
}

TEST_CASE("communicators share their windows, and trim frees them", "[lifetime]") {
  NEED_SIMULATOR();
  const gf::stream stream{own_gpu()};
  NEED(!lacks_ipc(communicator{world(), with_ipc.options}, stream), "IPC between the ranks");
  buffer pooled(large_size, stream);
  gf::fill(pooled, byte{1}, stream);
  trim_together();
  const std::size_t before = sim()->live().device_bytes;
  for (int round = 0; round < 3; ++round) {
    first_to_second(communicator{world(), with_ipc.options}, pooled, stream);
  }
  CHECK(sim()->live().device_bytes == before + (rank() == 0 ? limits::bounce_buffer : 0));
  trim_together();
  CHECK(sim()->live().device_bytes == before);
}

}  // namespace
}  // namespace gpuferry_test
