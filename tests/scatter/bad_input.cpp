#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "scatter/scatter_transfer.hpp"
#include "scatter/strided_view.hpp"

namespace gpuferry_test {
namespace {

struct refusals {
  gf::stream stream{gf::device{0}};
  gf::device_buffer<int> dst = counting_buffer(100);
  gf::device_buffer<int> src = counting_buffer(50, 1000);
  std::vector<int> before = elements_of(dst);

  void check(const std::function<void()>& action, const std::vector<std::string>& words) const {
    if (simulated()) sim()->reset_calls();
    check_throws<gf::invalid_argument>(action, words);
    if (simulated()) CHECK(launches() + engine_calls() == 0);
    stream.synchronize();
    CHECK(elements_of(dst) == before);
  }
};

#define CHECK_REFUSED(expression, ...)                 \
  do {                                                 \
    INFO(#expression);                                 \
    check([&] { (void)(expression); }, {__VA_ARGS__}); \
  } while (false)

TEST_CASE_METHOD(refusals, "a bad piece is named before anything is queued", "[bad input]") {
  constexpr std::size_t wraps = SIZE_MAX / sizeof(int) + 1;  // As bytes, this is 0.
  for (const gf::piece bad : {gf::piece{99, 0, 2},
                              {100, 0, 1},
                              {50, 49, 2},
                              {40, 0, 51},
                              {SIZE_MAX, 0, 2},
                              {50, SIZE_MAX, 2},
                              {50, 1, SIZE_MAX},
                              {wraps + 50, 0, 1},
                              {50, 0, wraps + 1},
                              {11, 20, 1}}) {
    CAPTURE(bad.dst_offset, bad.src_offset, bad.count);
    // The number is the caller's, though earlier pieces merge or are empty.
    const std::vector<gf::piece> pieces{{0, 0, 2}, {2, 2, 2}, {0, 0, 0}, {10, 7, 3}, bad};
    CHECK_REFUSED(gf::copy_batch(dst, src, pieces, stream), "piece 4");
    CHECK_REFUSED(gf::explain_batch(dst, src, pieces, stream), "piece 4");
    CHECK_REFUSED(gf::prepare_batch(dst, src, pieces), "piece 4");
  }
  CHECK_REFUSED(gf::copy_batch(dst, dst, {{0, 10, 5}, {20, 4, 2}}, stream), "piece 1", "overlap");
  CHECK_REFUSED(gf::copy_batch(dst, dst, {{7, 7, 1}}, stream), "piece 0", "overlap");
}

TEST_CASE("a bad piece at the end of a long batch stops all of it", "[bad input]") {
  const gf::stream stream{gf::device{0}};
  shape many = scattered(70'000, 1, 2);
  many.pieces.push_back(many.pieces[3]);
  for (const side& src : {gpu_side, pageable_side}) {
    const scatter_transfer attempt{{gpu_side, src}, {form::pieces, many}};
    CHECK_ERROR(gf::invalid_argument, attempt.queue(stream), "piece 70000");
    stream.synchronize();
    attempt.check_untouched();
  }
}

TEST_CASE_METHOD(refusals, "bad blocks are refused", "[bad input]") {
  CHECK_REFUSED(gf::copy_blocks(dst, src, {0, 10}, {0, 1}, 10, stream), "piece 1");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {0, 2}, {0, 1}, 30, stream), "piece 1");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {0, -1}, {0, 1}, 10, stream), "piece 1");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {0, 5}, {0, -1}, 10, stream), "piece 1");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {3, 5, 3}, {0, 1, 2}, 10, stream), "piece 2");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {0, 1}, {0}, 10, stream), "2", "1");
  CHECK_REFUSED(gf::copy_blocks(dst, src, {2}, {2}, SIZE_MAX / 2 + 2, stream), "piece 0");

  const std::vector<std::uint64_t> wrapping{1, std::uint64_t{1} << 61};
  const std::vector<std::uint16_t> fine{0, 1};
  CHECK_REFUSED(gf::copy_blocks(dst, src, wrapping, fine, 8, stream), "piece 1");
  // Read as unsigned, this id would be in range.
  const auto wide = counting_buffer(300);
  const std::vector<std::int8_t> negative{0, -1};
  CHECK_REFUSED(gf::copy_blocks(dst, wide, fine, negative, 1, stream), "piece 1");
}

TEST_CASE_METHOD(refusals, "bad pairs are refused", "[bad input]") {
  std::vector<int> host(10);
  const auto after_a_good_pair = [&](gf::device_span<int> to, gf::device_span<int> from) {
    gf::copy_batch({{dst.first(10), host}, {to, from}}, stream);
  };
  CHECK_REFUSED(after_a_good_pair(dst.subspan(20, 5), src.first(6)), "piece 1", "sizes");
  CHECK_REFUSED(after_a_good_pair(dst.subspan(9, 5), src.first(5)), "piece 1", "overlap");
  CHECK_REFUSED(after_a_good_pair(src.first(5), dst.subspan(9, 5)), "piece 1", "overlap");
  CHECK_REFUSED(after_a_good_pair({nullptr, 5}, src.first(5)), "null");
  CHECK_REFUSED(after_a_good_pair(dst.subspan(20, 5), {src.data() + 48, 5}), "piece 1");
}

TEST_CASE_METHOD(refusals, "bad views are refused", "[bad input]") {
  CHECK_REFUSED(gf::pitched(dst, {.width = 5, .height = 2, .pitch_bytes = 16}), "pitch");
  CHECK_REFUSED(gf::pitched(dst, {.width = 5, .height = 2, .depth = 2, .slice_pitch_bytes = 36}),
                "pitch");
  CHECK_REFUSED(gf::pitched(dst, {.width = 10, .height = 11}));
  CHECK_REFUSED(gf::pitched(dst, {.width = 1, .height = 3, .pitch_bytes = SIZE_MAX / 2 + 1}));
  CHECK_REFUSED(gf::pitched(dst, {.width = SIZE_MAX / 4 + 2, .height = 1}));

  const auto grid = gf::pitched(dst, {.width = 8, .height = 10, .pitch_bytes = 40});
  CHECK_REFUSED(grid.box({.x = 6}, {.width = 3, .height = 1}));
  CHECK_REFUSED(grid.box({.y = SIZE_MAX}, {.width = 1, .height = 2}));
  CHECK_REFUSED(grid.box({.z = 1}, {.width = 1, .height = 1}));

  const auto box = grid.box({}, {.width = 3, .height = 4});
  const auto turned = gf::pitched(src, {.width = 4, .height = 3});
  CHECK_REFUSED(gf::copy(box, turned, stream), "extents");
  CHECK_REFUSED(gf::explain(box, turned, stream), "extents");
  CHECK_REFUSED(gf::copy(box, src, stream), "4 x 3", "50");

  using view = strided_view<int, 2>;
  CHECK_REFUSED(gf::copy(view{dst.data(), {3, 4}, {0, 1}}, turned, stream), "overlap");
  CHECK_REFUSED(gf::copy(view{dst.data(), {3, 4}, {3, 1}}, turned, stream), "overlap");
  CHECK_REFUSED(gf::copy(view{dst.data(), {3, 4}, {49, 1}}, turned, stream));
  CHECK_REFUSED(gf::copy(view{dst.data(), {3, 4}, {SIZE_MAX / 8 + 5, 1}}, turned, stream));
  CHECK_REFUSED(gf::copy(view{nullptr, {3, 4}, {4, 1}}, turned, stream), "null");
}

}  // namespace
}  // namespace gpuferry_test
