// Ranks on one machine stage messages in pinned memory that they share.

#include <sys/mman.h>

#include "mpi/exchange.hpp"
#include "support/operator_new.hpp"

namespace gpuferry_test {
namespace {

/// Takes them all, for its life.
struct blocks_for_large_messages : gf::detail::mpi_impl::shared_slots {
  blocks_for_large_messages() {
    claim(*gf::detail::mpi_impl::caches().segments.own(),
          (limits::shared_blocks - limits::small_shared_blocks) * limits::shared_block_bytes,
          gf::detail::mpi_impl::block_class::large, gf::detail::process().contexts.primary(0));
  }
};

/// Ranks 0 and 1, taking turns on one GPU, so that no message under 1.5 MiB goes by IPC.
struct sharing_ranks {
  static constexpr std::size_t in_chunks = limits::time_sliced_ipc_from - 1001;
  static constexpr std::array sizes{std::size_t{64}, limits::tiny_message, limits::tiny_message + 1,
                                    limits::small_message, in_chunks};

  const scoped_behaviour turns{behaviour::served_by_mps, false};
  const communicator ranks{world(), with_ipc.options};
  const gf::stream stream{gf::device{0}};

  /// Sends new data, and says on rank 0 whether it passed through the shared memory.
  [[nodiscard]] bool pass(const communicator& over, std::size_t size,
                          kind received = kind::pool) const {
    static unsigned seed = 1000;
    const bytes data = pattern(size, ++seed);
    region memory{{rank() == 0 ? kind::pool : received, 0}, rank() == 0 ? data : bytes(size)};
    std::visit(
        [&](auto&& all) {
          if (rank() == 0) over.send(all, 1, 0, stream);
          if (rank() == 1) over.recv(all, 0, 0, stream);
        },
        memory.all());
    if (rank() == 1) CHECK_BYTES(memory.read(), data);
    barrier();
    return rank() == 0 && shared_memory_holds(data);
  }

  /// Looks for the end of the data, which no later chunk has overwritten.
  [[nodiscard]] static bool shared_memory_holds(const bytes& data) {
    constexpr std::size_t sample = 64;
    const auto segment = gf::detail::mpi_impl::caches().segments.own();
    return memmem(segment->pageable(), limits::shared_bytes, &data[data.size() - sample], sample) !=
           nullptr;
  }
};

TEST_CASE_METHOD(sharing_ranks,
                 "staged messages go through shared memory, unless an option forbids it",
                 "[transport]") {
  const communicator off{world(), {.ipc = rank() != 1, .cuda_aware = false}};
  const communicator forcing{world(), {.force_cuda_aware = rank() == 1}};
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    CHECK(pass(ranks, size) == (rank() == 0));
    CHECK_FALSE(pass(forcing, size, kind::pageable));
    CHECK_FALSE(pass(off, size));
    CHECK(pass(ranks, size, kind::pageable) == (rank() == 0 && size != in_chunks));
    if (rank() > 1) continue;
    const buffer like{size, stream};
    CHECK(mentions(ranks.explain(like, 1 - rank()).reason, "shared memory"));
    CHECK_FALSE(mentions(off.explain(like, 1 - rank()).reason, "shared memory"));
  }
  CHECK(free_shared_blocks() == limits::shared_blocks);
}

TEST_CASE_METHOD(sharing_ranks, "shared memory takes the place of a bounce buffer on a shared GPU",
                 "[transport]") {
  NEED(gf::detail::mpi_impl::is_time_sliced(gf::detail::process().contexts.primary(0)), "no MPS");
  const auto check_way = [&](std::size_t size, transport expected) {
    CAPTURE(size);
    buffer pooled{size, stream};
    if (rank() == 0) CHECK(ranks.send(pooled, 1, 0, stream).transport == expected);
    if (rank() == 1) CHECK(ranks.recv(pooled, 0, 0, stream).transport == expected);
  };
  constexpr std::size_t largest = limits::time_sliced_bounce_from - 1;
  CHECK(pass(ranks, largest) == (rank() == 0));
  for (const std::size_t size : {largest, largest + 1}) {
    const transport expected = size == largest ? transport::host_staged : transport::ipc;
    check_way(size, expected);
    if (rank() == 0) CHECK(ranks.explain(buffer{size, stream}, 1).transport == expected);
  }
  const blocks_for_large_messages taken;
  check_way(largest, transport::ipc);
}

TEST_CASE_METHOD(sharing_ranks, "messages that find the shared memory full go through MPI",
                 "[transport]") {
  constexpr int count = limits::small_shared_blocks + 4;
  std::vector<buffer> sent;
  std::vector<request> requests;
  for (int nth = 0; nth < count && rank() == 0; ++nth) {
    sent.push_back(filled(small_size, nth));
    stream.synchronize();
    requests.push_back(ranks.isend(sent.back(), 1, nth, stream));
    while (nth < count - 4 && !requests.back().test()) std::this_thread::yield();
  }
  if (rank() == 0)
    CHECK(free_shared_blocks() == limits::shared_blocks - limits::small_shared_blocks);
  barrier();
  for (int nth = count - 1; nth >= 0 && rank() == 1; --nth) {
    region room{{kind::device, 0}, bytes(small_size)};
    std::visit([&](auto&& all) { ranks.recv(all, 0, nth, stream); }, room.all());
    CHECK_BYTES(room.read(), pattern(small_size, static_cast<unsigned>(nth)));
  }
  gf::mpi::wait_all(requests);
  barrier();
  CHECK(free_shared_blocks() == limits::shared_blocks);

  const blocks_for_large_messages taken;
  CHECK_FALSE(pass(ranks, in_chunks));
}

TEST_CASE_METHOD(sharing_ranks, "a message that is dropped or given up frees its shared memory",
                 "[lifetime]") {
  buffer data{small_size, stream.device()};
  if (rank() == 0) ranks.send(data, 1, 0, stream);
  if (rank() == 1) CHECK_THROWS_AS(ranks.recv(data.first(1), 0, 0, stream), gf::invalid_argument);
  barrier();
  CHECK(free_shared_blocks() == limits::shared_blocks);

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
  INFO("the download is still to come");
  CHECK(free_shared_blocks() == limits::shared_blocks - (rank() == 0 ? 1 : 0));
  stalled.reset();
  stream.synchronize();
  check_usable(ranks, gf::stream{own_gpu()});
  CHECK(free_shared_blocks() == limits::shared_blocks);
}

TEST_CASE_METHOD(sharing_ranks, "shared memory counts as staging memory, and trim unpins it",
                 "[lifetime]") {
  trim_together();
  const std::size_t pinned = simulated() ? sim()->live().pinned_bytes : 0;
  CHECK(pass(ranks, small_size) == (rank() == 0));
  CHECK((gf::held_memory().staging >= limits::shared_bytes) == (rank() <= 1));
  trim_together();
  CHECK(gf::held_memory().staging == 0);
  if (simulated()) CHECK(sim()->live().pinned_bytes == pinned);

  INFO("so does a budget that has no room for it");
  CHECK(pass(ranks, small_size) == (rank() == 0));
  const scoped_settings tight{
      [](gf::settings& chosen) { chosen.pinned_budget = limits::shared_bytes; }};
  CHECK(gf::held_memory().staging == 0);
  for (const std::size_t size : sizes) CHECK_FALSE(pass(ranks, size));
  if (rank() == 0) {
    CHECK_FALSE(mentions(ranks.explain(buffer{small_size, stream}, 1).reason, "shared memory"));
    CHECK(ranks.explain(buffer{4 * mib, stream}, 1).transport == transport::ipc);
  }
}

TEST_CASE("a receiver lets go of the shared memory that senders have dropped", "[lifetime]") {
  const gf::stream stream{own_gpu()};
  buffer data{small_size, own_gpu()};
  trim_together();
  for (int round = 0; round < 12; ++round) {
    if (rank() == 0) gf::trim();
    const communicator ranks{world(), with_ipc.options};
    if (rank() == 0) ranks.send(data, 1, 0, stream);
    if (rank() == 1) ranks.recv(data, 0, 0, stream);
  }
  const std::size_t segments = static_cast<std::size_t>(rank_count()) * limits::shared_bytes;
  CHECK(gf::held_memory().staging >= segments);
  CHECK(gf::held_memory().staging < segments + 2 * limits::shared_bytes);
}

TEST_CASE_METHOD(sharing_ranks, "an allocation unpins what a message kept through a trim",
                 "[lifetime]") {
  buffer data{small_size, stream.device()};
  trim_together();
  if (rank() == 0) {
    const request pending = ranks.isend(data, 1, 0, stream);
    gf::trim();
    pending.wait();
    const buffer allocation{1, stream.device()};
    CHECK(gf::held_memory().staging == 0);
  } else if (rank() == 1) {
    ranks.recv(data, 0, 0, stream);
  }
}

// It needs a new process, whose list of retired blocks has no capacity yet.
TEST_CASE("shared memory that cannot be retired stays mapped", "[.][no_heap]") {
  NEED_SIMULATOR();
  static_cast<void>(world());
  const auto segment = gf::detail::mpi_impl::shared_segment::create();
  REQUIRE(segment);
  void* const address = segment->pinned(gf::detail::process().contexts.primary(0)).get();
  before_allocation = [] { throw std::bad_alloc{}; };
  segment->retire_pinned();
  before_allocation = nullptr;
  gf::trim();
  REQUIRE(memory_type(address) == cudaMemoryTypeHost);
  unsigned char resident = 0;
  CHECK(mincore(address, 1, &resident) == 0);
}

TEST_CASE("shared memory stays pinned while communicators of other ranks come and go",
          "[lifetime]") {
  NEED_SIMULATOR();
  const gf::stream stream{own_gpu()};
  buffer data{small_size, own_gpu()};
  trim_together();
  for (int round = 0; round < 4; ++round) {
    if (round == 1) sim()->reset_calls();
    static_cast<void>(communicator{MPI_COMM_SELF, with_ipc.options});
    const communicator ranks{world(), with_ipc.options};
    if (rank() == 0) ranks.send(data, 1, 0, stream);
    if (rank() == 1) ranks.recv(data, 0, 0, stream);
  }
  CHECK(sim()->calls("cuMemHostRegister") == 0);
}

TEST_CASE_METHOD(sharing_ranks, "views of host memory that keep growing reuse their buffers",
                 "[lifetime]") {
  std::vector<byte> rows(2 * mib);
  trim_together();
  for (std::size_t height = 513; height < 1024 && rank() <= 1; height += 16) {
    const auto view = gf::pitched(rows, {.width = kib, .height = height, .pitch_bytes = 2 * kib});
    rank() == 0 ? ranks.send(view, 1, 0, stream) : ranks.recv(view, 0, 0, stream);
  }
  CHECK(gf::held_memory().pinned_cache <= 4 * mib);
}

TEST_CASE_METHOD(sharing_ranks, "a view of host memory needs no more pinned memory than its size",
                 "[lifetime]") {
  NEED_SIMULATOR();
  const scoped_settings no_cache{[](gf::settings& chosen) { chosen.pinned_cache = 0; }};
  constexpr std::size_t size = 9 * mib;
  const bytes data = pattern(size, 7);
  bytes rows(2 * size);
  trim_together();
  for (int round = 0; round < 2 && rank() == 0; ++round) ranks.send(data, 1, 0, stream);
  if (rank() == 1) {
    const auto view = gf::pitched(rows, {.width = mib, .height = 9, .pitch_bytes = 2 * mib});
    sim()->limit_pinned_memory(sim()->live().pinned_bytes + 14 * mib);
    CHECK_NOTHROW(ranks.recv(view, 0, 0, stream));
    sim()->reset_calls();
    CHECK_NOTHROW(ranks.recv(view, 0, 0, stream));
    CHECK(sim()->blocking_frees() == 0);
    CHECK(gf::held_memory().awaiting_release == size);
    sim()->limit_pinned_memory(gpuferry_sim::unlimited);
    CHECK(std::memcmp(&rows[16 * mib], &data[8 * mib], mib) == 0);
  }
}

TEST_CASE_METHOD(sharing_ranks, "views of host memory reuse their buffers beyond the cache's limit",
                 "[lifetime]") {
  NEED_SIMULATOR();
  const scoped_settings no_cache{[](gf::settings& chosen) { chosen.pinned_cache = 0; }};
  bytes rows(2 * mib);
  const auto view = gf::pitched(rows, {.width = kib, .height = kib, .pitch_bytes = 2 * kib});
  trim_together();
  if (rank() > 1) return;
  for (int round = 0; round < 4; ++round) {
    if (round == 1) sim()->reset_calls();
    rank() == 0 ? ranks.send(view, 1, 0, stream) : ranks.recv(view, 0, 0, stream);
  }
  CHECK(sim()->calls("cuMemHostRegister") == 0);
  const auto kept = [] {
    return gf::held_memory().pinned_cache + gf::held_memory().awaiting_release;
  };
  CHECK(kept() == mib);
  const gf::pinned_host_buffer<byte> allocation(1);
  CHECK(kept() == 0);
}

TEST_CASE_METHOD(sharing_ranks, "a request for a view of host memory frees nothing", "[lifetime]") {
  NEED_SIMULATOR();
  buffer data{small_size, stream.device()};
  std::vector<float> rows(64);
  const auto view = gf::pitched(rows, {.width = 4, .height = 4, .pitch_bytes = 8 * sizeof(float)});
  if (rank() == 0) {
    const request pending = ranks.isend(data, 1, 0, stream);
    gf::trim();
    pending.wait();
    static_cast<void>(buffer{128 * mib, stream.device()});
    sim()->reset_calls();
    const request strided = ranks.isend(view, 1, 0, stream);
    CHECK(sim()->blocking_frees() == 0);
  } else if (rank() == 1) {
    ranks.recv(data, 0, 0, stream);
    ranks.recv(view, 0, 0, stream);
  }
}

TEST_CASE_METHOD(sharing_ranks, "a rank that cannot pin the shared memory still moves the data",
                 "[transport]") {
  NEED_SIMULATOR();
  for (const int short_of_memory : {0, 1}) {
    trim_together();
    if (rank() == short_of_memory) sim()->limit_pinned_memory(sim()->live().pinned_bytes + 8 * mib);
    for (const std::size_t size : sizes) {
      CAPTURE(short_of_memory, size);
      CHECK(pass(ranks, size) == (rank() == 0 && short_of_memory == 1));
    }
    sim()->limit_pinned_memory(gpuferry_sim::unlimited);
  }
  trim_together();
}

TEST_CASE("a segment that has another's id is not taken for it", "[transport]") {
  using gf::detail::mpi_impl::shared_segment;
  const auto made = shared_segment::create();
  REQUIRE(made);
  CHECK(shared_segment::open(made->name()));
  CHECK_FALSE(shared_segment::open({made->name().id, made->name().check + 1}));
  CHECK_FALSE(shared_segment::open({}));
}

}  // namespace
}  // namespace gpuferry_test
