// gf::exchange, and what explain says of collectives.

#include <list>

#include "routed_copy.hpp"
#include "scatter/view_pair.hpp"
#include "support/foreign_context.hpp"
#include "support/stream_order.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

/// Each GPU sends views to itself and to the next two, and flat pairs too.
struct neighbours {
  neighbours(const gpu_list& gpus, std::size_t rows, kind what = kind::device) {
    for (std::size_t from = 0; from < gpus.size(); ++from) {
      streams.emplace_back(gf::device{gpus[from]});
      for (std::size_t step = 0; step < 3; ++step) {
        const place src{what, gpus[from]}, dst{what, gpus[(from + step) % gpus.size()]};
        if (step != 2)
          each.emplace_back(dst, src, view_pair{16, {rows, 4}, {.padding = 1}, {{}, 1, 2}})
              .add_to(pairs);
        if (step == 1)
          each.emplace_back(dst, src, view_pair{3, {5, 2}, {{1, 0}}, {}}).add_to(pairs);
        if (step != 0) each.emplace_back(dst, src, view_pair{1, {1001}, {}, {}}).add_to(pairs);
      }
    }
  }

  /// Any one stream is behind all of an exchange.
  void check_arrived() const {
    streams.back().synchronize();
    for (const view_transfer& one : each) CHECK_BYTES(one.dst.read(), one.after());
  }

  void undo() {
    for (view_transfer& one : each) one.dst.write(one.before);
  }

  std::vector<gf::stream> streams;
  std::list<view_transfer> each;
  std::vector<gf::copy_pair> pairs;
};

gpu_list few_gpus() { return gpu_count() > 2 ? gpu_list{0, 2, 5} : every_gpu(); }

TEST_CASE("an exchange moves flat and strided pairs among all the GPUs", "[exchange]") {
  const gf::copy_options options =
      GENERATE(gf::copy_options{}, gf::copy_options{.kernels = gf::kernels::never},
               gf::copy_options{.priority = gf::priority::background},
               gf::copy_options{.path = gf::path::host_staged});
  neighbours all{every_gpu(), 20, GENERATE(kind::device, kind::pool)};
  gf::exchange(all.pairs, all.streams, options);
  all.check_arrived();
  all.undo();
  const gf::prepared_batch prepared = gf::prepare_batch(all.pairs, options);
  CHECK(gf::explain_exchange(prepared, all.streams).reason ==
        gf::explain_exchange(all.pairs, all.streams, options).reason);
  gf::exchange(prepared, all.streams);
  all.check_arrived();
}

TEST_CASE("exchanges in several rounds, in a pipeline, and with no pinned memory are right",
          "[exchange]") {
  for (const std::size_t rows : {7001U, 70'001U}) {
    if (rows > 10'000 && gpu_count() > 2 && !cube_wired()) continue;
    const neighbours all{gpu_count() > 2 ? gpu_list{0, 2} : every_gpu(), rows};
    gf::exchange(all.pairs, all.streams);
    all.check_arrived();
  }
  const scoped_budget none{0};
  const neighbours all{few_gpus(), 20};
  gf::exchange(all.pairs, all.streams);
  all.check_arrived();
}

TEST_CASE("a small exchange takes two launches on each GPU at most", "[exchange]") {
  NEED_SIMULATOR();
  const neighbours all{every_gpu(), 20};
  const gf::route route = gf::explain_exchange(all.pairs, all.streams);
  CHECK(route.engine == gf::engine::kernel);
  CHECK_FALSE(route.blocks_caller);
  sim()->reset_calls();
  gf::exchange(all.pairs, all.streams);
  CHECK(sim()->calls("cuLaunchKernelEx") <= 2 * all.streams.size());
  CHECK(sim()->calls("cuMemcpy2DAsync") + sim()->calls("cuMemcpyAsync") +
            sim()->calls("cuMemcpyPeerAsync") ==
        0);
  all.check_arrived();
}

TEST_CASE("an exchange waits for earlier work on every stream, and outlives its buffers",
          "[exchange]") {
  NEED(!under_shim(), "GPUs that do not share their queues");
  neighbours all{few_gpus(), 20};
  static_cast<void>(gf::explain_exchange(all.pairs, all.streams));
  view_transfer& first = all.each.front();
  region fresh{{kind::pinned}, first.source = pattern(first.source.size(), 7)};
  own_work work;
  {
    const gate stalled{all.streams.back()};
    work.copy(first.src, fresh, all.streams.back());
    gf::exchange(all.pairs, all.streams);
    all.each.pop_back();
  }
  all.check_arrived();
}

TEST_CASE("an exchange can be captured", "[exchange]") {
  const graphs_released_at_end released;
  neighbours all{few_gpus(), 20};
  const gf::prepared_batch prepared = gf::prepare_batch(all.pairs);
  static_cast<void>(gf::explain_exchange(prepared, all.streams));
  const gf::stream& origin = all.streams.front();
  const graph replay{origin, [&] {
                       for (const gf::stream& other : std::span{all.streams}.subspan(1))
                         other.wait(origin);
                       gf::exchange(prepared, all.streams);
                       for (const gf::stream& other : std::span{all.streams}.subspan(1))
                         origin.wait(other);
                     }};
  for (int launch = 0; launch < 2; ++launch) {
    all.undo();
    replay.run();
    all.check_arrived();
  }
}

TEST_CASE("an exchange is ordered with several streams of one GPU", "[exchange]") {
  const gf::device last{gpu_count() - 1};
  const gf::stream first{gf::device{0}}, writer{gf::device{0}}, other{last}, reader{last};
  gf::device_buffer<byte> src(64, gf::device{0}), dst(64, last);
  gf::pinned_host_buffer<byte> found(64);
  gf::fill(src, byte{1}, first);
  gf::exchange({{dst, src}}, {first, other});
  other.synchronize();
  {
    const gate stalled{writer};
    gf::fill(src, byte{7}, writer);
    gf::exchange({{dst, src}}, {first, writer, other, reader, first});
    gf::copy(found, dst, reader);
    CHECK_FALSE(reader.ready());
  }
  reader.synchronize();
  CHECK(found[63] == byte{7});
}

TEST_CASE("a bad exchange is refused by its pair, with nothing copied", "[exchange]") {
  NEED_GPUS(2);
  const gf::stream s0{gf::device{0}}, s1{gf::device{1}};
  const bytes before = pattern(64, 1);
  const region near{{kind::device, 0}, before}, far{{kind::device, 1}, pattern(64, 2)};
  const gf::device_span<byte> a{near.data(), 64}, b{far.data(), 64};
  bytes host(8);
  const gf::copy_pair good{a.first(8), a.subspan(8, 8)}, across{a.subspan(16, 8), b.first(8)};
  CHECK_ERROR(gf::invalid_argument, gf::exchange({good, across}, {s0}), "source of pair 1",
              "device 1", "no stream");
  CHECK_ERROR(gf::invalid_argument, gf::exchange(gf::prepare_batch({good, across}), {s0}), "pair 1",
              "no stream");
  CHECK_ERROR(gf::invalid_argument, gf::exchange({good}, std::vector<gf::stream_ref>{}), "pair 0",
              "no stream");
  CHECK_ERROR(gf::invalid_argument, gf::exchange({good, {host, b.first(8)}}, {s0, s1}), "pair 1",
              "host memory");
  CHECK_ERROR(gf::invalid_argument, gf::exchange({good, {a.first(8), b.first(8)}}, {s0, s1}),
              "pair 0 and pair 1");
  CHECK_ERROR(gf::invalid_argument, gf::exchange({good, {a.subspan(16, 9), b.first(8)}}, {s0, s1}),
              "pair 1", "equal sizes");
  gf::exchange({}, {s0, s1});
  gf::exchange({}, std::vector<gf::stream_ref>{});
  s0.synchronize();
  CHECK_BYTES(near.read(), before);
}

TEST_CASE("every collective has an explain, which copies nothing", "[exchange]") {
  NEED_GPUS(2);
  const std::array<gf::stream, 2> streams{gf::stream{gf::device{0}}, gf::stream{gf::device{1}}};
  std::vector<gf::device_buffer<byte>> whole, other, half;
  for (const gf::stream& each : streams) {
    whole.emplace_back(2000, each.device());
    other.emplace_back(2000, each.device());
    half.emplace_back(1000, each.device());
  }
  const gf::path expected = direct(0, 1) ? gf::path::peer : gf::path::host_staged;
  const gf::byte_counts before = gf::bytes_copied();
  const std::vector<std::size_t> counts{1000, 1000, 1000, 1000};
  for (const gf::route& route :
       {gf::explain_broadcast(whole, other[0], streams),
        gf::explain_scatter(half, whole[0], streams), gf::explain_gather(whole[0], half, streams),
        gf::explain_all_gather(whole, half, streams), gf::explain_all_to_all(whole, other, streams),
        gf::explain_all_to_all(whole, other, counts, streams)}) {
    CAPTURE(route);
    CHECK(route.path == expected);
    CHECK(mentions(route.reason, "000 bytes"));
  }
  CHECK(gf::bytes_copied() == before);
  CHECK_ERROR(gf::invalid_argument, gf::explain_scatter(whole, whole[0], streams), "counts");
}

TEST_CASE("failing each call of an exchange gives an error or the right bytes", "[sweep]") {
  NEED(on_machine("no_p2p") || (on_machine("cube8") && sim()->seed() % 3 == 1),
       "no_p2p, or cube8 with seed 1 or 4");
  IN_FRESH_PROCESS();
  neighbours all{few_gpus(), 3};
  sweep([&](injected_failure failure) {
    all.undo();
    const bool returned = failure.survives([&] { gf::exchange(all.pairs, all.streams); });
    CAPTURE(sim()->failed_call());
    if (returned) all.check_arrived();
    for (const gf::stream& each : all.streams) each.synchronize();
  });
}

TEST_CASE("an exchange among several GPUs refuses a graph allocation", "[exchange]") {
  NEED(gpu_count() >= 2, "2 GPUs");
  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{1}}};
  const gf::device_buffer<int> source(16, gf::device{0});
  const scoped_device current{0};
  must(cudaStreamBeginCapture(streams[0].get(), cudaStreamCaptureModeRelaxed));
  streams[1].wait(streams[0]);
  void* inside = nullptr;
  must(cudaMallocAsync(&inside, 64, streams[1].get()));
  const gf::device_span<int> target{static_cast<int*>(inside), 16};
  CHECK_ERROR(gf::invalid_argument, gf::exchange({{target, source}}, streams), "destination");
  must(cudaFreeAsync(inside, streams[1].get()));
  streams[0].wait(streams[1]);
  cudaGraph_t graph = nullptr;
  must(cudaStreamEndCapture(streams[0].get(), &graph));
  must(cudaGraphDestroy(graph));
}

}  // namespace
}  // namespace gpuferry_test
