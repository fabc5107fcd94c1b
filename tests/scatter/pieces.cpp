#include <vector>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

/// One piece for each size, alignment of the destination and alignment of the source.
shape at_alignments(const std::vector<std::size_t>& sizes,
                    const std::vector<std::size_t>& alignments) {
  shape result;
  std::size_t start = 0;
  for (const std::size_t size : sizes) {
    for (const std::size_t dst : alignments) {
      for (const std::size_t src : alignments) {
        result.pieces.push_back({start + dst, start + src, size});
        start += (size / 16 + 2) * 16;
      }
    }
  }
  return result;
}

std::vector<std::size_t> counting(std::size_t first, std::size_t count) {
  std::vector<std::size_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST_CASE("each call works between every two kinds of memory", "[pieces]") {
  std::vector<side> sides{gpu_side,
                          {{kind::pool}},
                          pinned_side,
                          {{kind::pageable}, registered::all},
                          {{kind::pageable}, registered::middle},
                          {{kind::managed}},
                          pageable_side};
  if (gpu_count() > 1) sides.push_back(peer_side);
  std::vector<way> ways;
  for (const side& dst : sides) {
    for (const side& src : sides) {
      for (const gf::kernels choice : kernel_choices) {
        way by{dst, src, {.kernels = choice}};
        ways.push_back(by);
        by.options.pageable = gf::pageable::async;
        if (by.pageable()) ways.push_back(by);
      }
    }
  }
  for (const job& work : every_form(90, 201)) check_ways(work, ways);
  // So few pieces go to the driver, and these straddle the ends of a partial registration.
  check_ways({form::pieces, scattered(2, 2000, 2100)}, ways);
}

TEST_CASE("small pieces are right at every alignment", "[pieces]") {
  const shape all = at_alignments(counting(1, 40), counting(0, 16));
  check_ways({form::pieces, all});

  // A short list reaches the kernel by other means than a long one.
  const gf::stream stream{gf::device{0}};
  scatter_transfer whole{{gpu_side, gpu_side}, {form::pieces, all}};
  for (auto first = all.pieces.begin(); first != all.pieces.end(); first += 32) {
    scatter_call{form::pieces, whole.dst(), whole.src(), {{first, first + 32}}, with_kernels}.queue(
        stream);
  }
  stream.synchronize();
  whole.check_arrived();
}

TEST_CASE("pieces are right around the sizes where they are split", "[pieces]") {
  check_ways({form::pieces,
              at_alignments({4095, 4096, 4097, 16 * kib - 1, 16 * kib, 16 * kib + 1}, {0, 4, 15})});
}

TEST_CASE("pieces that go around the CPU's cache are right at every place in a line", "[pieces]") {
  constexpr std::size_t shortest = gf::detail::tuning::uncached_piece_from;
  const shape many = scattered(700, shortest - 2, shortest + 128);
  REQUIRE(many.payload() > gf::detail::tuning::uncached_from);
  const std::vector<way> ways{{gpu_side, pageable_side},
                              {pageable_side, gpu_side},
                              {gpu_side, pageable_side, async_form},
                              {pageable_side, gpu_side, async_form},
                              {pageable_side, pageable_side, async_form}};
  check_ways({form::pieces, many}, ways);
  check_ways({form::strided, padded_box(shortest + 1, 350, 2)}, ways);
}

TEST_CASE("tiny and huge pieces share a batch", "[pieces]") {
  std::vector<std::size_t> sizes = counting(0, 100);
  sizes.insert(sizes.end(), {2 * mib + 1, mib, 128 * kib - 1, 32 * kib + 1, 1000});
  std::vector<way> ways = every_way();
  for (way& by : ways) {
    if (by.options.kernels == gf::kernels::never) by.options.kernels = gf::kernels::automatic;
  }
  check_ways({form::pieces, scattered(sizes)}, ways);
}

TEST_CASE("a batch of any short length is right", "[pieces]") {
  for (const std::size_t count : {1U, 2U, 3U, 63U, 64U, 65U, 257U}) {
    check_ways({form::pieces, scattered(count, 1, 50)});
  }
}

TEST_CASE("a batch may be longer than one table of pieces", "[pieces]") {
  const shape many = scattered(140'000, 1, 3);
  std::vector<way> ways{{gpu_side, gpu_side, with_kernels},
                        {pinned_side, gpu_side, with_kernels},
                        {gpu_side, pageable_side},
                        {pageable_side, gpu_side, async_form}};
  if (gpu_count() > 1) ways.push_back({peer_side, gpu_side});
  check_ways({form::pieces, many}, ways);
  check_ways({form::prepared, many}, {ways.front(), ways.back()});
}

TEST_CASE("a small staging budget, or none, is enough and is kept", "[pieces]") {
  const std::size_t limit = GENERATE(std::size_t{0}, 128 * kib);
  const scoped_budget budget{limit};
  const gf::stream stream{gf::device{0}};
  std::vector<std::size_t> sizes(150, 1001);
  sizes.push_back(200 * kib + 1);
  for (const job& work :
       {job{form::pieces, scattered(sizes)}, job{form::strided, padded_box(1001, 101, 3)},
        job{form::strided, padded_box(150 * kib + 1, 2)}}) {
    for (const way& by : every_way()) {
      if (limit == 0 && by.options.path == gf::path::host_staged) continue;
      CAPTURE(limit, by, work);
      scatter_transfer{by, work}.run(stream);
      CHECK(gf::held_memory().staging <= limit);
    }
  }
}

TEST_CASE("neighbouring pieces merge", "[pieces]") {
  shape run;
  for (std::size_t index = 0; index < 500; ++index) {
    run.pieces.push_back({3 + 7 * index, 11 + 7 * index, 7});
    if (index % 100 == 0) run.pieces.push_back({0, 0, 0});
  }
  for (const form how : {form::pieces, form::pairs, form::prepared}) check_is_flat({how, run});
}

TEST_CASE("pieces that are neighbours on one side only keep their places", "[pieces]") {
  shape gather;
  shape spread;
  for (std::size_t index = 0; index < 100; ++index) {
    gather.pieces.push_back({8 * index, index % 10 * 8 + index / 10, 8});  // The sources overlap.
    spread.pieces.push_back({8 * (99 - index), 8 * index, 8});
  }
  check_ways({form::pieces, gather});
  check_ways({form::pieces, spread});
}

TEST_CASE("pieces are counted in elements, and may be a braced list", "[pieces]") {
  const gf::stream stream{gf::device{0}};
  auto values = counting_buffer(6);
  const std::vector<int> host{10, 11, 12, 13};
  gf::copy_batch(values, host, {{.dst_offset = 4, .src_offset = 1, .count = 2}, {0, 3, 1}}, stream);
  gf::copy_batch(values, values, {{1, 5, 1}}, stream);
  stream.synchronize();
  CHECK(elements_of(values) == std::vector{13, 12, 2, 3, 11, 12});
}

TEST_CASE("empty pieces and empty batches do nothing", "[pieces]") {
  const gf::stream stream{gf::device{0}};
  for (const form how : {form::pieces, form::pairs, form::prepared, form::prepared_pairs}) {
    for (const shape& nothing : {shape{}, shape{{{5, 5, 0}, {5, 5, 0}}}}) {
      const scatter_transfer attempt{{gpu_side, pinned_side}, {how, nothing}};
      CHECK_FALSE(attempt.explain(stream).reason.empty());
      if (simulated()) sim()->reset_calls();
      attempt.run(stream);
      if (simulated()) CHECK(launches() + engine_calls() == 0);
    }
  }
  gf::device_buffer<int> none;
  auto values = counting_buffer(2);
  gf::copy_batch(none, none, {{0, 0, 0}}, stream);
  gf::copy_batch(values, values, {{0, 1, 1}, {0, 0, 0}, {2, 2, 0}}, stream);
  stream.synchronize();
  CHECK(elements_of(values) == std::vector{1, 1});
}

TEST_CASE("very many small pieces take one launch, and a late oddity is still noticed",
          "[pieces]") {
  constexpr std::size_t count = 210'001;  // Enough for two threads.
  shape what;
  for (std::size_t index = 0; index < count; ++index) {
    what.pieces.push_back(
        {index * 7919 % count * 8, index * 31 % count * 4, index % 2 == 0 ? 4U : 8U});
  }
  const gf::stream stream{gf::device{0}};
  if (simulated()) sim()->reset_calls();
  scatter_transfer{{gpu_side, pinned_side}, {form::pieces, what}}.run(stream);
  if (simulated()) CHECK(launches() == 1);

  const gf::piece last = what.pieces.back();
  for (const gf::piece& odd : {gf::piece{last.dst_offset + 1, 3, 2}, gf::piece{0, 0, 0},
                               gf::piece{8 * count, 0, 20'000}}) {
    what.pieces.back() = odd;
    scatter_transfer{{gpu_side, gpu_side}, {form::pieces, what}}.run(stream);
  }
  gf::device_buffer<byte> dst(8 * count, stream), src(8 * count, stream);
  for (const std::size_t shift : {0U, 2U}) {
    what.pieces.back() = {what.pieces[2].dst_offset + shift, 0, 4};
    CHECK_ERROR(gf::invalid_argument, gf::copy_batch(dst, src, what.pieces, stream),
                "piece 2 and piece 210000");
  }
  what.pieces.back() = {8 * count - 3, 0, 4};
  CHECK_ERROR(gf::invalid_argument, gf::copy_batch(dst, src, what.pieces, stream), "piece 210000",
              "out of range");
}

}  // namespace
}  // namespace gpuferry_test
