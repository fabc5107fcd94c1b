#include <optional>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a registration pins memory for its scope", "[registration]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> buffer(large, gf::device{0});
  bytes host = pattern(large, 1);
  {
    const gf::host_registration pin{host};
    CHECK(memory_type(host.data()) == cudaMemoryTypeHost);
    CHECK(memory_type(&host.back()) == cudaMemoryTypeHost);
    const gf::route route = gf::explain(buffer, host, stream);
    CHECK(route.path == gf::path::uva);
    CHECK_FALSE(route.blocks_caller);
    gf::copy(buffer, host, stream);
    stream.synchronize();
    CHECK_BYTES(read_device(buffer.data(), large, 0), host);
  }
  CHECK(memory_type(host.data()) == cudaMemoryTypeUnregistered);
  CHECK(gf::explain(buffer, host, stream).path == gf::path::host_staged);
}

TEST_CASE("ending a registration waits for its copies, on any device", "[registration]") {
  const gf::stream stream{gf::device{second_gpu()}};
  const bytes data = pattern(100 * kib, 1);
  region source{{kind::device, second_gpu()}, data};
  bytes host(data.size());
  std::optional<gf::host_registration> pin{std::in_place, host};

  gate stalled{stream};
  copy_operands(std::span{host}, source.all(), stream);
  stalled.open_soon();
  pin.reset();
  CHECK_BYTES(host, data);
}

TEST_CASE("a moved registration unpins once, at the end", "[registration]") {
  bytes host(10'000);
  std::optional<gf::host_registration> first{std::in_place, host};
  {
    const gf::host_registration second = std::move(*first);
    first.reset();
    CHECK(memory_type(host.data()) == cudaMemoryTypeHost);
  }
  CHECK(memory_type(host.data()) == cudaMemoryTypeUnregistered);
}

TEST_CASE("other code's registration survives an attempt to register again", "[registration]") {
  bytes host(10'000);
  must(cudaHostRegister(host.data(), host.size(), cudaHostRegisterDefault));
  try {
    const gf::host_registration again{host};
  } catch (const gf::error& error) {
    CHECK(mentions(error.what(), "already"));
  }
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK(cudaHostUnregister(host.data()) == cudaSuccess);
}

TEST_CASE("an upload waits for a download into a registration in its middle", "[registration]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(4 * kib, 1);
  region source{{kind::device}, data};
  bytes host(5 * data.size());
  region target{{kind::device}, host};
  const std::span middle = std::span{host}.subspan(2 * data.size(), data.size());
  const gf::host_registration pin{middle};
  const gf::copy_options options{.path = GENERATE(gf::path::automatic, gf::path::uva)};

  gate stalled{stream};
  copy_operands(middle, source.all(), stream);
  stalled.open_soon();
  copy_operands(target.all(), std::span{host}, stream, options);
  stream.synchronize();
  CHECK_BYTES(middle, data);
  CHECK_BYTES(target.read(), host);
}

TEST_CASE("ending a registration waits for a stream that has begun capturing", "[registration]") {
  const scoped_behaviour frees{behaviour::free_waits_for_peers, false};
  const scoped_device current{0};
  const gf::stream stream{gf::device{second_gpu()}};
  const bytes data = pattern(100 * kib, 1);
  region source{{kind::device, second_gpu()}, data};
  bytes host(data.size());
  std::optional<gf::host_registration> pin{std::in_place, host};

  gate stalled{stream};
  copy_operands(std::span{host}, source.all(), stream);
  const graph captured{stream, [&] {
                         stalled.open_soon();
                         pin.reset();
                         CHECK_BYTES(host, data);
                       }};
}

TEST_CASE("a temporary container that is pinned has been read on return", "[registration]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(5001, 1);
  gf::device_buffer<byte> buffer(data.size(), gf::device{0});
  bytes host = data;
  const std::span storage{host};
  const gf::host_registration pin{storage};

  gate stalled{stream};
  stalled.open_soon();
  gf::copy(buffer, std::move(host), stream);
  std::fill(storage.begin(), storage.end(), byte{0});
  stream.synchronize();
  CHECK_BYTES(read_device(buffer.data(), data.size(), 0), data);
}

TEST_CASE("memory stays pinned while either of two registrations lives", "[registration]") {
  bytes host(10'000);
  std::optional<gf::host_registration> first{std::in_place, host};
  std::optional<gf::host_registration> second{std::in_place, host};
  (GENERATE(true, false) ? first : second).reset();
  CHECK(memory_type(&host.back()) == cudaMemoryTypeHost);
  first.reset();
  second.reset();
  CHECK(memory_type(&host.back()) == cudaMemoryTypeUnregistered);
}

TEST_CASE("a registration of a part does not keep the whole range registered", "[registration]") {
  bytes host(10'000);
  std::optional<gf::host_registration> whole{std::in_place, host};
  const gf::host_registration part{std::span{host}.first(100)};
  whole.reset();
  CHECK(memory_type(&host.back()) == cudaMemoryTypeUnregistered);
}

}  // namespace
}  // namespace gpuferry_test
