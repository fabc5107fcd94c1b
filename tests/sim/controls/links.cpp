#include "sim/controls/simulated.hpp"

namespace conformance {

namespace {

using gpuferry_sim::link_fault;

void enable_both_ways(int a, int b) {
  for (const auto& [self, peer] : {std::pair{a, b}, std::pair{b, a}}) {
    const scoped_device current{self};
    must(cudaDeviceEnablePeerAccess(peer, 0));
  }
}

/// Whether copies between these ends, all at once, reach a modelled total rate in GiB/s. An end of
/// -1 is the host.
bool reach(double rate, const std::vector<std::pair<int, int>>& ends) {
  constexpr std::size_t size = 8 * mebibyte, rounds = 4;
  const pinned_block host{size * ends.size()};
  std::vector<std::unique_ptr<device_block>> blocks;
  std::vector<std::unique_ptr<stream>> lanes;
  std::vector<unsigned char*> operands;
  for (const auto& [from, to] : ends) {
    for (const int end : {from, to}) {
      operands.push_back(
          end < 0 ? host + size * lanes.size()
                  : blocks.emplace_back(std::make_unique<device_block>(size, end))->get());
    }
    lanes.push_back(std::make_unique<stream>(std::max(from, to)));
  }
  const double start = gpuferry_sim::find()->clock();
  for (std::size_t index = 0; index < ends.size() * rounds; ++index) {
    const std::size_t pair = index % ends.size();
    must(copy(operands[2 * pair + 1], operands[2 * pair], size, *lanes[pair]));
  }
  for (const auto& lane : lanes) must(cudaStreamSynchronize(*lane));
  const double moved = static_cast<double>(size * rounds * ends.size()) / (1024.0 * mebibyte);
  const double measured = moved / (gpuferry_sim::find()->clock() - start);
  UNSCOPED_INFO("modelled " << measured << " GiB/s");
  return measured < rate * 1.001 && measured > rate * 0.9;
}

}  // namespace

TEST_CASE("bytes are counted on the link that they cross") {
  ON_MACHINE("nvlink2");
  const device_block a{page, 0}, b{page, 1};
  const stream lane;
  must(copy(b, a, 100, lane));
  enable_both_ways(0, 1);
  must(copy(b, a, 20, lane));
  must(copy(a + 8, a, 3, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(sim.device_to_host_bytes(0) == 100);
  CHECK(sim.host_to_device_bytes(1) == 100);
  CHECK(sim.peer_bytes(0, 1) == 20);
  CHECK(sim.peer_bytes(1, 0) == 0);
  CHECK(sim.local_bytes(0) == 3);
}

TEST_CASE("the clock models full-duplex and shared links") {
  ON_MACHINE("cube8");
  CHECK(reach(12, {{-1, 0}, {-1, 1}}));
  CHECK(reach(24, {{-1, 0}, {-1, 2}}));
  CHECK(reach(24, {{-1, 0}, {0, -1}}));
  CHECK(reach(10.9, {{0, 2}}));
  enable_both_ways(0, 1);
  enable_both_ways(0, 5);
  CHECK(reach(22.5, {{0, 1}}));
  CHECK(reach(90, {{0, 5}, {5, 0}}));
}

TEST_CASE("a switch limits what leaves each GPU") {
  ON_MACHINE("nvswitch8");
  enable_both_ways(0, 1);
  enable_both_ways(0, 2);
  CHECK(reach(243, {{0, 1}, {0, 2}}));
}

TEST_CASE("a GPU makes no more copies at once than it has copy engines") {
  ON_MACHINE("cube8");
  for (const int peer : {1, 4}) enable_both_ways(peer, 0);
  enable_both_ways(4, 5);
  const std::vector<std::pair<int, int>> driven_by_gpu_4{{4, 0}, {0, 4}};
  CHECK(reach(45, driven_by_gpu_4));
  sim.set_copy_engines(1);
  CHECK(reach(22.5, driven_by_gpu_4));
  CHECK(reach(45, {{0, 1}, {4, 5}}));
}

TEST_CASE("a link can be slowed in one direction") {
  ON_MACHINE("nvswitch8");
  enable_both_ways(0, 1);
  sim.slow_link(0, 1, 5);
  CHECK(reach(5, {{0, 1}}));
  CHECK(reach(243, {{1, 0}, {1, 0}}));
  sim.slow_link(0, 1, std::nullopt);
  CHECK(reach(243, {{0, 1}, {0, 1}}));
}

TEST_CASE("with only time modelled, large copies take their time and write nothing") {
  ON_MACHINE("cube8");
  constexpr std::size_t size = 256 * mebibyte;
  const device_block src{size, 0}, dst{size, 2};
  const stream lane;
  sim.set_behaviour(gpuferry_sim::behaviour::staged_peer_copy_blocks, false);
  sim.model_time_only(page);
  must(cudaMemsetAsync(src, 1, page, lane));
  cudaEvent_t start = nullptr, end = nullptr;
  must(cudaEventCreate(&start));
  must(cudaEventCreate(&end));
  must(cudaEventRecord(start, lane));
  must(copy(dst, src, size, lane));
  must(cudaEventRecord(end, lane));
  for (int query = 0; query < 100; ++query) REQUIRE(cudaEventQuery(end) == cudaErrorNotReady);
  must(cudaStreamSynchronize(lane));
  float milliseconds = 0;
  must(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK((milliseconds > 250 / 10.9 && milliseconds < 250 / 10.8));
  CHECK(sim.host_to_device_bytes(2) == size);
  CHECK(download(dst, page) != bytes(page, 1));
  must(copy(dst, src, page, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(download(dst, page) == bytes(page, 1));
}

TEST_CASE("a GPU on PCIe has at most eight peers") {
  ON_MACHINE("pcie10");
  for (int peer = 1; peer <= 8; ++peer) enable_both_ways(0, peer);
  must(cudaSetDevice(9));
  CHECK(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorTooManyPeers);
  CHECK_FALSE(sim.peer_enabled(9, 0));
}

TEST_CASE("a broken link loses direct writes in the chosen way") {
  ON_MACHINE("broken_p2p");
  const device_block src{page, 0};
  must(cudaMemset(src, 1, page));
  must(cudaDeviceSynchronize());
  const auto arriving = [&](int stream_device) {
    const device_block dst{page, 1};
    const stream lane{stream_device};
    must(copy(dst, src, page, lane));
    must(cudaStreamSynchronize(lane));
    const bytes seen = download(dst, page);
    return static_cast<std::size_t>(std::count(seen.begin(), seen.end(), 1));
  };
  CHECK(arriving(0) == page);
  enable_both_ways(0, 1);
  CHECK(arriving(0) == 0);
  sim.break_link(0, 1, link_fault::tail);
  CHECK(arriving(0) == page - 64);
  sim.break_link(0, 1, link_fault::pool_memory);
  CHECK(arriving(0) == page);
  sim.break_link(0, 1, link_fault::source_side_stream);
  CHECK((arriving(0) == 0 && arriving(1) == page));
  sim.break_link(0, 1, link_fault::destination_side_stream);
  CHECK((arriving(0) == page && arriving(1) == 0));
}

}  // namespace conformance
