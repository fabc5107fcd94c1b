// Idle memory goes back with no further call.

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

std::size_t free_on_gpu() {
  const scoped_device current{0};
  std::size_t free = 0;
  std::size_t total = 0;
  must(cudaMemGetInfo(&free, &total));
  return free;
}

TEST_CASE("a large plain buffer is freed as soon as its uses are over", "[idle]") {
  IN_FRESH_PROCESS();
  const std::size_t size = simulated() ? 256 * mib : 6 * gib;
  const gf::stream stream{gf::device{0}};
  for (int round = 0; round < 40; ++round) {
    gf::device_buffer<byte> buffer(size, gf::device{0});
    const std::size_t while_alive = free_on_gpu();
    if (round % 2 == 0) {
      buffer = {};
    } else {
      const gate stalled{stream};
      gf::fill(buffer.first(1), 0, stream);
      buffer = {};
      CHECK(gf::held_memory().awaiting_release == size);
    }
    REQUIRE(eventually([&] { return free_on_gpu() >= while_alive + size / 2; }));
    REQUIRE(eventually([] { return gf::held_memory().awaiting_release == 0; }));
  }
}

TEST_CASE("a buffer that waits for a stalled stream holds up no CUDA call", "[idle]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const gf::stream other{gf::device{0}};
  const transfer meanwhile{{{kind::device}, {kind::pinned}}, kib};
  gf::trim();
  gf::device_buffer<byte> buffer(64 * mib, gf::device{0});
  {
    const gate stalled{stream};
    must(cudaMemsetAsync(buffer.data(), 0, kib, stream.get()));
    buffer = {};
    for (int round = 0; round < 20; ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      meanwhile.copy(other);
      other.synchronize();
    }
    CHECK(gf::held_memory().awaiting_release == 64 * mib);
  }
  CHECK(eventually([] { return gf::held_memory().awaiting_release == 0; }));
}

TEST_CASE("idle pool memory and small buffers go back by themselves", "[idle]") {
  NEED(!simulated() || on_machine("nvlink2"), "a GPU, or the simulated machine nvlink2");
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  (void)gf::device_buffer<byte>(128 * mib, stream);
  (void)gf::device_buffer<byte>(64 * mib, stream.get());
  (void)gf::device_buffer<byte>(kib, gf::device{0});
  const auto held = [] { return gf::held_memory().awaiting_release + gf::held_memory().pool; };
  CHECK(held() >= 128 * mib);
  CHECK(eventually([&] { return held() == 0; }));
}

TEST_CASE("idle pinned memory goes back when the process sleeps", "[idle]") {
  NEED(!simulated() || on_machine("no_p2p"), "a GPU, or the simulated machine no_p2p");
  IN_FRESH_PROCESS();
  transfer{{{kind::device}, {kind::pageable}}, large}.run(gf::stream{gf::device{0}});
  (void)gf::pinned_host_buffer<byte>(mib);
  const auto held = [] { return gf::held_memory().staging + gf::held_memory().pinned_cache; };
  CHECK(held() > large);
  for (int second = 0; second < 30 && held() != 0; ++second) {
    std::this_thread::sleep_for(std::chrono::seconds{1});
  }
  CHECK(held() == 0);
}

TEST_CASE("any number of idle buffers are freed with no allocation between", "[idle]") {
  std::vector<gf::device_buffer<byte>> buffers;
  gf::trim();
  while (buffers.size() < 40) buffers.emplace_back(16 * mib, gf::device{0});
  buffers.clear();
  CHECK(eventually([] { return gf::held_memory().awaiting_release == 0; }));
}

TEST_CASE("a buffer that only other code's peer has mapped is freed", "[idle]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  must(cudaSetDevice(1));
  must(cudaDeviceEnablePeerAccess(0, 0));
  (void)gf::device_buffer<byte>(64 * mib, gf::device{0});
  CHECK(eventually([] { return sim()->live().device_bytes == 0; }));
}

TEST_CASE("a stalled GPU holds up no release on another", "[idle]") {
  NEED_MACHINE("no_p2p");
  const scoped_behaviour frees{behaviour::free_waits_for_peers, false};
  const gf::stream stream{gf::device{0}};
  const gf::stream other{gf::device{1}};
  gf::trim();
  gf::device_buffer<byte> waiting(32 * mib, gf::device{0});
  const gate stalled{stream};
  waiting = {};
  (void)gf::device_buffer<byte>(64 * mib, gf::device{1});
  (void)gf::device_buffer<byte>(mib, other);
  CHECK(eventually([] { return gf::held_memory().awaiting_release == 32 * mib; }));
}

TEST_CASE("the library's thread makes no context again after a reset", "[idle]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  (void)gf::device_buffer<byte>(mib, gf::stream{gf::device{0}});
  must(cudaSetDevice(0));
  must(cudaDeviceReset());
  std::this_thread::sleep_for(std::chrono::seconds{2});
  CHECK_FALSE(has_context(0));
}

}  // namespace
}  // namespace gpuferry_test
