// When ids and lists are read, and what bad ids on a GPU do.

#include <numeric>

#include "scatter/block_pool.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("ids on the GPU that write what another pair reads give an error", "[ids]") {
  const gf::stream stream{gf::device{0}};
  const unsigned on_gpu = GENERATE(1U, 2U, 3U);
  block_pool pool{{kind::device}, pool_form::layer_first, 2, 301, 64, 1};
  id_values from(300);
  std::iota(from.begin(), from.end(), 0);
  id_values to(300);
  std::iota(to.begin(), to.end(), 1);
  copy_with_ids(pool, pool, to, from, on_gpu, stream);
  CHECK_ERROR(gf::invalid_argument, stream.synchronize(), "destination id",
              "another pair's source");
  pool.expect(pool, {300}, {299});
  pool.check();

  CHECK_FALSE(copy_with_ids(pool, pool, {7, 8, 9, -1}, {1, 1, 9, 7}, on_gpu, stream).blocks_caller);
  stream.synchronize();
  pool.expect(pool, {7, 8}, {1, 1});
  pool.check();
}

TEST_CASE("ids on the GPU are checked on the host where the sides overlap askew", "[ids]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(640, 1);
  region memory{{kind::device}, data};
  const auto dst = gf::blocks(gf::device_span{memory.data() + 64, 576}, {.size = 64});
  const auto src = gf::blocks(gf::device_span{memory.data(), 640}, {.size = 64});
  const auto ids = ids_on_gpu<int>({0, 1}, stream);
  CHECK_ERROR(gf::invalid_argument, gf::copy_blocks(dst, src, ids, ids, stream), "overlap");
  CHECK_BYTES(memory.read(), data);
}

TEST_CASE_METHOD(two_pools, "ids in pinned memory are read in stream order", "[ids]") {
  const graphs_released_at_end released;
  const auto on_gpu = ids_on_gpu<int>({9, 2}, stream);
  gf::pinned_host_buffer<int> ids(2);
  const auto enqueue = [&] {
    gf::copy(ids, on_gpu, stream);
    gf::copy_blocks(dst.blocks(), src.blocks(), {1, 5}, ids, stream);
  };
  REQUIRE(gf::load_kernels(gf::device{0}));
  ids[0] = ids[1] = 0;
  if (GENERATE(false, true)) {
    graph{stream, enqueue}.run();
  } else {
    CHECK(gf::explain_blocks(dst.blocks(), src.blocks(), {1, 5}, ids, stream).blocks_caller);
    gate stalled{stream};
    stalled.open_soon();
    enqueue();
    stream.synchronize();
  }
  dst.expect(src, {1, 5}, {9, 2});
  dst.check();
}

TEST_CASE("the lists of a flat batch are read after the downloads that write them", "[ids]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(40, 1);
  const region src{{kind::device}, data};
  const region dst{{kind::device}, bytes(20)};
  const auto on_gpu = ids_on_gpu<int>({3, 1}, stream);
  const region list{{GENERATE(kind::pinned, kind::pageable, kind::managed)}, bytes(8)};
  const std::span ids{reinterpret_cast<int*>(list.data()), 2};
  const auto enqueue = [&] {
    gf::copy_blocks(gf::device_span{dst.data(), 20}, gf::device_span{src.data(), 40}, {0, 1}, ids,
                    10, stream);
  };
  REQUIRE(gf::load_kernels(gf::device{0}));
  if (list.where().what != kind::pageable) {
    const graph refused{stream,
                        [&] { CHECK_ERROR(gf::invalid_argument, enqueue(), "std::vector"); }};
  }
  gate stalled{stream};
  stalled.open_soon();
  gf::copy(ids, on_gpu, stream, async_form);
  enqueue();
  stream.synchronize();
  bytes expected(data.begin() + 30, data.end());
  expected.insert(expected.end(), data.begin() + 10, data.begin() + 20);
  CHECK_BYTES(dst.read(), expected);
}

TEST_CASE_METHOD(two_pools, "the next call on the stream reports a bad id, and queues nothing",
                 "[ids]") {
  const transfer next{{{kind::device}, {kind::pinned}}, 100};
  copy_with_ids(dst, src, {0}, {10}, 3, stream);
  must(cudaStreamSynchronize(stream.get()));
  CHECK_ERROR(gf::invalid_argument, next.copy(stream), "earlier copy_blocks", "source id 10");
  stream.synchronize();
  next.check_untouched();
  next.run(stream);
}

TEST_CASE_METHOD(two_pools, "a blocking download reports a bad id that is still queued", "[ids]") {
  const transfer download{{{kind::pageable}, {kind::device}}, 100};
  const auto bad = ids_on_gpu<int>({10}, stream);
  (void)gf::explain_blocks(dst.blocks(), src.blocks(), {0}, bad, stream);
  gate stalled{stream};
  gf::copy_blocks(dst.blocks(), src.blocks(), {0}, bad, stream);
  stalled.open_soon();
  CHECK_ERROR(gf::invalid_argument, download.copy(stream), "source id 10");
  download.check_untouched();
}

TEST_CASE("a bad id that no call has reported is printed at exit", "[ids]") {
  if (!scenario()) {
    CHECK(mentions(run_scenario("unreported").errors,
                   "at exit: an earlier copy_blocks met the source id 10"));
    return;
  }
  const two_pools pools;
  copy_with_ids(pools.dst, pools.src, {0}, {10}, 3, pools.stream);
  must(cudaStreamSynchronize(pools.stream.get()));
}

TEST_CASE("ids wait for an asynchronous download to any part of them", "[ids]") {
  if (!scenario()) {
    check_passed(run_scenario("here"));
    if (simulated()) check_passed(run_scenario("coherent", {"GPUFERRY_SIM=gh200"}));
    return;
  }
  two_pools pools;
  const auto on_gpu = ids_on_gpu<int>(id_values(128 * kib, 3), pools.stream);
  std::vector<int> ids(on_gpu.size() + 1);
  gate stalled{pools.stream};
  stalled.open_soon();
  gf::copy(std::span{ids}.subspan(1), on_gpu, pools.stream, async_form);
  gf::copy_blocks(pools.dst.blocks(), pools.src.blocks(), {1, 5}, std::span{ids}.first(2),
                  pools.stream);
  pools.stream.synchronize();
  pools.dst.expect(pools.src, {1, 5}, {0, 3});
  pools.dst.check();
}

}  // namespace
}  // namespace gpuferry_test
