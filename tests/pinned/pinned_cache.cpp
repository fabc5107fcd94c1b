#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a destroyed pinned buffer is reused until trim frees it", "[cache]") {
  gf::trim();
  const void* address = gf::pinned_host_buffer<byte>(3 * mib).data();
  const auto held = gf::held_memory();
  CHECK(held.pinned_cache + held.awaiting_release >= 3 * mib);
  CHECK(reallocate(address, [] { return gf::pinned_host_buffer<byte>(3 * mib); }).data() ==
        address);

  gf::trim();
  CHECK(gf::held_memory().pinned_cache == 0);
  CHECK(memory_type(address) == cudaMemoryTypeUnregistered);
}

TEST_CASE("pinned memory is not rounded up to a power of two", "[cache]") {
  NEED_SIMULATOR();
  gf::trim();
  const std::size_t before = sim()->live().pinned_bytes;
  const gf::pinned_host_buffer<byte> buffer(8 * mib + 1);
  CHECK(sim()->live().pinned_bytes - before >= buffer.size());
  CHECK(sim()->live().pinned_bytes - before <= 10 * mib);  // The next huge page.
}

TEST_CASE("a small request does not take a much larger cached block", "[cache]") {
  gf::trim();
  const void* address = gf::pinned_host_buffer<byte>(8 * mib).data();
  CHECK(gf::pinned_host_buffer<byte>(100).data() != address);
}

TEST_CASE("one GPU's cached blocks do not hide another's", "[cache]") {
  NEED_GPUS(2);
  gf::trim();
  const auto allocate = [] { return gf::pinned_host_buffer<byte>(4 * kib, gf::device{0}); };
  const void* address = allocate().data();
  {
    std::vector<gf::pinned_host_buffer<byte>> newer;
    while (newer.size() < 100) newer.emplace_back(4 * kib, gf::device{1});
  }
  CHECK(reallocate(address, allocate).data() == address);
}

TEST_CASE("the pinned cache keeps to its cap", "[cache]") {
  const gf::settings original = gf::current_settings();
  gf::settings capped = original;
  capped.pinned_cache = 2 * mib;
  gf::configure(capped);
  gf::trim();
  {
    std::vector<gf::pinned_host_buffer<byte>> buffers;
    while (buffers.size() < 6) buffers.emplace_back(mib);
  }
  const gf::pinned_host_buffer<byte> next(100);  // Destructors free nothing; an allocation may.
  CHECK(gf::held_memory().pinned_cache <= 2 * mib);
  gf::configure(original);
}

TEST_CASE("trim gives back everything that the library holds", "[cache]") {
  const gf::stream stream{gf::device{0}};
  const auto use_every_path = [&](std::size_t size) {
    for (const copy_case& what : every_path()) transfer{what, size}.run(stream);
  };
  use_every_path(100);
  gf::trim();
  const gpuferry_sim::resources before = simulated() ? sim()->live() : gpuferry_sim::resources{};

  use_every_path(300 * kib);
  CHECK(gf::held_memory().staging > 0);
  gf::trim();
  CHECK(gf::held_memory().staging == 0);
  CHECK(gf::held_memory().pinned_cache == 0);
  CHECK(gf::held_memory().awaiting_release == 0);
  if (simulated()) {
    CHECK(sim()->live().device_bytes == before.device_bytes);
    CHECK(sim()->live().pinned_bytes == before.pinned_bytes);
  }
}

TEST_CASE("destroyed buffers do not pile up in a program that never trims", "[cache]") {
  gf::trim();
  for (int i = 0; i < 24; ++i) {
    const gf::device_buffer<byte> buffer(4 * mib, gf::device{0});
    CHECK(gf::held_memory().awaiting_release <= 68 * mib);
  }
  gf::trim();
}

TEST_CASE("a pinned buffer for one GPU survives the reset of another", "[cache]") {
  NEED_GPUS(2);
  IN_FRESH_PROCESS();
  const bytes data = pattern(4 * kib, 1);
  (void)gf::pinned_host_buffer<byte>(data.size(), gf::device{0});
  REQUIRE(gf::held_memory().pinned_cache >= data.size());
  region host{{kind::pinned, 1}, data};
  region target{{kind::device, 1}, bytes(data.size())};

  must(cudaSetDevice(0));
  must(cudaDeviceReset());
  const gf::stream stream{gf::device{1}};
  copy_operands(target.all(), host.all(), stream);
  stream.synchronize();
  CHECK(memory_type(host.data()) == cudaMemoryTypeHost);
  CHECK_BYTES(target.read(), data);
}

TEST_CASE("a pinned buffer is not reused under the program's own copies", "[cache]") {
  const std::size_t size = GENERATE(4 * kib, 3 * mib);
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const gf::device_buffer<byte> target(4 * size, gf::device{0});
  gf::trim();
  bytes expected;
  gate stalled{stream};
  for (byte round = 0; round < 4; ++round) {
    gf::pinned_host_buffer<byte> source(size);
    std::fill(source.begin(), source.end(), round);
    must(cudaMemcpyAsync(const_cast<byte*>(target.data()) + round * size, source.data(), size,
                         cudaMemcpyDefault, stream.get()));
    expected.insert(expected.end(), size, round);
  }
  stalled.open();
  stream.synchronize();
  CHECK_BYTES(read_device(target.data(), target.size(), 0), expected);
}

TEST_CASE("a loop of pinned buffers beside an idle GPU pins only a few", "[cache]") {
  gf::trim();
  for (int round = 0; round < 300; ++round) (void)gf::pinned_host_buffer<byte>(mib);
  CHECK(gf::held_memory().pinned_cache <= 65 * mib);
}

}  // namespace
}  // namespace gpuferry_test
