#include <numeric>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

static_assert(std::is_convertible_v<gf::untyped_view, gf::const_untyped_view>);
static_assert(!std::is_constructible_v<gf::untyped_view, gf::const_untyped_view>);

/// The numbers 0 to 23 on the GPU, and room for six on the host.
struct untyped_operands {
  untyped_operands() {
    std::vector<int> values(24);
    std::iota(values.begin(), values.end(), 0);
    gf::copy(on_gpu, values, stream);
  }

  gf::stream stream{gf::device{0}};
  gf::device_buffer<int> on_gpu{24, gf::device{0}};
  std::vector<int> found = std::vector<int>(6, -1);
};

TEST_CASE("an untyped view keeps its shape, from lists of any integers", "[untyped]") {
  int element = 0;
  const int rows = 2;
  const std::size_t columns = 3;
  const gf::const_untyped_view dense = gf::untyped_view{&element, 4, {rows, columns}, nullptr};
  CHECK((dense.data() == &element && dense.element_size() == 4 && dense.rank() == 2));
  CHECK((dense.extent(0) == 2 && dense.extent(1) == 3 && dense.extent(2) == 1));
  CHECK((dense.stride(0) == 12 && dense.stride(1) == 4));

  const gf::untyped_view given{&element, 4, std::vector<short>(12, 2), std::vector<long>(12, -3),
                               4};
  CHECK((given.rank() == 12 && given.extent(0) == 2 && given.stride(0) == -12));
}

TEST_CASE_METHOD(untyped_operands, "an untyped view is either side of a copy", "[untyped]") {
  const gf::const_untyped_view columns{on_gpu.data() + 1, 4, {2, 3}, {-4, 24}};
  const gf::untyped_view dense{found.data(), 4, {2, 3}};
  CHECK(gf::explain(dense, columns).blocks_caller);
  CHECK(gf::explain(dense, columns, stream).blocks_caller);
  CHECK(found[0] == -1);
  gf::copy(dense, columns, stream);
  CHECK(found == std::vector{1, 7, 13, 0, 6, 12});

  gf::copy(dense, gf::pitched(on_gpu, {.width = 3, .height = 2, .pitch_bytes = 32}), stream);
  CHECK(found == std::vector{0, 1, 2, 8, 9, 10});
  gf::copy(gf::untyped_view{found.data(), 4, {2, 3}, {4, 8}}, on_gpu.first(6), stream);
  CHECK(found == std::vector{0, 3, 1, 4, 2, 5});
  gf::copy(found, columns, stream);
  CHECK(found == std::vector{1, 7, 13, 0, 6, 12});
  gf::copy(std::span{found}.first(1), gf::untyped_view{on_gpu.data() + 23, 4, {}}, stream);
  gf::copy(std::span{found}.first(0), gf::untyped_view{nullptr, 4, {5, 0}}, stream);
  CHECK(found[0] == 23);
}

TEST_CASE_METHOD(untyped_operands, "flat bytes hold an untyped view's elements", "[untyped]") {
  gf::copy(gf::as_writable_bytes(found), gf::untyped_view{on_gpu.data(), 12, {2}, {40}}, stream);
  CHECK(found == std::vector{0, 1, 2, 10, 11, 12});
  gf::copy(gf::untyped_view{&found[3], 12, {2}, {-12}}, gf::as_bytes(on_gpu.first(6)), stream);
  CHECK(found == std::vector{3, 4, 5, 0, 1, 2});
}

TEST_CASE_METHOD(untyped_operands, "untyped views make pairs of batches and exchanges",
                 "[untyped]") {
  gf::device_buffer<int> last(6, gf::device{gf::device_count() - 1});
  const std::vector<gf::copy_pair> pairs{
      {last.first(4), gf::const_untyped_view{on_gpu.data(), 4, {4}, {20}}},
      {gf::untyped_view{last.data() + 5, 4, {2}, {-4}},
       gf::untyped_view{on_gpu.data() + 1, 4, {2}}}};
  const gf::stream other{last.device()};
  if (GENERATE(false, true)) {
    gf::copy_batch(pairs, stream);
  } else if (gf::device_count() == 1) {
    gf::exchange(pairs, {stream});
  } else {
    gf::exchange(pairs, {stream, other});
  }
  gf::copy(found, last, stream);
  CHECK(found == std::vector{0, 5, 10, 15, 2, 1});
}

TEST_CASE_METHOD(untyped_operands, "a bad untyped view is refused", "[untyped]") {
  using view = gf::untyped_view;
  int* const data = on_gpu.data();
  CHECK_ERROR(gf::invalid_argument, view(data, 0, {2}), "element size is 0");
  CHECK_ERROR(gf::invalid_argument, view(data, SIZE_MAX, {}), "element size is -1");
  CHECK_ERROR(gf::invalid_argument, view(data, 4, {2}, {1}, 0), "unit of the strides");
  CHECK_ERROR(gf::invalid_argument, view(data, 4, {0, -2}), "extents[1]", "-2");
  CHECK_ERROR(gf::invalid_argument, view(data, 4, {2, 2}, {4}), "2 extents", "1 strides");
  CHECK_ERROR(gf::invalid_argument, view(data, 4, {PTRDIFF_MAX, 2}), "overflows");

  const view wide{data, 8, {3}};
  CHECK_ERROR(gf::invalid_argument, gf::copy(found, wide, stream), "element size", "4", "8");
  CHECK_ERROR(gf::invalid_argument, gf::copy_pair(wide, view(found.data(), 4, {3})),
              "element size");
  CHECK_ERROR(gf::invalid_argument, gf::copy(found, view(data, 4, {5}), stream), "equal sizes");
  CHECK_ERROR(gf::invalid_argument, gf::copy(found, view(data, 4, {6}, {20}), stream),
              "past the end");
  CHECK_ERROR(gf::invalid_argument,
              gf::copy(wide, view(found.data(), 8, {3}).as_device_memory(), stream),
              "host pointer");
}

}  // namespace
}  // namespace gpuferry_test
