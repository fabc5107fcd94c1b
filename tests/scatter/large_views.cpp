// Views that are large enough for tiles within a GPU, with any strides and many axes.

#include "scatter/check_views.hpp"

namespace gpuferry_test {
namespace {

/// An axis, with its strides in elements.
struct axis {
  std::size_t extent;
  std::ptrdiff_t dst;
  std::ptrdiff_t src;
};

struct placed_view {
  std::vector<std::ptrdiff_t> strides;  ///< In bytes.
  std::ptrdiff_t first;
  std::ptrdiff_t end;

  placed_view(const std::vector<axis>& axes, std::ptrdiff_t axis::*stride, std::ptrdiff_t element)
      : first{element}, end{3 * element} {
    for (const axis& each : axes) {
      strides.push_back(each.*stride * element);
      const std::ptrdiff_t length = strides.back() * static_cast<std::ptrdiff_t>(each.extent - 1);
      first -= std::min<std::ptrdiff_t>(length, 0);
      end += std::abs(length);
    }
  }
};

void check_axes(const way& by, std::size_t element, const std::vector<axis>& axes) {
  const placed_view to{axes, &axis::dst, static_cast<std::ptrdiff_t>(element)};
  const placed_view from{axes, &axis::src, static_cast<std::ptrdiff_t>(element)};
  CAPTURE(by, element, to.strides, from.strides);
  std::vector<std::size_t> extents;
  std::size_t count = 1;
  for (const axis& each : axes) count *= extents.emplace_back(each.extent);

  const bytes source = pattern(static_cast<std::size_t>(from.end), 1);
  bytes expected = pattern(static_cast<std::size_t>(to.end), 2);
  const region dst{by.dst.where, expected};
  const region src{by.src.where, source};
  for (std::size_t nth = 0; nth < count; ++nth) {
    auto written = expected.begin() + to.first;
    auto read = source.begin() + from.first;
    for (std::size_t index = 0, rest = nth; index < axes.size(); rest /= extents[index++]) {
      written += static_cast<std::ptrdiff_t>(rest % extents[index]) * to.strides[index];
      read += static_cast<std::ptrdiff_t>(rest % extents[index]) * from.strides[index];
    }
    std::copy_n(read, element, written);
  }

  const gf::stream stream{gf::device{0}};
  gf::copy(gf::untyped_view{dst.data() + to.first, element, extents, to.strides},
           gf::const_untyped_view{src.data() + from.first, element, extents, from.strides}, stream);
  stream.synchronize();
  CHECK_BYTES(dst.read(), expected);
}

/// Axes of two elements, which the source has in the opposite order.
std::vector<axis> reversed(int rank) {
  std::vector<axis> axes;
  axes.reserve(static_cast<std::size_t>(rank));
  for (int nth = 0; nth < rank; ++nth)
    axes.push_back({2, std::ptrdiff_t{1} << (rank - 1 - nth), std::ptrdiff_t{1} << nth});
  return axes;
}

TEST_CASE("crops, steps, broadcasts, windows and flips are right in tiles", "[tiles]") {
  const unsigned max_sms = GENERATE(0U, 2U);
  const scoped_settings limited{[&](gf::settings& values) { values.max_sms = max_sms; }};
  const std::vector<std::vector<axis>> layouts{
      {{37, 501, 515}, {501, 1, 1}},                               // A crop.
      {{131, 262, 400}, {131, 2, 3}},                              // Steps on both sides.
      {{150, 123, 0}, {123, 1, 1}},                                // One row for all rows.
      {{150, 123, 1}, {123, 1, 0}},                                // One column for all columns.
      {{3001, 7, 2}, {7, 1, 1}},                                   // Windows that overlap.
      {{97, -200, 1}, {199, 1, -97}},                              // A flipped transpose.
      {{700, 35, 35}, {5, 7, 1}, {7, 1, 5}},                       // Many small transposes.
      {{67, 284, 71}, {2, 142, 9600}, {71, 2, 1}, {2, 1, 4800}}};  // A pixel shuffle.
  for (const std::size_t element : {1U, 2U, 3U, 4U, 8U, 16U}) {
    for (const std::vector<axis>& axes : layouts) check_axes({gpu_side, gpu_side}, element, axes);
  }
}

TEST_CASE("long rows of bytes are right at every alignment of either side", "[tiles]") {
  // The pitches take the rows through all 64 pairs of alignments, and the widths through all tails.
  const std::size_t width = GENERATE(range<std::size_t>(1024, 1032));
  check_axes({gpu_side, gpu_side}, 1,
             {{512, width % 2 == 0 ? 8401 : -8401, 8400}, {8, 1040, 1041}, {width, 1, 1}});
}

TEST_CASE("a large box that writes parts of sectors leaves the gaps alone", "[tiles]") {
  check_axes({gpu_side, gpu_side}, 8, {{std::size_t{1} << 21, 2, 1}});
}

TEST_CASE("the CPU packs and unpacks rows of every width, also where slices cut them", "[tiles]") {
  const std::size_t width = GENERATE(1U, 2U, 3U, 4U, 7U, 8U, 9U, 16U, 31U, 32U, 33U, 63U, 64U, 65U);
  const std::ptrdiff_t count = 70'000 / static_cast<std::ptrdiff_t>(width) / 15 + 600;
  const std::vector<axis> axes{{static_cast<std::size_t>(count), 90, 91}, {5, 17, -13}, {3, 2, 3}};
  check_axes({pageable_side, gpu_side}, width, axes);
  check_axes({gpu_side, pageable_side}, width, axes);
  check_axes({pageable_side, pageable_side}, width, axes);
}

TEST_CASE("the workers write many short runs of pinned memory, in stream order", "[tiles]") {
  const view_pair many{2, {150'000, 1}, {.padding = 1}, {}};
  const gf::route unpacked = check_views({pinned_side, gpu_side}, many);
  CHECK(unpacked.engine == gf::engine::workers);
  CHECK_FALSE(unpacked.blocks_caller);
  CHECK(check_views({pinned_side, gpu_side, {.kernels = gf::kernels::prefer}}, many).engine ==
        gf::engine::kernel);
  CHECK(check_views({pinned_side, gpu_side}, {2, {50'000, 1}, {.padding = 1}, {}}).engine !=
        gf::engine::workers);
}

TEST_CASE("narrow rows cross the link in one piece, unless the host's side has many", "[tiles]") {
  const auto uses_scratch = [](const view_pair& views) {
    return check_views({gpu_side, pinned_side}, views).reason.find("scratch") != std::string::npos;
  };
  CHECK(uses_scratch({1, {4000, 101}, {.padding = 2}, {}}));
  CHECK_FALSE(uses_scratch({1, {1000, 101}, {.padding = 2}, {}}));

  // A 2D copy would take only three of the host's runs at a time.
  const gf::stream stream{gf::device{0}};
  const gf::pinned_host_buffer<byte> host(std::size_t{200} * 2500);
  gf::device_buffer<byte> gpu(std::size_t{200} * 3 * 700, stream);
  const std::array<std::size_t, 3> extents{200, 3, 700};
  const gf::route found =
      gf::explain(strided_view<byte, 3>{gpu.data(), extents, {1, 200, 600}},
                  strided_view<const byte, 3>{host.data(), extents, {2500, 800, 1}}, stream);
  CHECK(found.reason.find("scratch") == std::string::npos);
}

TEST_CASE("each of a run of kernels sees all that the one before it wrote", "[tiles]") {
  constexpr std::size_t side = 500;
  const gf::stream stream{gf::device{0}};
  const bytes values = pattern(side * side, 1);
  std::array<gf::device_buffer<byte>, 2> buffers{gf::device_buffer<byte>(values.size(), stream),
                                                 gf::device_buffer<byte>(values.size(), stream)};
  gf::copy(buffers[0], values, stream);
  for (std::size_t turn = 0; turn < 20; ++turn) {  // Four quarter turns make a whole one.
    gf::copy(strided_view<byte, 2>{buffers[1 - turn % 2].data(), {side, side}, {side, 1}},
             strided_view<const byte, 2>{
                 buffers[turn % 2].data() + side - 1, {side, side}, {SIZE_MAX, side}},
             stream);
  }
  bytes found(values.size());
  gf::copy(found, buffers[0], stream);
  CHECK_BYTES(found, values);
}

TEST_CASE("axes that do not merge are taken up to 32", "[tiles]") {
  for (const way& by : every_way()) check_axes(by, 2, reversed(11));
  for (const std::size_t element : {1U, 8U})
    check_axes({gpu_side, gpu_side}, element, reversed(16));

  const gf::stream stream{gf::device{0}};
  const gf::device_buffer<byte> source(64, stream);
  gf::device_buffer<byte> target(64, stream);
  const std::vector<std::size_t> extents(34, 2);
  const std::vector<std::ptrdiff_t> strides(34, 1);
  CHECK_ERROR(gf::invalid_argument,
              gf::copy(gf::untyped_view{target.data(), 1, extents, strides},
                       gf::const_untyped_view{source.data(), 1, extents, strides}, stream),
              "more than 32");
}

}  // namespace
}  // namespace gpuferry_test
