// What the library holds beside live buffers is reported, bounded, and gives way.

#include <list>
#include <optional>

#include "support/all.hpp"
#include "support/callback.hpp"
#include "support/foreign_context.hpp"

namespace gpuferry_test {
namespace {

std::size_t idle_device_bytes() {
  const gf::memory_report held = gf::held_memory();
  return held.awaiting_release + held.pool + held.relay + held.scratch;
}

bool is_short_of_staging(const transfer& attempt, gf::stream_ref stream) {
  return mentions(attempt.explain(stream).reason, "GPUFERRY_PINNED_BUDGET");
}

TEST_CASE("idle memory in the pool is reported, and trim frees it", "[idle]") {
  const gf::stream stream{gf::device{0}};
  gf::trim();
  (void)gf::device_buffer<byte>(128 * mib, stream);
  const gf::device_buffer<byte> small(1, stream);  // This hands the large one to the pool.
  stream.synchronize();
  CHECK(gf::held_memory().awaiting_release == 0);
  CHECK(gf::held_memory().pool >= 127 * mib);
  gf::trim();
  CHECK(gf::held_memory().pool <= 32 * mib);  // CUDA keeps the rest of a block that is in use.
}

TEST_CASE("trim frees a pool's idle memory after a device reset", "[idle]") {
  NEED(!under_shim(), "a real reset");
  IN_FRESH_PROCESS();
  (void)gf::device_buffer<byte>(64 * mib, gf::stream{gf::device{0}});
  must(cudaSetDevice(0));
  must(cudaDeviceSynchronize());
  must(cudaDeviceReset());
  gf::trim();
  CHECK(idle_device_bytes() == 0);
}

TEST_CASE("with a release threshold of 0, no further call is needed to free a buffer", "[idle]") {
  IN_FRESH_PROCESS("GPUFERRY_RELEASE_THRESHOLD=0");
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const auto available = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    must(cudaMemGetInfo(&free, &total));
    return free;
  };
  constexpr std::size_t size = 256 * mib;
  for (const int made_with : {0, 1, 2}) {
    for (const int destroyed : {0, 1, 2}) {
      CAPTURE(made_with, destroyed);
      gf::device_buffer<byte> buffer = made_with == 0 ? gf::device_buffer<byte>(size, gf::device{0})
                                       : made_with == 1
                                           ? gf::device_buffer<byte>(size, stream)
                                           : gf::device_buffer<byte>(size, stream.get());
      stream.synchronize();
      const std::size_t while_alive = available();
      if (destroyed == 0) {
        buffer = {};
      } else if (destroyed == 1) {
        destroy_in_callback(stream, std::move(buffer));
      } else {
        const gate stalled{stream};
        gf::fill(buffer.first(1), 0, stream);
        buffer = {};
        CHECK(gf::held_memory().awaiting_release == size);
      }
      CHECK(eventually([&] { return available() >= while_alive + size / 2; }));
      CHECK(eventually([] { return idle_device_bytes() == 0; }));
    }
  }
}

TEST_CASE("over the threshold, a busy buffer or a graph holds up no other's release", "[idle]") {
  IN_FRESH_PROCESS("GPUFERRY_RELEASE_THRESHOLD=0");
  const gf::stream stream{gf::device{0}};
  std::optional<graph> captured;
  {
    gf::device_buffer<byte> in_graph(mib, gf::device{0});
    captured.emplace(stream, [&] { gf::fill(in_graph, 0, stream); });
  }
  if (simulated()) {  // A real GPU may run both streams in one queue.
    const scoped_behaviour queues{behaviour::shared_queue, false};
    const gf::stream other{gf::device{0}};
    gf::device_buffer<byte> busy(2 * mib, stream);
    gf::device_buffer<byte> idle(4 * mib, other);
    const gate stalled{stream};
    busy = {};
    idle = {};
    CHECK(eventually([] { return idle_device_bytes() == 3 * mib; }));
  }
  CHECK(eventually([] { return idle_device_bytes() == mib; }));
  captured.reset();
  CHECK(eventually([] { return idle_device_bytes() == 0; }));
}

TEST_CASE("among many staging buffers, a busy stream keeps to its own", "[idle]") {
  NEED(simulated() && gpu_count() > 1, "two simulated GPUs");
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_budget budget{gf::settings{}.pinned_budget};
  const gf::stream stream{gf::device{0}};
  const transfer small{{{kind::device}, {kind::pageable}, async_form}, kib};
  const transfer here{{{kind::device, 0}, {kind::pageable}, async_form}, 200 * kib};
  const transfer there{{{kind::device, 1}, {kind::pageable}, async_form}, 200 * kib};
  std::list<gf::stream> others;
  gate stalled{stream};
  while (others.size() < 40) {
    others.emplace_back(gf::device{0}).wait(stream);
    small.copy(others.back());
  }
  std::size_t after_one_round = 0;
  for (int round = 0; round < 10; ++round) {
    here.copy(stream);
    there.copy(stream);
    if (round == 0) after_one_round = gf::held_memory().staging;
  }
  CHECK(gf::held_memory().staging == after_one_round);
  stalled.open();
  stream.synchronize();
  for (const gf::stream& each : others) each.synchronize();
  there.check_arrived();
}

TEST_CASE("memory under the release threshold is kept, until that is lowered", "[idle]") {
  IN_FRESH_PROCESS("GPUFERRY_RELEASE_THRESHOLD=100M");
  (void)gf::device_buffer<byte>(8 * mib, gf::device{0});
  CHECK(idle_device_bytes() == 8 * mib);
  gf::settings lower = gf::current_settings();
  lower.release_threshold = mib;
  gf::configure(lower);
  CHECK(idle_device_bytes() == 0);
}

TEST_CASE("small idle staging buffers give way to a large copy, and it to them", "[idle]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_budget budget{4 * mib};
  const copy_case upload{{kind::device}, {kind::pageable}, async_form};
  const transfer whole{upload, 512 * kib};
  const gf::stream stream{gf::device{0}};
  const transfer small{upload, 64 * kib};
  std::list<gf::stream> streams;
  while (streams.size() < 64) streams.emplace_back(gf::device{0});

  // Stalled streams each take a small buffer, and no call blocks, until none can be had.
  const auto spend_budget_on_small_copies = [&] {
    std::size_t served = 0;
    gate stalled{stream};
    for (const gf::stream& next : streams) {
      if (is_short_of_staging(small, next)) break;
      next.wait(stream);
      small.copy(next);
      ++served;
    }
    stalled.open();
    for (const gf::stream& each : streams) each.synchronize();
    return served;
  };
  const std::size_t at_first = spend_budget_on_small_copies();
  CHECK(at_first > 55);
  CHECK(at_first < streams.size());
  if (simulated()) sim()->reset_calls();
  CHECK_FALSE(is_short_of_staging(whole, stream));
  whole.run(stream);
  if (simulated()) CHECK(sim()->blocking_frees() == 0);
  CHECK(spend_budget_on_small_copies() == at_first);
  small.check_arrived();
  CHECK(gf::held_memory().staging <= 4 * mib);
}

TEST_CASE("a stream that is always found capturing does not pile up pool buffers", "[idle]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  gf::trim();
  gf::device_buffer<byte> kept;
  std::size_t most_held = 0;
  for (int round = 0; round < 600; ++round) {
    // Each buffer is made in one capture and destroyed in the next.
    const graph captured{stream, [&] { kept = gf::device_buffer<byte>(kib, stream); }};
    // CUDA lets go of a graph's buffers in its own time.
    if (round % 16 == 0) std::this_thread::sleep_for(std::chrono::milliseconds{1});
    most_held = std::max(most_held, gf::held_memory().awaiting_release);
  }
  CHECK(most_held < 500 * kib);
  kept = {};
}

}  // namespace
}  // namespace gpuferry_test
