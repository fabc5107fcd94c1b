#include <pthread.h>

#include <climits>
#include <functional>
#include <vector>

#include <gpuferry/detail/host/instrumentation.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

gf::byte_counts counted(const std::function<void()>& work) {
  const gf::byte_counts before = gf::bytes_copied();
  work();
  return gf::bytes_copied() - before;
}

TEST_CASE("copies, batches and strided copies count their bytes by path", "[counters]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> a(1000, gf::device{0});
  gf::device_buffer<int> b(1000, gf::device{0});
  gf::pinned_host_buffer<int> host(1000);
  const gf::pitched_layout padded{.width = 10, .height = 5, .pitch_bytes = 400};
  const auto prepared = gf::prepare_blocks(b, a, {0, 2}, {5, 1}, 10);

  CHECK(counted([&] { gf::copy(a, host, stream); }) == gf::byte_counts{.uva = 4000});
  CHECK(counted([&] { gf::copy(b, a, stream, {gf::path::peer}); }) ==
        gf::byte_counts{.peer = 4000});
  CHECK(counted([&] { gf::copy(b, a, stream, {gf::path::host_staged}); }) ==
        gf::byte_counts{.host_staged = 4000});
  CHECK(counted([&] { gf::copy(gf::pitched(b, padded), a.first(50), stream); }) ==
        gf::byte_counts{.local = 200});
  CHECK(counted([&] {
          gf::copy_batch({{b.first(3), a.first(3)}, {b.subspan(990), host.first(10)}}, stream);
        }) == gf::byte_counts{.local = 12, .uva = 40});
  CHECK(counted([&] { gf::copy(prepared, stream); }) == gf::byte_counts{.local = 80});

  CHECK(counted([&] {
          gf::explain(b, a, stream);
          gf::fill(a, 1, stream);
          CHECK_THROWS(gf::copy(a, host, stream, {gf::path::peer}));
        }) == gf::byte_counts{});
  CHECK(counted([&] {
          const graph captured{stream, [&] { gf::copy(b, a, stream); }};
          captured.run();
          captured.run();
        }) == gf::byte_counts{.captured = 4000});
}

TEST_CASE("relays and collectives count each byte once", "[counters]") {
  NEED_MACHINE("cube8");
  std::vector<gf::stream> streams;
  std::vector<gf::device_buffer<byte>> buffers;
  for (const int id : {0, 1, 2}) {
    streams.emplace_back(gf::device{id});
    buffers.emplace_back(mib, gf::device{id});
  }
  const gf::device_buffer<byte> root(mib, gf::device{0});

  CHECK(counted([&] { gf::copy(buffers[2], root, streams[0], {gf::path::relay}); }) ==
        gf::byte_counts{.relay = mib});
  CHECK(counted([&] { gf::copy(buffers[1], root, streams[0], {gf::path::multipath}); }) ==
        gf::byte_counts{.multipath = mib});
  CHECK(counted([&] { gf::broadcast(buffers, root, streams); }) ==
        gf::byte_counts{.local = mib, .peer = 2 * mib});
}

TEST_CASE("a collective with no link counts as staged", "[counters]") {
  NEED_MACHINE("no_p2p");
  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{1}}};
  std::array buffers{gf::device_buffer<byte>(kib, gf::device{0}),
                     gf::device_buffer<byte>(kib, gf::device{1})};
  CHECK(counted([&] { gf::broadcast(buffers, buffers[0], streams); }) ==
        gf::byte_counts{.host_staged = kib});
}

TEST_CASE("the counts of threads add up, also after they have ended", "[counters]") {
  const auto copy_often = [](std::size_t /*thread*/) {
    const gf::stream stream{gf::device{0}};
    gf::device_buffer<byte> both(20, stream);
    for (int round = 0; round < 100; ++round) gf::copy(both.first(10), both.subspan(10), stream);
  };
  CHECK(counted([&] {
          on_threads(4, copy_often);
          on_threads(3, copy_often);
        }) == gf::byte_counts{.local = 7 * 100 * 10});
}

// Each call makes them anew for as long as the environment's settings are refused.
TEST_CASE("counters give their thread key back", "[counters]") {
  for (int round = 0; round < PTHREAD_KEYS_MAX; ++round) {
    gf::detail::byte_counters{}.add(gf::path::local, false, 1);
  }
  pthread_key_t key{};
  REQUIRE(pthread_key_create(&key, nullptr) == 0);
  pthread_key_delete(key);
}

}  // namespace
}  // namespace gpuferry_test
