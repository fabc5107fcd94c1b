// Tiny rows that no kernel moves must not become a driver call, or a graph node, each.

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "scatter/scatter_transfer.hpp"
#include "scatter/view_pair.hpp"
#include "support/gate.hpp"
#include "support/graph.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

constexpr gf::copy_options no_kernels{.kernels = gf::kernels::never};
constexpr std::size_t few_copies = 40;

std::vector<view_pair> tiny_rows() {
  return {{1, {64, 64, 3}, {}, {.flipped = 4}},                            // BGR to RGB.
          {1, {64, 64, 3}, {.flipped = 4, .padding = 1}, {.padding = 1}},  // With an alpha channel.
          {3, {100, 120}, {}, {.flipped = 2}},                             // A mirror image.
          {4, {5000}, {.flipped = 1}, {}},
          {2, {2, 2, 2, 2, 2, 2, 2, 5}, {}, {.order = {7, 6, 5, 4, 3, 2, 1, 0}}}};
}

std::vector<std::pair<place, place>> pairs_of_places() {
  std::vector<std::pair<place, place>> found{{{kind::device}, {kind::device, second_gpu()}}};
  for (const kind to : {kind::device, kind::pinned, kind::pageable, kind::managed}) {
    for (const kind from : {kind::device, kind::pinned, kind::pageable, kind::managed}) {
      found.push_back({{to}, {from}});
    }
  }
  return found;
}

/// Runs `copy` once as it is, or as a graph, and checks the number of copies or nodes.
void run_in_few_copies(gf::stream_ref stream, bool captured, const std::function<void()>& copy) {
  if (captured) {
    const graph replay{stream, copy};
    CHECK(replay.nodes() <= few_copies);
    replay.run();
    return;
  }
  if (simulated()) sim()->reset_calls();
  copy();
  if (simulated()) CHECK(engine_calls() <= few_copies);
  stream.synchronize();
}

TEST_CASE("tiny rows take few copies without a kernel, and few nodes in a graph", "[no kernel]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  const bool captured = GENERATE(false, true);
  const gf::copy_options options = GENERATE(values(
      {no_kernels, gf::copy_options{},
       gf::copy_options{.pageable = gf::pageable::snapshot, .kernels = gf::kernels::never}}));
  for (const auto& places : pairs_of_places()) {
    for (const view_pair& views : tiny_rows()) {
      CAPTURE(places.first, places.second, views, captured, options.kernels, options.pageable);
      const view_transfer attempt{places.first, places.second, views};
      const gf::route route = attempt.explain(stream, options);  // It verifies the link too.
      CAPTURE(route);
      run_in_few_copies(stream, captured, [&] { attempt.copy(stream, options); });
      CHECK_BYTES(attempt.dst.read(), attempt.after());
    }
  }
}

TEST_CASE("a source on the GPU that repeats its elements takes few copies", "[no kernel]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  const bool captured = GENERATE(false, true);
  const place to{GENERATE(kind::device, kind::pinned, kind::pageable)};
  const bytes source = pattern(3000, 1);
  const region src{{kind::device}, source};
  using strides = std::array<std::size_t, 2>;
  for (const strides& each : {strides{0, 0}, strides{0, 1}, strides{1, 0}, strides{1, 1}}) {
    CAPTURE(to, each, captured);
    const strided_view<const byte, 2> from{src.data(), {2000, 5}, each};
    bytes expected(10'000);
    const region dst{to, expected};
    for (std::size_t at = 0; at < expected.size(); ++at) expected[at] = source[from.offset_of(at)];
    run_in_few_copies(stream, captured, [&] {
      gf::copy(strided_view<byte, 2>{dst.data(), from.extents, {5, 1}}, from, stream, no_kernels);
    });
    CHECK_BYTES(dst.read(), expected);
  }
}

TEST_CASE("a batch and an exchange of tiny rows take few copies", "[no kernel]") {
  const gf::stream stream{gf::device{0}};
  const view_transfer colours{{kind::device}, {kind::device}, tiny_rows()[0]};
  const view_transfer reversed{{kind::device}, {kind::device}, tiny_rows()[3]};
  std::vector<gf::copy_pair> pairs;
  colours.add_to(pairs);
  reversed.add_to(pairs);
  run_in_few_copies(stream, false, [&] { gf::copy_batch(pairs, stream, no_kernels); });
  CHECK_BYTES(colours.dst.read(), colours.after());
  CHECK_BYTES(reversed.dst.read(), reversed.after());

  if (gpu_count() == 1) return;
  const gf::stream other{gf::device{1}};
  const view_transfer across{{kind::device, 1}, {kind::device}, tiny_rows()[0]};
  pairs.clear();
  across.add_to(pairs);
  gf::explain_exchange(pairs, {stream, other}, no_kernels);
  run_in_few_copies(stream, false, [&] { gf::exchange(pairs, {stream, other}, no_kernels); });
  CHECK_BYTES(across.dst.read(), across.after());
}

TEST_CASE("a reordering larger than the staging goes in parts, in stream order", "[no kernel]") {
  const scoped_budget budget{256 * kib};
  const gf::stream stream{gf::device{0}};
  const view_pair reversed{4, {100'003}, {.flipped = 1}, {}};
  view_transfer attempt{{kind::device, second_gpu()}, {kind::device}, reversed};
  const gf::route route = attempt.explain(stream, no_kernels);
  CAPTURE(route);
  CHECK(route.path == gf::path::host_staged);
  CHECK_FALSE(route.blocks_caller);
  attempt.src.write(attempt.before);
  const region later{{kind::device}, attempt.source};
  {
    const gate stalled{stream};
    must(cudaMemcpyAsync(attempt.src.data(), later.data(), attempt.source.size(), cudaMemcpyDefault,
                         stream.get()));
    attempt.copy(stream, no_kernels);
  }
  stream.synchronize();
  CHECK_BYTES(attempt.dst.read(), attempt.after());
}

TEST_CASE("failing each call of a reordering gives an error or the right bytes", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS();
  const scoped_budget budget{256 * kib};
  const gf::stream stream{gf::device{0}};
  constexpr std::size_t size = 150'000;
  const region src{{kind::device}, bytes(1, byte{7})};
  for (const bool dst_is_gpu : {false, true}) {
    const place to = dst_is_gpu ? place{kind::device, 1} : place{kind::pageable};
    sweep([&](injected_failure failure) {
      const region dst{to, bytes(size)};
      const bool returned = failure.survives([&] {
        gf::copy(strided_view<byte, 1>{dst.data(), {size}, {1}},
                 strided_view<const byte, 1>{src.data(), {size}, {0}}, stream, no_kernels);
      });
      // Unless the wait itself has failed, the call is done with pageable memory.
      const bool settled = !dst_is_gpu && sim()->failed_call() != "cuStreamSynchronize";
      const bytes on_return = settled ? bytes(dst.data(), dst.data() + size) : bytes{};
      stream.synchronize();
      if (settled) CHECK_BYTES(dst.read(), on_return);
      if (returned) CHECK_BYTES(dst.read(), bytes(size, byte{7}));
    });
  }
}

TEST_CASE("random boxes are right without a kernel, however short staging is", "[no kernel]") {
  const gf::stream stream{gf::device{0}};
  const scoped_budget budget{GENERATE(128 * kib, 64 * mib)};
  const auto places = pairs_of_places();
  std::mt19937_64 random{1};
  for (std::size_t round = 0; round < 4 * places.size(); ++round) {
    const std::vector<std::size_t> extents{1 + random() % 9, 1 + random() % 40, 1 + random() % 90};
    const auto any_arrangement = [&] {
      arrangement made{{0, 1, 2}, static_cast<unsigned>(random() % 8), random() % 2, random() % 3};
      std::shuffle(made.order.begin(), made.order.end(), random);
      return made;
    };
    const auto& [to, from] = places[round % places.size()];
    const view_pair views{std::size_t{1} << random() % 5, extents, any_arrangement(),
                          any_arrangement()};
    CAPTURE(round, views);
    const view_transfer attempt{to, from, views};
    attempt.copy(stream, no_kernels);
    stream.synchronize();
    CHECK_BYTES(attempt.dst.read(), attempt.after());
  }
}

}  // namespace
}  // namespace gpuferry_test
