// Transposes, permutations, negative strides and many axes.

#include <list>
#include <numeric>

#include "scatter/check_views.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

const arrangement column_major{{1, 0}};
const arrangement channels_last{{0, 2, 3, 1}};

TEST_CASE("transposes of every element size go in tiles, whole or cut", "[permute]") {
  const unsigned max_sms = GENERATE(0U, 2U);
  const scoped_settings limited{[&](gf::settings& values) { values.max_sms = max_sms; }};
  for (const std::size_t element : {1U, 2U, 4U, 8U, 16U}) {
    for (const std::vector<std::size_t>& extents :
         {std::vector<std::size_t>{128, 256}, {131, 67}, {4, 1000}, {700, 3}}) {
      const gf::route route =
          check_views({gpu_side, gpu_side}, {element, extents, {}, column_major});
      CHECK(mentions(route.reason, "tiles"));
      CHECK((max_sms == 0 || route.sms <= max_sms));
      check_views({gpu_side, gpu_side},
                  {element, extents, {.padding = 4, .offset = 1}, {{1, 0}, 1, 3}});
    }
    for (const std::size_t channels : {2U, 3U, 5U, 64U}) {
      check_views({gpu_side, gpu_side}, {element, {2, channels, 12, 25}, {}, channels_last});
      check_views({gpu_side, gpu_side}, {element, {2, channels, 13, 23}, channels_last, {}});
    }
  }
}

TEST_CASE("permuted and flipped views are right in every way", "[permute]") {
  for (const way& by : every_way()) {
    check_views(by, {4, {20, 30}, {}, column_major});
    check_views(by, {2, {3, 4, 5}, {{2, 0, 1}, 5, 1}, {{}, 2}});
    check_views(by, {3, {9, 40}, {{}, 1}, {.padding = 2}});
    check_views(by, {8, {50}, {}, {{}, 1}});
  }
}

TEST_CASE("views that are flipped alike are one flat copy", "[permute]") {
  CHECK(check_views({gpu_side, gpu_side}, {4, {20, 30}, {{}, 3}, {{}, 3}}).engine ==
        gf::engine::copy_engine);
}

TEST_CASE("axes that are contiguous on both sides are merged", "[permute]") {
  const std::vector<std::size_t> ten(10, 2);
  check_views({gpu_side, gpu_side}, {4, ten, {}, {{5, 6, 7, 8, 9, 0, 1, 2, 3, 4}}});
  check_views({gpu_side, gpu_side}, {4, ten, {}, {{7, 8, 9, 6, 5, 4, 3, 2, 1, 0}}});
}

TEST_CASE("a dense host tensor crosses the link in its own order", "[permute]") {
  const gf::copy_options options = GENERATE(gf::copy_options{}, async_form,
                                            gf::copy_options{.priority = gf::priority::background});
  for (const side& host : {pinned_side, pageable_side}) {
    for (const view_pair& views : {view_pair{4, {700, 530}, {}, column_major},
                                   view_pair{1, {3, 3, 200, 200}, channels_last, {}},
                                   view_pair{8, {150, 300}, {.padding = 3}, {{1, 0}, 0, 5}}}) {
      CHECK(mentions(check_views({gpu_side, host, options}, views).reason, "scratch"));
      CHECK(mentions(check_views({host, gpu_side, options}, views).reason, "scratch"));
    }
  }
  gf::trim();
  CHECK(gf::held_memory().scratch == 0);
}

TEST_CASE("a tensor larger than the scratch goes through it in parts", "[permute]") {
  NEED(!simulated() || on_machine("single"), "a GPU, or the simulated machine single");
  gf::trim();
  const view_pair views{16, {2100, 2051}, {}, column_major};
  check_views({gpu_side, pageable_side}, views);
  check_views({pinned_side, gpu_side}, views);
  CHECK(gf::held_memory().scratch <= 2 * (64 * mib));  // One for each of the two streams at most.
  gf::trim();
}

TEST_CASE("with no memory for scratch, a permutation is still right, and explain says so",
          "[permute]") {
  NEED_SIMULATOR();
  const gf::stream stream{gf::device{0}};
  const view_transfer attempt{{kind::device}, {kind::pinned}, {4, {300, 300}, {}, column_major}};
  gf::trim();
  sim()->limit_device_memory(0, sim()->live().device_bytes);
  CHECK(mentions(attempt.explain(stream).reason, "no memory to spare"));
  attempt.copy(stream);
  sim()->limit_device_memory(0, gpuferry_sim::unlimited);
  stream.synchronize();
  CHECK_BYTES(attempt.dst.read(), attempt.after());
}

TEST_CASE("a graph keeps a permutation's scratch", "[permute]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  view_transfer attempt{{kind::device}, {kind::pinned}, {4, {300, 300}, {}, column_major}};
  REQUIRE(gf::load_kernels(gf::device{0}));
  const graph replay{stream, [&] { attempt.copy(stream); }};
  gf::trim();
  attempt.src.write(attempt.source = pattern(attempt.source.size(), 9));
  replay.run();
  CHECK_BYTES(attempt.dst.read(), attempt.after());
}

TEST_CASE("two executables of one graph may use its scratch together", "[permute]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const graphs_released_at_end released;
  gf::trim();
  const scoped_settings small{[](gf::settings& values) { values.scratch_budget = 2 * mib; }};
  const gf::stream stream{gf::device{0}};
  const gf::stream other{gf::device{0}};
  view_transfer attempt{{kind::device}, {kind::pinned}, {16, {450, 450}, {}, column_major}};
  REQUIRE(mentions(attempt.explain(stream).reason, "in scratch memory"));
  const graph replay{stream, [&] { attempt.copy(stream); }};
  for (int round = 0; round < 3; ++round) {
    attempt.dst.write(attempt.before);
    replay.launch();
    replay.launch_twin(other);
    stream.synchronize();
    other.synchronize();
    CHECK_BYTES(attempt.dst.read(), attempt.after());
  }
}

TEST_CASE("a batch's pairs share scratch, which has a budget and goes back by itself",
          "[permute]") {
  NEED(!simulated() || on_machine("single"), "a GPU, or the simulated machine single");
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream stream{gf::device{0}};
  std::list<view_transfer> all;
  std::vector<gf::copy_pair> pairs;
  while (all.size() < 20) {
    all.emplace_back(place{kind::device}, place{kind::pinned},
                     view_pair{16, {128, 128}, {}, column_major})
        .add_to(pairs);
  }
  gf::trim();
  gf::copy_batch(pairs, stream);
  CHECK(gf::held_memory().scratch <= 16 * mib);
  stream.synchronize();
  for (const view_transfer& each : all) CHECK_BYTES(each.dst.read(), each.after());

  const scoped_settings small{[](gf::settings& values) { values.scratch_budget = 2 * mib; }};
  std::list<gf::stream> streams;
  while (streams.size() < all.size()) streams.emplace_back(gf::device{0});
  gate stalled{stream};
  auto next = streams.begin();
  for (const view_transfer& each : all) {
    next->wait(stream);
    each.copy(*next++);
  }
  CHECK(gf::held_memory().scratch > mib);
  CHECK(gf::held_memory().scratch <= 2 * mib);
  stalled.open();
  streams.clear();
  CHECK(eventually([] { return gf::held_memory().scratch == 0; }));
}

TEST_CASE("a batch's scratch does not grow with the number of its pairs", "[permute]") {
  NEED(!simulated() || on_machine("single"), "a GPU, or the simulated machine single");
  const gf::stream stream{gf::device{0}};
  std::list<view_transfer> all;
  std::vector<gf::copy_pair> pairs;
  while (all.size() < 300) {  // 75 MiB in all.
    all.emplace_back(place{kind::device}, place{kind::pinned},
                     view_pair{16, {128, 128}, {}, column_major})
        .add_to(pairs);
  }
  gf::trim();
  gf::copy_batch(pairs, stream);
  CHECK(gf::held_memory().scratch > 0);
  CHECK(gf::held_memory().scratch <= 64 * mib);
  stream.synchronize();
  for (const view_transfer& each : all) CHECK_BYTES(each.dst.read(), each.after());
}

TEST_CASE("unlike permuted pairs cross the link together, in parts of the scratch", "[permute]") {
  const kind host = GENERATE(kind::pinned, kind::pageable);
  const bool up = GENERATE(true, false);
  const scoped_settings small{[](gf::settings& values) { values.scratch_budget = 2 * mib; }};
  const gf::stream stream{gf::device{0}};
  std::list<view_transfer> all;
  std::vector<gf::copy_pair> pairs;
  for (const view_pair& views : {view_pair{4, {301, 290}, {}, column_major},
                                 view_pair{1, {3, 3, 200, 201}, channels_last, {}},
                                 view_pair{8, {150, 300}, {.padding = 3}, {{1, 0}, 0, 5}},
                                 view_pair{16, {170, 150}, column_major, {}}}) {
    all.emplace_back(place{up ? kind::device : host}, place{up ? host : kind::device}, views)
        .add_to(pairs);
  }
  const gf::route route = gf::explain_batch(pairs, stream);
  CHECK(mentions(route.reason, "in scratch memory"));
  CHECK_FALSE(mentions(route.reason, "groups"));
  gf::copy_batch(pairs, stream);
  stream.synchronize();
  for (const view_transfer& each : all) CHECK_BYTES(each.dst.read(), each.after());
}

TEST_CASE("a negative stride that runs below its allocation is refused", "[permute]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> target(2, gf::device{0});
  const gf::untyped_view dst{target.data(), 1, {2}};
  for (const kind what : {kind::device, kind::pinned, kind::pageable}) {
    const region memory{{what}, bytes(kib)};
    const gf::const_untyped_view src{memory.data(), 1, {2}, {-(std::ptrdiff_t{1} << 42)}};
    CHECK_ERROR(gf::invalid_argument, gf::copy(dst, src, stream), "negative stride", "source");
  }
}

TEST_CASE("failing each call of a copy through scratch gives an error or the right bytes",
          "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  for (const way& by : {way{gpu_side, pinned_side}, way{pageable_side, gpu_side}}) {
    view_transfer attempt{by.dst.where, by.src.where, {16, {130, 130}, {}, column_major}};
    const bytes expected = attempt.after();
    const gf::stream stream{gf::device{0}};
    sweep([&](injected_failure failure) {
      attempt.dst.write(attempt.before);
      const bool returned = failure.survives([&] { attempt.copy(stream.get()); });
      stream.synchronize();
      if (returned) CHECK_BYTES(attempt.dst.read(), expected);
    });
  }
}

TEST_CASE("a transpose is right when a chunk ends inside one of its elements", "[permutations]") {
  constexpr std::size_t side = 512, cells = 2 * side * side + 64;
  const gf::stream stream{gf::device{0}};
  std::vector<int> source(cells), expected(cells, -1), found(cells);
  std::iota(source.begin(), source.end(), 0);
  const auto views_of = [&](int* dst, int* src) {
    using view = strided_view<int, 3>;
    return std::array{view{dst, {1, 3, 1}, {0, 2, 1}}, view{src, {1, 3, 1}, {0, 2, 1}},
                      view{dst + 33, {side, side, 2}, {2 * side, 2, 1}},
                      view{src + 32, {side, side, 2}, {2, 2 * side, 1}}};
  };
  const auto model = views_of(expected.data(), source.data());
  for (const std::size_t pair : {0U, 2U}) {
    for (std::size_t nth = 0; nth < (pair == 0 ? 3 : 2 * side * side); ++nth)
      model[pair].first[model[pair].offset_of(nth)] =
          model[pair + 1].first[model[pair + 1].offset_of(nth)];
  }
  gf::device_buffer<int> from(cells, gf::device{gpu_count() - 1}), to(cells, stream);
  gf::copy(from, source, stream);
  for (const bool to_host : {false, true}) {
    gf::fill(to, -1, stream);
    std::ranges::fill(found, -1);
    const auto views = views_of(to_host ? found.data() : to.data(), from.data());
    gf::copy_batch({{views[0], views[1]}, {views[2], views[3]}}, stream);
    if (!to_host) gf::copy(found, to, stream);
    CHECK((found == expected));
  }
}

}  // namespace
}  // namespace gpuferry_test
