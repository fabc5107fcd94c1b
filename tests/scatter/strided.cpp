#include <array>
#include <vector>

#include "scatter/scatter_transfer.hpp"
#include "scatter/strided_view.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("pitched copies of any word size leave the padding alone", "[strided]") {
  for (const std::size_t unit : {1U, 2U, 4U, 8U, 16U}) {
    check_ways({form::strided, padded_box(unit, 300, 1, unit)});
    check_ways({form::strided, padded_box(5 * unit, 7, 3, unit)});
  }
  check_ways({form::strided, padded_box(16 * kib + 1, 3, 2)});
}

TEST_CASE("a box with more words than the GPU has threads is right", "[strided]") {
  for (const std::size_t rows : {150U, 301U, 700U}) {
    check_ways({form::strided, padded_box(1001, rows)}, {{gpu_side, gpu_side, with_kernels}});
  }
}

TEST_CASE("boxes that are contiguous along some axes or on one side are right", "[strided]") {
  const box_layout packed{16, 24, 24 * 5};
  for (const box_layout other : {box_layout{0, 24, 24 * 6}, {0, 32, 32 * 5}, {1, 25, 25 * 5 + 3}}) {
    check_ways({form::strided, rows_of({24, 5, 4, packed, other})});
    check_ways({form::strided, rows_of({24, 5, 4, other, packed})});
  }
  check_ways({form::strided, padded_box(9, 1, 20)});
}

TEST_CASE("a contiguous box is a flat copy", "[strided]") {
  check_is_flat({form::strided, rows_of({6, 50, 40, {1, 6, 300}, {2, 6, 300}})});
  check_is_flat({form::strided, padded_box(1000, 1)});
}

TEST_CASE("a box of a pitched view is counted in elements, and may meet a flat side", "[strided]") {
  const gf::stream stream{gf::device{0}};
  const gf::copy_options options{.kernels = GENERATE(from_range(kernel_choices))};
  auto values = counting_buffer(1000);
  std::vector<int> model = elements_of(values);
  // Rows are 10 elements apart and slices 100, so an element's value spells its position.
  const auto array = gf::pitched(
      values, {.width = 8, .height = 9, .depth = 10, .pitch_bytes = 40, .slice_pitch_bytes = 400});
  const auto outer = array.box({.x = 1, .y = 2, .z = 3}, {.width = 5, .height = 4, .depth = 3});
  CHECK(std::array{outer.width(), outer.height(), outer.depth()} ==
        std::array<std::size_t, 3>{5, 4, 3});
  const auto inner = outer.box({.x = 3, .y = 1, .z = 1}, {.width = 2, .height = 2, .depth = 2});

  std::vector<int> flat(8);
  gf::copy(flat, inner, stream, options);
  const std::vector expected{434, 435, 444, 445, 534, 535, 544, 545};
  REQUIRE(flat == expected);

  const auto replacement = counting_buffer(8, -8);
  gf::copy(inner, replacement, stream, options);
  gf::copy(array.box({}, {.width = 0, .height = 2}), array.box({}, {.width = 0, .height = 2}),
           stream, options);
  stream.synchronize();
  for (std::size_t index = 0; index < expected.size(); ++index) {
    model[static_cast<std::size_t>(expected[index])] = static_cast<int>(index) - 8;
  }
  CHECK(elements_of(values) == model);
}

/// Copies between two layouts of the same extents in every way.
template <std::size_t Rank>
void check_layouts(const std::array<std::size_t, Rank>& extents,
                   const std::array<std::size_t, Rank>& dst_strides,
                   const std::array<std::size_t, Rank>& src_strides) {
  strided_view<int, Rank> dst{nullptr, extents, dst_strides};
  strided_view<const int, Rank> src{nullptr, extents, src_strides};
  std::size_t count = 1;
  for (const std::size_t extent : extents) count *= extent;
  shape elements;
  for (std::size_t index = 0; index < count; ++index) {
    elements.pieces.push_back(
        {dst.offset_of(index) * sizeof(int), src.offset_of(index) * sizeof(int), sizeof(int)});
  }
  const gf::stream stream{gf::device{0}};
  for (const way& by : every_way()) {
    CAPTURE(by, extents, dst_strides, src_strides);
    scatter_transfer attempt{by, {form::pieces, elements}};
    dst.first = reinterpret_cast<int*>(attempt.dst().data());
    src.first = reinterpret_cast<const int*>(attempt.src().data());
    gf::copy(dst, src, stream, by.options);
    stream.synchronize();
    attempt.check_arrived();
  }
}

TEST_CASE("views shaped like mdspan copy between layouts right, left and stride", "[strided]") {
  using strides = std::array<std::size_t, 3>;
  constexpr strides right{20, 5, 1};
  constexpr strides left{1, 3, 12};
  constexpr strides sparse{11, 40, 2};
  for (const strides& dst : {right, left, sparse}) {
    for (const strides& src : {right, left, sparse}) check_layouts<3>({3, 4, 5}, dst, src);
  }
  check_layouts<3>({3, 4, 5}, right, {0, 1, 1});  // A source may repeat its elements.
  check_layouts<3>({3, 1, 5}, {7, 0, 1}, {5, 1000, 1});
  check_layouts<8>({2, 2, 2, 2, 2, 2, 2, 2}, {2187, 729, 243, 81, 27, 9, 3, 1},
                   {2, 4, 8, 16, 32, 64, 128, 256});
}

TEST_CASE("views of different ranks meet, and equal dense layouts are flat", "[strided]") {
  const gf::stream stream{gf::device{0}};
  auto src = counting_buffer(6000);
  auto dst = counting_buffer(6000, -6000);
  const strided_view<int, 3> to{dst.data(), {10, 20, 30}, {1, 10, 200}};
  const strided_view<const int, 3> from{src.data(), to.extents, to.strides};
  CHECK(gf::explain(to, from, stream).engine == gf::engine::copy_engine);
  if (simulated()) sim()->reset_calls();
  gf::copy(to, from, stream);
  if (simulated()) CHECK(launches() + engine_calls() == 1);
  stream.synchronize();
  CHECK(elements_of(dst) == elements_of(src));

  std::vector<int> transposed(6);
  gf::copy(strided_view<int, 2>{transposed.data(), {2, 3}, {1, 2}},
           gf::pitched(src, {.width = 3, .height = 2, .pitch_bytes = 40}), stream);
  CHECK(transposed == std::vector{0, 10, 1, 11, 2, 12});
}

}  // namespace
}  // namespace gpuferry_test
