// When a pageable source is read: in stream order, or during the call.

#include <list>

#include "support/all.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

constexpr gf::copy_options snapshot_form{.pageable = gf::pageable::snapshot};

TEST_CASE("an upload of any size reads what a host function has written", "[order]") {
  for (const std::size_t size : {std::size_t{1}, 4 * kib, mib, large}) {
    for (const kind to : {kind::device, kind::managed, kind::pinned}) {
      const gf::stream stream{gf::device{0}};
      region fresh{{kind::pageable}, pattern(size, 1)};
      region src{{kind::pageable}, bytes(size)};
      region dst{{to}, bytes(size)};
      own_work work;
      gate stalled{stream};
      work.copy(src, fresh, stream);
      stalled.open_soon();
      copy_operands(dst.all(), src.all(), stream);
      stream.synchronize();
      CHECK_BYTES(dst.read(), fresh.read());
    }
  }
}

TEST_CASE("an upload on a blocking stream reads what the legacy stream has written", "[order]") {
  const scoped_device current{0};
  cudaStream_t blocking = nullptr;
  must(cudaStreamCreate(&blocking));
  region fresh{{kind::pageable}, pattern(kib, 1)};
  region src{{kind::pageable}, bytes(kib)};
  region dst{{kind::device}, bytes(kib)};
  own_work work;
  gate stalled{gf::default_stream(gf::device{0})};
  work.copy(src, fresh, gf::default_stream(gf::device{0}));
  stalled.open_soon();
  copy_operands(dst.all(), src.all(), blocking);
  must(cudaStreamSynchronize(blocking));
  must(cudaStreamDestroy(blocking));
  CHECK_BYTES(dst.read(), fresh.read());
}

TEST_CASE("a snapshot is read during the call, which does not wait for the stream", "[snapshot]") {
  const gf::stream stream{gf::device{second_gpu()}};
  for (const std::size_t size : {std::size_t{100}, mib, 9 * mib + 5}) {
    for (const kind to : {kind::device, kind::managed}) {
      CAPTURE(size, place{to});
      const bytes data = pattern(size, 1);
      region src{{kind::pageable}, bytes(size)};
      region dst{{to}, bytes(size)};
      copy_operands(dst.all(), src.all(), stream, snapshot_form);
      stream.synchronize();
      CHECK_FALSE(explain_operands(dst.all(), src.all(), stream, snapshot_form).blocks_caller);
      src.write(data);
      gate stalled{stream};
      CHECK_FALSE(explain_operands(dst.all(), src.all(), stream, snapshot_form).blocks_caller);
      copy_operands(dst.all(), src.all(), stream, snapshot_form);
      src.write(bytes(size));
      stalled.open();
      stream.synchronize();
      CHECK_BYTES(dst.read(), data);
    }
  }
}

TEST_CASE("a snapshot of few pieces or many does not wait for the stream", "[snapshot]") {
  const std::size_t count =
      GENERATE(std::size_t{2}, std::size_t{4}, std::size_t{5}, std::size_t{20});
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(count * kib, 1);
  bytes src(data.size());
  gf::device_buffer<byte> dst(data.size(), gf::device{0});
  std::vector<gf::piece> reversed;
  bytes expected;
  for (std::size_t place = 0; place < count; ++place) {
    const std::size_t from = (count - 1 - place) * kib;
    reversed.push_back({place * kib, from, kib});
    const std::span part = std::span{data}.subspan(from, kib);
    expected.insert(expected.end(), part.begin(), part.end());
  }
  gf::copy_batch(dst, src, reversed, stream, snapshot_form);
  stream.synchronize();
  std::ranges::copy(data, src.begin());
  gate stalled{stream};
  CHECK_FALSE(gf::explain_batch(dst, src, reversed, stream, snapshot_form).blocks_caller);
  gf::copy_batch(dst, src, reversed, stream, snapshot_form);
  std::ranges::fill(src, byte{0});
  stalled.open();
  gf::copy(src, dst, stream);
  CHECK_BYTES(src, expected);
}

TEST_CASE("a snapshot waits for the stream when staging runs out, and a download blocks",
          "[snapshot]") {
  const std::size_t limit = GENERATE(std::size_t{0}, 80 * kib, mib);
  const scoped_budget budget{limit};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(3 * mib, 1);
  bytes host = data;
  gf::device_buffer<byte> buffer(data.size(), gf::device{0});
  gate stalled{stream};
  stalled.open_soon();
  gf::copy(buffer, host, stream, snapshot_form);
  CHECK(gf::held_memory().staging <= limit);
  std::fill(host.begin(), host.end(), byte{0});
  gf::copy(host, buffer, stream, snapshot_form);
  CHECK_BYTES(host, data);
}

TEST_CASE("a graph reads a pageable source after its own earlier work", "[graphs]") {
  const std::size_t size = GENERATE(std::size_t{100}, 9 * mib);
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  region fresh{{kind::pageable}, bytes(size)};
  region src{{kind::pageable}, bytes(size)};
  region dst{{kind::device}, bytes(size)};
  own_work work;
  const graph replay{stream, [&] {
                       work.copy(src, fresh, stream);
                       CHECK_ERROR(
                           gf::invalid_argument,
                           copy_operands(dst.all(), src.all(), stream, {.path = gf::path::uva}),
                           "snapshot");
                       copy_operands(dst.all(), src.all(), stream);
                     }};
  for (const std::uint64_t seed : {1U, 2U}) {
    fresh.write(pattern(size, seed));
    replay.run();
    CHECK_BYTES(dst.read(), pattern(size, seed));
  }
}

TEST_CASE("on a coherent machine, an upload to managed memory follows a copy on the host",
          "[order]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS("GPUFERRY_SIM=gh200");
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(256 * kib, 1);
  bytes between(data.size());
  region managed{{kind::managed}, between};
  gate stalled{stream};
  gf::copy(between, data, stream, async_form);
  copy_operands(managed.all(), std::span{between}, stream, async_form);
  stalled.open();
  stream.synchronize();
  CHECK_BYTES(managed.read(), data);
}

}  // namespace
}  // namespace gpuferry_test
