#include <array>
#include <atomic>
#include <latch>
#include <list>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("many threads copy at once, from first use, while another allocates", "[threads]") {
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=1M");
  constexpr std::size_t copiers = 6;
  std::vector<std::list<transfer>> work(copiers);
  for (std::list<transfer>& transfers : work) {
    for (const copy_case& what : every_path()) {
      // Forced uva is the driver's own copy, which a broken link loses while it is being verified.
      if (what.options.path != gf::path::uva) transfers.emplace_back(what, 100 * kib);
    }
  }
  std::latch start{copiers + 1};
  std::atomic<std::size_t> finished = 0;
  on_threads(copiers + 1, [&](std::size_t index) {
    start.arrive_and_wait();
    const gf::device device{static_cast<int>(index) % gpu_count()};
    const gf::stream stream{device};
    if (index < copiers) {
      const std::shared_ptr<void> count_on_exit{nullptr, [&](void*) { ++finished; }};
      for (const transfer& each : work[index]) each.copy(stream);
      return stream.synchronize();
    }
    while (finished < copiers) {
      (void)gf::device_buffer<byte>(100 * kib, device);
      (void)gf::device_buffer<byte>(100 * kib, stream);
      (void)gf::pinned_host_buffer<byte>(100 * kib);
      gf::trim();
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  });
  for (const std::list<transfer>& transfers : work) {
    for (const transfer& each : transfers) each.check_arrived();
  }
}

TEST_CASE("threads may share one stream, owned or default", "[threads]") {
  const scoped_budget budget{512 * kib};
  const gf::stream owned{gf::device{0}};
  cudaStream_t shared = GENERATE_REF(owned.get(), cudaStreamLegacy, cudaStreamPerThread);
  std::vector<std::list<transfer>> work(3);
  for (std::list<transfer>& transfers : work) {
    for (const copy_case& what : every_path()) transfers.emplace_back(what, 100 * kib);
  }
  on_threads(work.size(), [&](std::size_t index) {
    must(cudaSetDevice(0));
    for (const transfer& each : work[index]) each.copy(shared);
    must(cudaStreamSynchronize(shared));
  });
  for (const std::list<transfer>& transfers : work) {
    for (const transfer& each : transfers) each.check_arrived();
  }
}

TEST_CASE("stream 0 is the legacy stream in an ordinary translation unit", "[threads]") {
  const scoped_device current{0};
  const bytes data = pattern(5001, 1);
  region source{{kind::pinned}, data};
  region middle{{kind::device}, bytes(data.size())};
  region result{{kind::pinned}, bytes(data.size())};
  cudaStream_t blocking = nullptr;
  must(cudaStreamCreateWithFlags(&blocking, cudaStreamDefault));

  gate stalled{blocking};
  copy_operands(middle.all(), source.all(), blocking);
  copy_operands(result.all(), middle.all(), cudaStream_t{});
  stalled.open_soon();
  must(cudaStreamSynchronize(cudaStreamLegacy));
  CHECK_BYTES(result.read(), data);
  must(cudaStreamDestroy(blocking));
}

TEST_CASE("asynchronous copies on streams that wait for each other finish", "[threads]") {
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=1", "CUDA_DEVICE_MAX_CONNECTIONS=1");
  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{second_gpu()}},
                           gf::stream{gf::device{0}}};
  const bytes data = pattern(600 * kib, 1);
  std::list<region> chain;
  chain.emplace_back(place{kind::pageable}, data);
  for (int hop = 0; hop < 6; ++hop) {
    chain.emplace_back(place{kind::device, hop % gpu_count() % 2}, bytes(data.size()));
    chain.emplace_back(place{kind::pageable}, bytes(data.size()));
  }
  gate stalled{streams[0]};
  stalled.open_soon();
  std::size_t hop = 0;
  for (auto src = chain.begin(), dst = std::next(src); dst != chain.end(); ++src, ++dst, ++hop) {
    copy_operands(dst->all(), src->all(), streams[hop % 3], async_form);
    streams[(hop + 1) % 3].wait(streams[hop % 3]);
  }
  streams[hop % 3].synchronize();
  CHECK_BYTES(chain.back().read(), data);
}

TEST_CASE("a stalled stream holds up no other", "[threads]") {
  // Streams that share a hardware queue stall together, whatever the library does.
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=1", "CUDA_DEVICE_MAX_CONNECTIONS=32");
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream stuck{gf::device{0}};
  const gf::stream moving{gf::device{0}};
  std::list<transfer> held_back;
  std::list<transfer> overtaking;
  for (const copy_case& what : every_path()) {
    if (what.returns_early()) held_back.emplace_back(what, 100 * kib);
    overtaking.emplace_back(what, 100 * kib);
    (void)overtaking.back().explain(moving);
  }
  {
    const gate stalled{stuck};
    for (const transfer& each : held_back) each.copy(stuck);
    for (const transfer& each : overtaking) each.copy(moving);
    moving.synchronize();
    CHECK_FALSE(stuck.ready());
  }
  stuck.synchronize();
  for (const transfer& each : held_back) each.check_arrived();
  for (const transfer& each : overtaking) each.check_arrived();
}

TEST_CASE("a thread blocked in a copy holds no lock that others need", "[threads]") {
  NEED_SIMULATOR();
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream stuck{gf::device{0}};
  const gf::stream moving{gf::device{0}};
  const transfer blocked{{{kind::pageable}, {kind::device}}, large};
  const transfer overtaking{{{kind::pageable}, {kind::device}}, large};

  gate stalled{stuck};
  const std::jthread waiting{[&] { blocked.copy(stuck); }};
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  overtaking.run(moving);
  CHECK_FALSE(stuck.ready());
  stalled.open();
}

}  // namespace
}  // namespace gpuferry_test
