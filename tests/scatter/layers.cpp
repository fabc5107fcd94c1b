// Layers of blocks, with their ids on the host or on a GPU.

#include <cstdint>
#include <list>

#include "scatter/block_pool.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("layers of blocks move in every way, with either list on either side", "[layers]") {
  const gf::stream stream{gf::device{0}};
  id_values to = spread_ids(6, 9, 1), from = spread_ids(6, 11, 3);
  to[1] = from[4] = -1;
  unsigned turn = 0;
  for (const way& by : every_way()) {
    for (unsigned on_gpu = 0; on_gpu < 4; ++on_gpu, ++turn) {
      const std::size_t size = std::array<std::size_t, 5>{64, 37, 4, 1000, 3}[turn % 5];
      CAPTURE(by, on_gpu, turn);
      block_pool dst{by.dst.where, static_cast<pool_form>(turn % 3), 3, 9, size, 1};
      block_pool src{by.src.where, static_cast<pool_form>(turn / 3 % 3), 3, 11, size, 2};
      const gf::route route = copy_with_ids(dst, src, to, from, on_gpu, stream, by.options);
      stream.synchronize();
      dst.expect(src, to, from);
      dst.check();
      if (on_gpu != 0 && (by.pageable() || by.options.kernels == gf::kernels::never)) {
        CHECK(route.blocks_caller);
        CHECK(mentions(route.reason, "ids to the host"));
      }
    }
  }
}

TEST_CASE("many layers, many ids and large blocks take few launches", "[layers]") {
  struct sizes {
    std::size_t layers, pairs, size, launches;
  };
  const gf::stream stream{gf::device{0}};
  for (const sizes each : {sizes{130, 5, 16, 2}, sizes{2, 300, 48, 1}, sizes{2, 3, 40'000, 1}}) {
    for (const unsigned on_gpu : {0U, 1U, 3U}) {
      CAPTURE(each.layers, on_gpu);
      block_pool dst{
          {kind::pinned}, pool_form::block_first, each.layers, each.pairs + 1, each.size, 1};
      block_pool src{
          {kind::device}, pool_form::operand_each, each.layers, each.pairs + 3, each.size, 2};
      const id_values to = spread_ids(each.pairs, each.pairs, 0),
                      from = spread_ids(each.pairs, each.pairs + 3, 2);
      if (simulated()) sim()->reset_calls();
      CHECK(copy_with_ids(dst, src, to, from, on_gpu, stream, with_kernels).engine ==
            gf::engine::kernel);
      if (simulated()) CHECK(launches() == each.launches);
      stream.synchronize();
      dst.expect(src, to, from);
      dst.check();
    }
  }
}

TEST_CASE("with no pinned memory for tables, the host's ids go a few at a time", "[layers]") {
  const scoped_budget none{0};
  const gf::stream stream{gf::device{0}};
  block_pool dst{{kind::device}, pool_form::layer_first, 2, 800, 8, 1};
  block_pool src{{kind::device}, pool_form::layer_first, 2, 800, 8, 2};
  const id_values to = spread_ids(600, 800, 0), from = spread_ids(600, 800, 9);
  copy_with_ids(dst, src, to, from, 2, stream);
  stream.synchronize();
  dst.expect(src, to, from);
  dst.check();
}

TEST_CASE_METHOD(two_pools, "ids on the GPU are read in stream order, and outlive their buffer",
                 "[layers]") {
  const id_values to{1, 5}, from{9, 2};
  gf::pinned_host_buffer<std::int64_t> later(2);
  auto ids = ids_on_gpu<std::int64_t>({0, 0}, stream);
  CHECK_FALSE(gf::explain_blocks(dst.blocks(), src.blocks(), to, ids, stream).blocks_caller);
  {
    const gate stalled{stream};
    gf::copy(ids, later, stream);
    gf::copy_blocks(dst.blocks(), src.blocks(), to, ids, stream);
    ids = {};
    std::copy(from.begin(), from.end(), later.begin());
  }
  stream.synchronize();
  dst.expect(src, to, from);
  dst.check();
}

TEST_CASE("a graph reads ids on the GPU afresh at each launch", "[layers]") {
  const graphs_released_at_end released;
  two_pools pools;
  const gf::stream& stream = pools.stream;
  block_pool &dst = pools.dst, &src = pools.src;
  auto to = ids_on_gpu<std::int32_t>({0, 1}, stream);
  auto from = ids_on_gpu<std::int32_t>({0, 1}, stream);
  REQUIRE(gf::load_kernels(gf::device{0}));
  const graph replay{stream, [&] {
                       CHECK_ERROR(gf::invalid_argument,
                                   gf::copy_blocks(dst.blocks(), src.blocks(), to, from, stream,
                                                   {.kernels = gf::kernels::never}),
                                   "graph", "std::vector");
                       gf::copy_blocks(dst.blocks(), src.blocks(), to, from, stream);
                     }};
  gf::trim();
  for (const std::vector<int>& ids : {std::vector{7, 2}, std::vector{-1, 4}}) {
    gf::copy(to, ids, stream);
    replay.run();
    dst.expect(src, {ids.begin(), ids.end()}, {0, 1});
    dst.check();
  }
  gf::copy(to, std::vector{8, -1}, stream);
  CHECK_ERROR(gf::invalid_argument, replay.run(), "graph", "id 8");
}

TEST_CASE_METHOD(
    two_pools,
    "an id on the GPU that is out of range moves nothing, and its stream reports it once",
    "[layers]") {
  const gf::copy_options options{.kernels = GENERATE(gf::kernels::automatic, gf::kernels::never)};
  const gf::stream other{gf::device{0}};
  copy_with_ids(dst, src, {0, 1, -1, 3}, {4, 10, 99, 5}, 3, stream, options);
  must(cudaStreamSynchronize(stream.get()));
  gf::trim();
  CHECK_NOTHROW(other.synchronize());
  CHECK_ERROR(gf::invalid_argument, stream.synchronize(), "source id 10", "pair 1", "out of range");
  CHECK_NOTHROW(stream.synchronize());
  dst.expect(src, {0, 3}, {4, 5});
  dst.check();

  const auto huge = ids_on_gpu<std::uint64_t>({-1}, stream);
  gf::copy_blocks(dst.blocks(), src.blocks(), huge, {0}, stream.get(), options);
  CHECK_ERROR(gf::invalid_argument, stream.synchronize(), "destination id 18446744073709551615");
  dst.check();
}

TEST_CASE_METHOD(two_pools, "each of many streams reports its own id", "[layers]") {
  const auto bad = ids_on_gpu<std::int32_t>({77}, stream);
  stream.synchronize();
  std::vector<gf::stream> streams;
  for (int made = 0; made < 1100; ++made) {
    const gf::stream& next = streams.emplace_back(gf::device{0});
    gf::copy_blocks(dst.blocks(), src.blocks(), bad, {0}, next);
    must(cudaStreamSynchronize(next.get()));
  }
  for (const gf::stream& each : streams)
    CHECK_ERROR(gf::invalid_argument, each.synchronize(), "id 77");
}

TEST_CASE_METHOD(two_pools, "blocks move within one pool", "[layers]") {
  gf::copy_blocks(src.blocks(), src.blocks(), {0, 1}, {5, 5}, stream);
  stream.synchronize();
  src.expect(src, {0, 1}, {5, 5});
  src.check();
}

TEST_CASE_METHOD(two_pools, "bad layers and ids are refused by their numbers, with nothing copied",
                 "[layers]") {
  const gf::block_span<byte> to = dst.blocks(), from = src.blocks();
  CHECK((to.layers() == 4 && to.size() == 8 && from.size() == 10));
  gf::device_buffer<byte> memory(4 * 320, gf::device{0});
  const auto ids = ids_on_gpu<std::int32_t>({0, 1}, stream);
  const auto narrow = ids_on_gpu<std::int16_t>({0, 1}, stream);
  const auto layers = [&](const std::vector<std::size_t>& starts) {
    std::vector<gf::device_span<byte>> each;
    each.reserve(starts.size());
    for (const std::size_t start : starts)
      each.push_back(memory.subspan(start, start == 900 ? 64 : 256));
    return gf::blocks(each, {.size = 32});
  };
  using bad = gf::invalid_argument;
  CHECK_ERROR(bad,
              gf::copy_blocks(to, gf::blocks(memory, {.size = 32, .layers = 2}), {0}, {0}, stream),
              "4 layers", "source 2");
  CHECK_ERROR(bad,
              gf::copy_blocks(to, gf::blocks(memory, {.size = 16, .layers = 4}), {0}, {0}, stream),
              "block sizes", "32", "16");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, {0}, ids, stream), "numbers of ids");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, {0, 8}, ids, stream), "pair 1", "destination id 8",
              "8 blocks");
  CHECK_ERROR(bad, gf::copy_blocks(to, layers({0, 300, 900, 600}), {0, 1}, {0, 2}, stream),
              "pair 1", "layer 2 has 2 blocks");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, {0}, std::vector{SIZE_MAX}, stream), "pair 0",
              "18446744073709551615");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, {3, -1, 3}, {0, 1, 2}, stream), "pair 0 and pair 2");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, {3, 3}, ids, stream), "pair 0 and pair 1");
  CHECK_ERROR(bad, gf::copy_blocks(from, from, {1, 2}, {0, 1}, stream), "destination of pair 0",
              "source of pair 1");
  CHECK_ERROR(bad, gf::copy_blocks(layers({0, 300, 600, 310}), from, ids, ids, stream),
              "layer 1 and layer 3");
  CHECK_ERROR(
      bad,
      gf::copy_blocks(layers({0, 300, 600, 1000}), layers({1000, 0, 300, 600}), {1}, {1}, stream),
      "pair 0");
  CHECK_ERROR(bad, gf::copy_blocks(to, from, narrow, ids, stream), "32 or 64 bits");
  CHECK_ERROR(bad, gf::blocks(memory, {}), "size");
  CHECK_ERROR(bad, gf::blocks(memory, {.size = 8, .stride = 4}), "stride");
  CHECK_ERROR(bad, gf::blocks(memory, {.size = 8, .layers = 3}), "equal layers");
  CHECK_ERROR(bad, gf::blocks(memory, {.size = 8, .layers = 3, .layer_stride = 640}), "layer 2");
  CHECK_ERROR(bad, gf::blocks(memory, {.size = 8, .stride = 16, .layers = 3, .layer_stride = 8}),
              "overlap");
  stream.synchronize();
  dst.check();
  src.check();
}

TEST_CASE("each GPU's ids may lie on it", "[layers]") {
  NEED_GPUS(2);
  const gf::stream stream{gf::device{0}};
  block_pool dst{{kind::device, 1}, pool_form::layer_first, 2, 4, 64, 1};
  block_pool src{{kind::device, 0}, pool_form::layer_first, 2, 4, 64, 2};
  const auto to = ids_on_gpu<std::int32_t>({3, 0}, stream, 1);
  const auto from = ids_on_gpu<std::int32_t>({1, 2}, stream, 0);
  CHECK(gf::explain_blocks(dst.blocks(), src.blocks(), to, from, stream).blocks_caller ==
        !direct(0, 1));
  gf::copy_blocks(dst.blocks(), src.blocks(), to, from, stream);
  stream.synchronize();
  dst.expect(src, {3, 0}, {1, 2});
  dst.check();
}

TEST_CASE("failing each call of a copy of layers gives an error or the right bytes", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const id_values to = spread_ids(70, 71, 0), from = spread_ids(70, 72, 1);
  for (const kind where : {kind::pinned, kind::pageable}) {
    sweep([&](injected_failure failure) {
      block_pool dst{{where}, pool_form::block_first, 2, 71, 16, 1};
      block_pool src{{kind::device}, pool_form::operand_each, 2, 72, 16, 2};
      const auto ids = ids_on_gpu<std::int32_t>(from, stream);
      const bool returned = failure.survives(
          [&] { gf::copy_blocks(dst.blocks(), src.blocks(), to, ids, stream.get()); });
      stream.synchronize();
      dst.expect(src, to, from);
      if (returned) dst.check();
    });
  }
}

}  // namespace
}  // namespace gpuferry_test
