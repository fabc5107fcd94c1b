// Streams and pointers that reach the library as plain CUDA handles.

#include <memory>
#include <vector>

#include <gpuferry/detail/base/bytes.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a pool buffer outlives the caller's work on the raw stream that made it", "[raw]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_device current{0};
  const bytes data = pattern(5001, 1);
  const plain_stream own = make_plain_stream(0);
  const gf::stream other{gf::device{0}};
  region result{{kind::foreign_pinned}, bytes(data.size())};
  gf::trim();
  gf::device_buffer<byte> buffer(data.size(), own.get());
  gf::copy(buffer, data, own.get());
  must(cudaStreamSynchronize(own.get()));

  gate stalled{own.get()};
  must(cudaMemcpyAsync(result.data(), buffer.data(), data.size(), cudaMemcpyDefault, own.get()));
  buffer = {};
  stalled.open_soon();

  SECTION("another stream's allocation leaves it alone") {
    buffer = gf::device_buffer<byte>(data.size(), other);
    gf::fill(buffer, byte{0xee}, other);
    other.synchronize();
    CHECK(gf::held_memory().awaiting_release == data.size());
  }
  SECTION("the same stream's next allocation reuses it") {
    buffer = gf::device_buffer<byte>(data.size(), own.get());
    gf::fill(buffer, byte{0xee}, own.get());
    CHECK(gf::held_memory().awaiting_release == 0);
  }
  SECTION("trim waits, and frees it") {
    gf::trim();
    CHECK(gf::held_memory().awaiting_release == 0);
    CHECK(cudaStreamQuery(own.get()) == cudaSuccess);
  }
  must(cudaStreamSynchronize(own.get()));
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("pool buffers of short-lived raw streams do not pile up", "[raw]") {
  gf::trim();
  std::size_t most_held = 0;
  for (int round = 0; round < 600; ++round) {
    const plain_stream brief = make_plain_stream(0);
    (void)gf::device_buffer<byte>(kib, brief.get());
    must(cudaStreamSynchronize(brief.get()));
    most_held = std::max(most_held, gf::held_memory().awaiting_release);
  }
  CHECK(most_held <= 300 * kib);
  gf::trim();
  CHECK(gf::held_memory().awaiting_release == 0);
}

TEST_CASE("a stream's handle may come back on another device", "[raw]") {
  NEED_GPUS(2);
  const transfer first{{{kind::device, 0}, {kind::pinned}}, 5001};
  const transfer second{{{kind::device, 1}, {kind::pinned}}, 5001};
  plain_stream old = make_plain_stream(0);
  cudaStream_t handle = old.get();
  first.run(handle);
  old.reset();

  std::vector<plain_stream> fresh{make_plain_stream(1)};
  while (fresh.back().get() != handle && fresh.size() < 16) fresh.push_back(make_plain_stream(1));
  NEED(fresh.back().get() == handle, "a driver that reuses stream handles");
  second.copy(handle);
  must(cudaStreamSynchronize(handle));
  second.check_arrived();
}

/// Checks that a graph which knows a buffer only by a raw pointer to its end keeps it alive.
void check_raw_pointer_is_tracked(gf::device_buffer<byte> buffer) {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(100, 1);
  const gf::device_span<byte> raw{buffer.data() + buffer.size() - data.size(), data.size()};
  write_device(raw.data(), data, 0);
  region result{{kind::foreign_pinned}, bytes(data.size())};
  const graph captured{stream, [&] { copy_operands(result.all(), raw, stream); }};

  buffer = {};
  gf::trim();
  REQUIRE(gf::held_memory().awaiting_release != 0);
  captured.run();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("a raw pointer is tracked where buffers lay before a device reset", "[raw]") {
  IN_FRESH_PROCESS();
  const gf::device_buffer<byte> stale(4 * kib, gf::device{0});
  const gf::device_buffer<byte> also_stale(4 * kib, gf::device{0});
  must(cudaSetDevice(0));
  must(cudaDeviceReset());
  gf::device_buffer<byte> buffer(mib, gf::device{0});
  NEED(gf::detail::overlap(buffer.data(), buffer.size(), also_stale.data(), 1),
       "a driver that reuses addresses");
  check_raw_pointer_is_tracked(std::move(buffer));
}

TEST_CASE("a raw pointer is tracked next to foreign memory that was copied earlier", "[raw]") {
  IN_FRESH_PROCESS();
  const transfer foreign{{{kind::foreign_device}, {kind::foreign_device}}, 5001};
  foreign.run(gf::stream{gf::device{0}});
  check_raw_pointer_is_tracked(gf::device_buffer<byte>(5001, gf::device{0}));
}

}  // namespace
}  // namespace gpuferry_test
