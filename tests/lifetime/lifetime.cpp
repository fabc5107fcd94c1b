#include <optional>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t lifetime_size = 70'001;

/// Allocates and overwrites memory like `where`, which spoils any that was reused too early.
void scribble_on_new_memory(place where, gf::stream_ref stream) {
  region fresh{where, lifetime_size, stream};
  if (where.on_gpu()) {
    gf::fill(std::get<gf::device_span<byte>>(fresh.all()), byte{0xee}, stream);
  } else {
    std::memset(fresh.data(), 0xee, fresh.size());
  }
}

TEST_CASE("buffers destroyed with copies in flight are neither reused nor freed", "[lifetime]") {
  const bool destroy_stream = GENERATE(false, true);
  const bytes data = pattern(lifetime_size, 1);
  for (const copy_case& what : every_path()) {
    if (!what.returns_early() || what.has(kind::pageable)) continue;
    CAPTURE(what, destroy_stream);
    std::optional<gf::stream> owner{std::in_place, gf::device{second_gpu()}};
    cudaStream_t borrowed = owner->get();
    const gf::stream src_side{gf::device{what.src.device}};
    const gf::stream dst_side{gf::device{what.dst.device}};
    region result{{what.dst.on_gpu() ? kind::pinned : kind::device}, bytes(data.size())};
    std::optional<region> src{std::in_place, what.src, data};
    std::optional<region> dst{std::in_place, what.dst, bytes(data.size())};
    (void)explain_operands(dst->all(), src->all(), borrowed, what.options);

    gate stalled{borrowed};
    copy_operands(dst->all(), src->all(), borrowed, what.options);
    copy_operands(result.all(), dst->all(), borrowed);
    const gf::event done = owner->record();
    if (destroy_stream) owner.reset();
    src.reset();
    dst.reset();

    stalled.open_soon();  // An allocation may block.
    scribble_on_new_memory(what.src, src_side);
    scribble_on_new_memory(what.dst, dst_side);
    gf::trim();
    done.synchronize();
    CHECK_BYTES(result.read(), data);
  }
}

TEST_CASE("a buffer outlives its copies on every stream that used it", "[lifetime]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const place where{GENERATE(kind::device, kind::pool, kind::pinned)};
  const bytes data = pattern(lifetime_size, 1);
  const gf::stream slow{gf::device{second_gpu()}};
  const gf::stream side{gf::device{0}};
  region result{{kind::device}, bytes(data.size())};
  region other{{kind::device}, bytes(data.size())};
  std::optional<region> shared{std::in_place, where, data};

  gate stalled{slow};
  copy_operands(result.all(), shared->all(), slow);
  for (std::size_t later = 0; later < 6; ++later) {
    copy_operands(other.part(0, 10), shared->part(0, 10), side.get());
    const gf::stream brief{gf::device{0}};
    copy_operands(other.part(10 + later, 1), shared->part(0, 1), brief);
  }
  shared.reset();
  stalled.open_soon();
  scribble_on_new_memory(where, side);
  gf::trim();
  slow.synchronize();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("used_on keeps a buffer for the caller's own work", "[lifetime]") {
  const bytes data = pattern(lifetime_size, 1);
  const gf::stream own{gf::device{0}};
  const gf::stream side{gf::device{0}};
  const place where{GENERATE(kind::device, kind::pool)};
  region result{{kind::pinned}, bytes(data.size())};
  auto buffer = where.what == kind::pool ? gf::device_buffer<byte>(data.size(), side)
                                         : gf::device_buffer<byte>(data.size(), gf::device{0});
  gf::copy(buffer, data, side);
  side.synchronize();

  gate stalled{own};
  must(cudaMemcpyAsync(result.data(), buffer.data(), data.size(), cudaMemcpyDefault, own.get()));
  buffer.used_on(own);
  buffer = {};
  stalled.open_soon();
  scribble_on_new_memory(where, side);
  gf::trim();
  own.synchronize();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("a copy on another stream waits for a pool buffer's allocation", "[lifetime]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream allocating{gf::device{0}};
  const gf::stream copying{gf::device{second_gpu()}};
  const bytes data = pattern(lifetime_size, 1);
  region source{{kind::pinned}, data};

  gate stalled{allocating};
  region buffer{{kind::pool}, data.size(), allocating};
  copy_operands(buffer.all(), source.all(), copying);
  CHECK_FALSE(copying.ready());
  stalled.open_soon();
  copying.synchronize();
  CHECK_BYTES(buffer.read(), data);
}

TEST_CASE("copies and destructors never call a blocking free", "[lifetime]") {
  NEED_SIMULATOR();
  const scoped_budget budget{256 * kib};
  for (const copy_case& what : every_path()) {
    CAPTURE(what);
    {
      const gf::stream stream{gf::device{0}};
      const transfer small{what, 100};
      const transfer bigger{what, 300 * kib};
      sim()->reset_calls();
      small.run(stream);
      bigger.run(stream);
    }
    CHECK(sim()->blocking_frees() == 0);
  }
}

TEST_CASE("memory awaiting release is reclaimed before an allocation fails", "[lifetime]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  sim()->limit_device_memory(0, 7 * mib);
  sim()->limit_pinned_memory(7 * mib);
  const gf::stream stream{gf::device{0}};
  std::size_t size = 4 * mib;
  for (const kind what : {kind::device, kind::device, kind::pool, kind::pool, kind::device}) {
    std::optional<gate> stalled;
    {
      region on_gpu{{what}, size, stream};
      region on_host{{kind::pinned}, size, stream};
      stalled.emplace(stream);
      copy_operands(on_gpu.part(0, 100), on_host.part(0, 100), stream);
    }
    size += 64 * kib;
  }
  const gf::device_buffer<byte> held(4 * mib, gf::device{0});
  CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(4 * mib, gf::device{0}), "device 0");
}

TEST_CASE("used_on during a capture covers the stream's later work too", "[lifetime]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const bytes data = pattern(lifetime_size, 1);
  const gf::stream own{gf::device{0}};
  const gf::stream side{gf::device{0}};
  region result{{kind::foreign_pinned}, bytes(data.size())};
  gf::device_buffer<byte> buffer(data.size(), side);
  gf::copy(buffer, data, side);
  side.synchronize();
  {
    const gf::device_buffer<byte> witness(1, gf::device{0});
    const graph captured{own, [&] {
                           buffer.used_on(own);
                           witness.used_on(own);
                         }};
  }
  REQUIRE(eventually([] {  // CUDA lets go of a destroyed graph's buffers in its own time.
    gf::trim();
    return gf::held_memory().awaiting_release == 0;
  }));

  gate stalled{own};
  must(cudaMemcpyAsync(result.data(), buffer.data(), data.size(), cudaMemcpyDefault, own.get()));
  buffer = {};
  stalled.open_soon();
  scribble_on_new_memory({kind::pool}, side);
  side.synchronize();
  own.synchronize();
  CHECK_BYTES(result.read(), data);
}

}  // namespace
}  // namespace gpuferry_test
