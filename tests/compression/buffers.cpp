#include "compression/values.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t few = 40 * tile + 5;

TEST_CASE("only the stored bytes cross the link") {
  NEED_SIMULATOR();
  const gf::stream stream{gf::device{0}};
  for (const std::size_t count : {few, many}) {
    const gpu_values<bf16> values{mixture<bf16>(count)};
    gf::compressed_host_buffer<bf16> parked(count);
    reset_traffic();
    gf::copy(parked, values.span(), stream);
    gf::copy(values.span(), parked, stream);
    stream.synchronize();
    CHECK(ratio(sim()->device_to_host_bytes(0), parked.stored_bytes()) < 1.015);
    CHECK(sim()->host_to_device_bytes(0) == parked.stored_bytes());
    CHECK(parked.stored_bytes() < parked.size_bytes() * 9 / 10);
  }
}

TEST_CASE("a compressed buffer takes each kind of GPU memory, on a stream of any GPU") {
  const gf::stream stream{gf::device{0}};
  for (const place where : {place{kind::pool}, place{kind::foreign_device}, place{kind::managed},
                            place{kind::device, second_gpu()}}) {
    for (const std::size_t count : {few, where.what == kind::device ? many : tile}) {
      CAPTURE(where, count);
      const bytes contents = mixture<bf16>(count);
      const gpu_values<bf16> src{contents, where};
      const gpu_values<bf16> dst{bytes(contents.size()), where};
      gf::compressed_host_buffer<bf16> parked(count);
      gf::copy(parked, src.span(), stream.get());
      gf::copy(dst.span(), std::as_const(parked), stream.get());
      stream.synchronize();
      dst.check(contents);
    }
  }
}

TEST_CASE("compressed copies keep their place in a stream, and return at once") {
  const gf::stream stream{gf::device{0}};
  for (const std::size_t count : {few, many}) {
    const bytes first = mixture<bf16>(count, 1);
    const bytes second = mixture<bf16>(count, 2);
    const gpu_values<bf16> a{first};
    const gpu_values<bf16> b{second};
    const gpu_values<bf16> work{bytes(first.size())};
    gf::compressed_host_buffer<bf16> parked(count);
    gf::copy(parked, work.span(), stream);
    gf::copy(work.span(), parked, stream);
    stream.synchronize();

    gate stalled{stream};
    gf::copy(work.span(), a.span(), stream);
    gf::copy(parked, work.span(), stream);
    gf::copy(a.span(), b.span(), stream);
    gf::copy(b.span(), parked, stream);
    gf::copy(parked, a.span(), stream);
    gf::copy(work.span(), parked, stream);
    stalled.open_soon();
    CHECK(parked.stored_bytes() > parked.size_bytes() * 3 / 4);  // It waits for the noise.
    stream.synchronize();
    b.check(first);
    work.check(second);
  }
}

TEST_CASE("parts are written and read apart from each other") {
  const gf::stream stream{gf::device{0}};
  bytes contents = weights<float>(few);
  auto parked = compressed<float>(contents, stream);
  for (const auto& [offset, count] :
       {std::pair{3 * tile, 2 * tile}, std::pair{39 * tile, tile + 5}, std::pair{few, 0UL}}) {
    const bytes part = noise<float>(count, 9);
    const gpu_values<float> src{part};
    const gpu_values<float> dst{bytes(part.size())};
    parked.shrink_to_fit();
    gf::copy(parked.subspan(offset, count), src.span(), stream);
    gf::copy(dst.span(), parked.subspan(offset).first(count), stream);
    std::copy(part.begin(), part.end(), contents.data() + offset * sizeof(float));
    check_holds(parked, contents, stream);
    dst.check(part);
  }
}

TEST_CASE("shrink_to_fit gives back the room, and a later write takes it again") {
  const gf::stream stream{gf::device{0}};
  const bytes contents = weights<bf16>(mib);
  auto parked = compressed<bf16>(contents, stream);
  const gf::compressed_span<bf16> view = parked;
  const std::size_t full = parked.capacity_bytes();
  CHECK(ratio(full, contents.size()) < 1.025);
  const std::size_t pinned = simulated() ? sim()->live().pinned_bytes : 0;
  parked.shrink_to_fit();
  CHECK(parked.capacity_bytes() == parked.stored_bytes());
  CHECK(ratio(parked.capacity_bytes(), contents.size()) < 0.72);
  if (simulated()) CHECK(pinned - sim()->live().pinned_bytes > contents.size() / 4);
  parked.shrink_to_fit();
  check_holds(parked, contents, stream);

  const bytes random = noise<bf16>(mib);
  const gpu_values<bf16> src{random};
  gf::copy(view, src.span(), stream);
  parked.shrink_to_fit();
  CHECK(ratio(parked.capacity_bytes(), random.size()) < 1.01);
  check_holds(parked, random, stream);
}

TEST_CASE("a buffer that was never written is safe to read, whatever its memory held") {
  const gf::stream stream{gf::device{0}};
  for_each_float_type([&]<class T>(T /*type*/) {
    const gpu_values<T> dst{bytes(sizeof(T) * few)};
    const double most_share = std::is_same_v<T, bf16> ? 0.75 : 0.95;
    for (const int dirt : {0xFF, 0x55}) {
      {
        gf::pinned_host_buffer<byte> dirty(gf::compressed_host_buffer<T>(few).stored_bytes());
        std::memset(dirty.data(), dirt, dirty.size());
      }
      std::vector<gf::compressed_host_buffer<T>> fresh;
      while (fresh.size() < 3) gf::copy(dst.span(), fresh.emplace_back(few), stream);
      CHECK_NOTHROW(stream.synchronize());
      CHECK(ratio(fresh.back().stored_bytes(), sizeof(T) * few) < most_share);
    }
  });
}

TEST_CASE("a compressed buffer may be destroyed with copies in flight") {
  const gf::stream stream{gf::device{0}};
  for (const std::size_t count : {few, many}) {
    const bytes contents = mixture<bf16>(count);
    const gpu_values<bf16> dst{bytes(contents.size())};
    auto parked = compressed<bf16>(contents, stream);
    parked.shrink_to_fit();
    check_holds(parked, contents, stream);
    gate stalled{stream};
    gf::copy(dst.span(), parked, stream.get());
    parked = {};
    CHECK(gf::held_memory().awaiting_release > contents.size() / 2);
    stalled.open_soon();
    gf::trim();
    stream.synchronize();
    dst.check(contents);
  }
  gf::trim();
  CHECK(gf::held_memory().awaiting_release == 0);
}

TEST_CASE("a graph replays compressed copies, and keeps the buffer") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  for (const std::size_t count : {few, many}) {
    const bytes first = weights<bf16>(count);
    const bytes second = mixture<bf16>(count);
    gpu_values<bf16> src{first};
    const gpu_values<bf16> dst{bytes(first.size())};
    auto parked = compressed<bf16>(first, stream);
    parked.shrink_to_fit();
    const graph read{stream, [&] { gf::copy(dst.span(), parked, stream); }};
    read.run();
    dst.check(first);

    const graph write{stream, [&] { gf::copy(parked, src.span(), stream); }};
    const std::size_t held = parked.capacity_bytes();
    parked.shrink_to_fit();
    CHECK(parked.capacity_bytes() == held);
    parked = {};
    gf::trim();
    src.write(second);
    write.launch();
    read.run();
    dst.check(second);
  }
}

TEST_CASE("compressed copies keep to the settings' SMs, and need no scratch") {
  const gf::stream stream{gf::device{0}};
  const bytes contents = mixture<bf16>(many);
  const gpu_values<bf16> values{contents};
  gf::compressed_host_buffer<bf16> parked(many);
  for (const std::size_t budget : {0UL, 3 * mib, 64 * mib}) {
    CAPTURE(budget);
    const scoped_settings few_sms{[&](gf::settings& chosen) {
      chosen.max_sms = 2;
      chosen.scratch_budget = budget;
    }};
    gf::trim();
    const gf::route taken = gf::explain(parked, values.span(), stream);
    CHECK(taken.compressed);
    CHECK(taken.engine == gf::engine::kernel);
    CHECK(taken.sms == 2);
    CHECK(mentions(taken.reason, budget == 0 ? "no memory to spare" : "in scratch"));
    gf::copy(parked, values.span(), stream, {.priority = gf::priority::background});
    check_holds(parked, contents, stream);
    CHECK(gf::held_memory().scratch <= budget);
    if (simulated()) CHECK(sim()->last_launch().blocks == 2);
  }
  CHECK(mentions(gf::explain(values.span(), parked, {.priority = gf::priority::urgent}).reason,
                 "reaches the host itself"));
}

TEST_CASE("threads write and read their own parts of one shrunk buffer", "[threads]") {
  constexpr std::size_t threads = 4;
  constexpr std::size_t each = 16 * tile;
  const gf::stream stream{gf::device{0}};
  const bytes contents = mixture<bf16>(threads * each);
  const gpu_values<bf16> src{contents};
  const gpu_values<bf16> dst{bytes(contents.size())};
  gf::compressed_host_buffer<bf16> parked(threads * each);
  parked.shrink_to_fit();
  on_threads(threads, [&](std::size_t index) {
    const gf::stream own{gf::device{0}};
    const auto part = parked.subspan(index * each, each);
    gf::copy(part, src.span().subspan(index * each, each), own);
    gf::copy(dst.span().subspan(index * each, each), part, own);
    own.synchronize();
  });
  dst.check(contents);
}

}  // namespace
}  // namespace gpuferry_test
