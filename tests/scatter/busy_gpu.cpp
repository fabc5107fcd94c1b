// What a batch or a strided copy takes from the GPU's other work.
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/plan/choose_engine.hpp>
#include <gpuferry/detail/plan/piece_order.hpp>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

/// Equal pieces with gaps between them, in reverse order on one side.
job equal_pieces(std::size_t count, std::size_t size, form how = form::pieces) {
  job work{how, {}};
  for (std::size_t index = 0; index < count; ++index) {
    work.what.pieces.push_back({index * (size + 16), (count - 1 - index) * (size + 16), size});
  }
  return work;
}

bool has_batch_call() {
  int version = 0;
  must(cudaDriverGetVersion(&version));
  return std::min(version, CUDA_VERSION) >= 12080;
}

const std::vector<way> over_host_link{{gpu_side, pinned_side}, {pinned_side, gpu_side}};

TEST_CASE("pieces are put in the order of one side's addresses, however far apart", "[busy]") {
  namespace detail = gf::detail;
  constexpr std::size_t count = 1000;
  constexpr std::size_t size = 32 * kib;
  const auto place_of = [](std::size_t slot) {
    return detail::as_pointer(((1 + slot % 3) << 40) + slot * (size + 16));
  };
  auto pieces = detail::piece_list::of(count, [&](std::size_t index) {
    return detail::contiguous_copy{place_of(index * 37 % count), place_of(index * 101 % count),
                                   size};
  });
  pieces.finish();
  for (const bool of_dst : {false, true}) {
    for (const detail::layout_window part :
         {detail::layout_window{0, count * size}, {5 * size, 700 * size + 1}}) {
      std::vector<detail::contiguous_copy> expected;
      pieces.for_each_in(part, [&](const auto& each) { expected.push_back(each); });
      std::ranges::sort(expected, {},
                        [&](const auto& each) { return of_dst ? each.dst : each.src; });
      CHECK(std::ranges::equal(detail::in_address_order(pieces, part, of_dst), expected,
                               [](const auto& a, const auto& b) {
                                 return a.dst == b.dst && a.src == b.src && a.bytes == b.bytes;
                               }));
    }
  }
}

TEST_CASE("few or large pieces cross the host's link with no kernel", "[busy]") {
  NEED(has_batch_call(), "cuMemcpyBatchAsync");
  const gf::stream stream{gf::device{0}};
  for (const way& by : over_host_link) {
    for (const form how : {form::pieces, form::prepared}) {
      for (const job& work : {equal_pieces(32, 64, how), equal_pieces(70, 32 * kib, how)}) {
        CAPTURE(by, work);
        const scatter_transfer attempt{by, work};
        CHECK(attempt.explain(stream).engine == gf::engine::copy_engine);
        CHECK(attempt.explain(stream).sms == 0);
        if (simulated()) sim()->reset_calls();
        attempt.run(stream);
        if (simulated()) CHECK(launches() == 0);
      }
    }
    CHECK(scatter_transfer{by, equal_pieces(33, 64)}.explain(stream).engine == gf::engine::kernel);
    // The legacy stream does not take the batch call, and a loop of copies is slow.
    CHECK(scatter_transfer{by, equal_pieces(40, 32 * kib)}
              .explain(gf::default_stream(gf::device{0}))
              .engine == gf::engine::kernel);
  }
}

TEST_CASE("a kernel takes the SMs that its link needs, as explain says", "[busy]") {
  const gf::stream stream{gf::device{0}};
  for (const way& by : over_host_link) {
    for (const form how : {form::pieces, form::prepared}) {
      const scatter_transfer attempt{by, equal_pieces(300, 4 * kib, how)};
      const gf::route taken = attempt.explain(stream);
      CAPTURE(by, taken);
      CHECK(taken.sms >= 1);
      CHECK(taken.sms <= 2);
      CHECK(mentions(taken.reason, "at most " + std::to_string(taken.sms) + " SM"));
      attempt.run(stream);
      if (!simulated()) continue;
      CHECK(sim()->last_launch().blocks == taken.sms);
      CHECK(sim()->last_launch().priority < 0);
    }
  }
  CHECK(scatter_transfer{{gpu_side, gpu_side}, equal_pieces(300, 4 * kib)}.explain(stream).sms >
        16);
}

TEST_CASE("a quicker link or a narrower access takes more SMs", "[busy]") {
  using gf::detail::sms_for_link;
  CHECK(sms_for_link(15.75e9, 128) == 1);
  CHECK(sms_for_link(31.5e9, 128) == 1);
  CHECK(sms_for_link(63e9, 128) == 2);
  CHECK(sms_for_link(450e9, 128) == 15);
  CHECK(sms_for_link(63e9, 32) == 8);
  CHECK(sms_for_link(63e9, 1) == 16);
}

TEST_CASE("max_sms limits every kernel", "[busy]") {
  const unsigned most = GENERATE(1U, 3U);
  const scoped_settings limited{[&](gf::settings& values) { values.max_sms = most; }};
  const gf::stream stream{gf::device{0}};
  for (const way& by : every_way()) {
    if (by.options.kernels != gf::kernels::prefer) continue;
    for (const job& work : every_form(400, 300)) {
      CAPTURE(by, work);
      const scatter_transfer attempt{by, work};
      const gf::route taken = attempt.explain(stream);
      CHECK(taken.sms <= most);
      attempt.run(stream);
      if (simulated() && taken.sms != 0) CHECK(sim()->last_launch().blocks <= taken.sms);
    }
  }
}

TEST_CASE("settings::kernels applies to the calls that leave the choice open", "[busy]") {
  const gf::stream stream{gf::device{0}};
  const auto engine_for = [&](std::size_t count, const gf::copy_options& options) {
    const scatter_transfer attempt{{gpu_side, pinned_side, options}, equal_pieces(count, 64)};
    attempt.run(stream);
    return attempt.explain(stream).engine;
  };
  {
    const scoped_settings none{[](gf::settings& values) { values.kernels = gf::kernels::never; }};
    CHECK(engine_for(50, {}) == gf::engine::copy_engine);
    CHECK(engine_for(50, with_kernels) == gf::engine::kernel);
  }
  const scoped_settings all{[](gf::settings& values) { values.kernels = gf::kernels::prefer; }};
  CHECK(engine_for(3, {}) == gf::engine::kernel);
  CHECK(engine_for(3, {.kernels = gf::kernels::never}) == gf::engine::copy_engine);
}

TEST_CASE("batches and strided copies arrive at every priority", "[busy]") {
  const gf::priority level = GENERATE(gf::priority::urgent, gf::priority::background);
  std::vector<way> ways = every_way();
  for (way& each : ways) {
    each.options.priority = level;
    if (each.options.kernels == gf::kernels::prefer) each.options.kernels = gf::kernels::automatic;
  }
  for (const job& work : every_form(10, 700)) check_ways(work, ways);

  const gf::stream stream{gf::device{0}};
  for (const form how : {form::pieces, form::pairs, form::prepared}) {
    const job merging{how, {{{0, 0, 64}, {64, 64, 64}}}};
    const scatter_transfer attempt{{gpu_side, pinned_side, {.priority = level}}, merging};
    CHECK(attempt.explain(stream).sms == (level == gf::priority::urgent ? 1 : 0));
    attempt.run(stream);
  }
}

TEST_CASE("a background batch is cut between and within its pieces", "[busy]") {
  const gf::stream stream{gf::device{0}};
  constexpr gf::copy_options how{.priority = gf::priority::background};
  for (const job& work :
       {equal_pieces(3, 3 * mib + 1), job{form::strided, padded_box(600'001, 5, 3, 1)}}) {
    const scatter_transfer attempt{{gpu_side, pinned_side, how}, work};
    (void)attempt.explain(stream);
    if (simulated()) sim()->reset_calls();
    attempt.run(stream);
    if (simulated()) CHECK(sim()->calls("cuStreamBatchMemOp") == 2);
  }
}

TEST_CASE("a kernel is never launched below its stream's priority", "[busy]") {
  NEED_SIMULATOR();
  const auto priority_of_launch = [](gf::stream_priority of_stream, gf::priority of_copy) {
    scatter_transfer{{gpu_side, pinned_side, {.priority = of_copy}}, equal_pieces(50, 64)}.run(
        gf::stream{gf::device{0}, of_stream});
    return sim()->last_launch().priority;
  };
  CHECK(priority_of_launch(gf::stream_priority::normal, gf::priority::background) == 0);
  CHECK(priority_of_launch(gf::stream_priority::normal, gf::priority::normal) == -4);
  CHECK(priority_of_launch(gf::stream_priority::normal, gf::priority::urgent) == -5);
  CHECK(priority_of_launch(gf::stream_priority::high, gf::priority::background) == -5);
}

}  // namespace
}  // namespace gpuferry_test
