// Strided views in batches and fills.

#include <list>

#include "scatter/scatter_transfer.hpp"
#include "scatter/view_pair.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

/// Views of every word size and kind, and a flat pair, each between regions of its own.
struct mixed_pairs {
  explicit mixed_pairs(const way& by, std::size_t rounds = 1) {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const view_pair& views :
           {view_pair{3, {5, 3}, {.padding = 1}, {}}, view_pair{16, {3, 4}, {}, {.padding = 2}},
            view_pair{1, {77}, {}, {}},
            view_pair{4, {2, 2, 2, 2, 3}, {{4, 3, 2, 1, 0}}, {{}, 4}}}) {
        each.emplace_back(by.dst.where, by.src.where, views).add_to(pairs);
      }
    }
  }

  void check_arrived() const {
    for (const view_transfer& one : each) CHECK_BYTES(one.dst.read(), one.after());
  }

  std::list<view_transfer> each;
  std::vector<gf::copy_pair> pairs;
};

TEST_CASE("strided pairs go in batches, prepared or not, in every way", "[views]") {
  const gf::stream stream{gf::device{0}};
  for (const way& by : every_way()) {
    for (const bool prepared : {false, true}) {
      CAPTURE(by, prepared);
      mixed_pairs work{by, prepared ? 1U : 7U};
      if (prepared) {
        gf::copy(gf::prepare_batch(std::exchange(work.pairs, {}), by.options), stream);
      } else {
        gf::copy_batch(std::exchange(work.pairs, {}), stream, by.options);
      }
      stream.synchronize();
      work.check_arrived();
    }
  }
}

TEST_CASE("six faces of a grid take one launch", "[views]") {
  constexpr std::size_t n = 12;
  auto cells = counting_buffer(n * n * n);
  const auto grid = gf::pitched(cells, {.width = n, .height = n, .depth = n});
  std::vector<gf::copy_pair> faces;
  for (const auto& [to, from] :
       {std::pair{std::size_t{0}, n - 2}, std::pair{n - 1, std::size_t{1}}}) {
    faces.emplace_back(grid.box({to, 1, 1}, {1, n - 2, n - 2}),
                       grid.box({from, 1, 1}, {1, n - 2, n - 2}));
    faces.emplace_back(grid.box({1, to, 1}, {n - 2, 1, n - 2}),
                       grid.box({1, from, 1}, {n - 2, 1, n - 2}));
    faces.emplace_back(grid.box({1, 1, to}, {n - 2, n - 2, 1}),
                       grid.box({1, 1, from}, {n - 2, n - 2, 1}));
  }
  const gf::stream stream{gf::device{0}};
  const gf::prepared_batch step = gf::prepare_batch(faces);
  if (simulated()) sim()->reset_calls();
  gf::copy(step, stream);
  if (simulated()) CHECK(launches() + engine_calls() == 1);
  stream.synchronize();

  const auto is_halo = [](std::size_t at) { return at == 0 || at == n - 1 ? 1 : 0; };
  const auto wrapped = [](std::size_t at) { return (at + n - 3) % (n - 2) + 1; };
  std::vector<int> expected(cells.size());
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const std::size_t x = at % n, y = at / n % n, z = at / n / n;
    const bool on_face = is_halo(x) + is_halo(y) + is_halo(z) == 1;
    expected[at] = static_cast<int>(on_face ? (wrapped(z) * n + wrapped(y)) * n + wrapped(x) : at);
  }
  CHECK(elements_of(cells) == expected);
}

TEST_CASE("bad strided pairs are refused by their numbers, with nothing copied", "[views]") {
  const std::size_t height =
      GENERATE(std::size_t{3}, std::size_t{500});  // Each has its own method.
  auto cells = counting_buffer(10 * height);
  auto flat = counting_buffer(height, -1000);
  const auto column = [&](std::size_t x, std::size_t width = 1) {
    return gf::pitched(cells, {.width = 10, .height = height})
        .box({.x = x}, {.width = width, .height = height});
  };
  const gf::stream stream{gf::device{0}};
  const auto after_a_good_pair = [&](const gf::copy_pair& bad) {
    gf::copy_batch({{column(0), column(1)}, bad}, stream);
  };
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({column(2, 2), column(5)}), "pair 1",
              "extents");
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({column(2, 2), flat}), "pair 1",
              "equal sizes");
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({column(0), flat}),
              "destinations of pair 0 and pair 1");
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({column(1), flat}), "destination of pair 1",
              "source of pair 0");
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({column(4, 2), column(5, 2)}),
              "destination of pair 1", "source of pair 1");
  CHECK_ERROR(gf::invalid_argument, after_a_good_pair({cells.subspan(9, 2), flat.first(2)}),
              "pair 0 and pair 1");
  CHECK_ERROR(gf::invalid_argument,
              after_a_good_pair({strided_view<int, 1>{flat.data(), {2}, {0}}, cells.subspan(2, 2)}),
              "pair 1", "overlap");
  stream.synchronize();
  CHECK(elements_of(cells) == elements_of(counting_buffer(cells.size())));
  CHECK_NOTHROW(after_a_good_pair({column(2), column(1)}));
}

void check_fill(place where, const view_pair& views, gf::stream_ref stream) {
  CAPTURE(where, views);
  bytes model = pattern(views.dst_bytes() + 5, 1);
  const region dst{where, model};
  const bytes value = pattern(16, 2);
  views.fill(dst.data(), value.data(), stream);
  stream.synchronize();
  views.apply_fill(model, value.data());
  CHECK_BYTES(dst.read(), model);
}

TEST_CASE("a fill of a view leaves its padding alone, in any memory", "[views]") {
  const gf::kernels choice = GENERATE(gf::kernels::automatic, gf::kernels::never);
  const scoped_settings chosen{[&](gf::settings& values) { values.kernels = choice; }};
  const gf::stream stream{gf::device{0}};
  for (const place where : {place{kind::device}, place{kind::pool, second_gpu()},
                            place{kind::managed}, place{kind::pinned}, place{kind::pageable}}) {
    for (const std::size_t element : {1U, 3U, 4U, 16U}) {
      check_fill(where, {element, {37, 1}, {.padding = 5}, {}}, stream);
      check_fill(where, {element, {3, 5, 7}, {{1, 0, 2}, 6, 2, 1}, {}}, stream);
      check_fill(where, {element, {6, 7}, {{1, 0}, 1}, {}}, stream);
    }
  }
}

TEST_CASE("failing each call of a strided batch or fill gives an error or the right bytes",
          "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  for (const way& by : {way{peer_side, gpu_side}, way{pageable_side, gpu_side}}) {
    sweep([&](injected_failure failure) {
      const mixed_pairs work{by};
      const bool returned = failure.survives([&] { gf::copy_batch(work.pairs, stream.get()); });
      stream.synchronize();
      if (returned) work.check_arrived();
    });
  }
  const view_pair views{3, {9, 4}, {.padding = 2}, {}};
  const bytes value = pattern(3, 2);
  sweep([&](injected_failure failure) {
    bytes model = pattern(views.dst_bytes(), 1);
    const region dst{{kind::device, 1}, model};
    const bool returned =
        failure.survives([&] { views.fill(dst.data(), value.data(), stream.get()); });
    stream.synchronize();
    views.apply_fill(model, value.data());
    if (returned) CHECK_BYTES(dst.read(), model);
  });
}

}  // namespace
}  // namespace gpuferry_test
