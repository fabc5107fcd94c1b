// Many rows of one table, to or from one range.

#include <numeric>

#include "scatter/block_pool.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t table_rows = 1501;

id_values ids_in_order(std::size_t count, std::int64_t first) {
  id_values ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

void check_rows(const way& by, std::size_t size, const id_values& to, const id_values& from,
                unsigned on_gpu = 0) {
  CAPTURE(by, size, on_gpu);
  const gf::stream stream{gf::device{0}};
  block_pool dst{by.dst.where, pool_form::operand_each, 1, table_rows, size, 1};
  block_pool src{by.src.where, pool_form::operand_each, 1, table_rows, size, 2};
  copy_with_ids(dst, src, to, from, on_gpu, stream, by.options);
  stream.synchronize();
  dst.expect(src, to, from);
  dst.check();
}

TEST_CASE("rows are gathered and scattered in every way", "[gathers]") {
  const id_values range = ids_in_order(1000, 5);
  const id_values spread = spread_ids(1000, table_rows, 3);
  unsigned turn = 0;
  for (const way& by : every_way()) {
    const std::size_t size = std::array<std::size_t, 3>{64, 37, 1}[turn % 3];
    check_rows(by, size, range, spread, turn % 4);
    check_rows(by, size, spread, range, turn++ % 4);
  }
}

TEST_CASE("rows of a pageable table are right where chunks end inside them", "[gathers]") {
  const gf::copy_options options =
      GENERATE(gf::copy_options{}, async_form, gf::copy_options{.path = gf::path::uva},
               gf::copy_options{.priority = gf::priority::urgent},
               gf::copy_options{.pageable = gf::pageable::snapshot});
  const id_values range = ids_in_order(1400, 101);
  id_values spread = spread_ids(1400, table_rows, 3);
  check_rows({pageable_side, gpu_side, options}, 3001, spread, range);
  spread[9] = spread[1399];
  check_rows({gpu_side, pageable_side, options}, 3001, range, spread);
  spread[700] = -1;
  check_rows({gpu_side, pageable_side, options}, 40, range, spread);
}

TEST_CASE("the workers read long lists of ids, and take short rows of pinned tables", "[gathers]") {
  constexpr std::size_t rows = 140'003;
  const gf::stream stream{gf::device{0}};
  const id_values range = ids_in_order(rows - 3, 2);
  id_values spread = spread_ids(rows - 3, rows, 3);
  const auto engine_of = [&](const way& by, const id_values& to, const id_values& from) {
    block_pool dst{by.dst.where, pool_form::operand_each, 1, rows, 8, 1};
    block_pool src{by.src.where, pool_form::operand_each, 1, rows, 8, 2};
    const gf::route route = copy_with_ids(dst, src, to, from, 0, stream, by.options);
    stream.synchronize();
    dst.expect(src, to, from);
    dst.check();
    return route.engine;
  };
  CHECK(engine_of({gpu_side, pinned_side}, range, spread) == gf::engine::workers);
  CHECK(engine_of({pinned_side, gpu_side}, spread, range) == gf::engine::workers);
  CHECK(engine_of({gpu_side, pinned_side, {.kernels = gf::kernels::prefer}}, range, spread) ==
        gf::engine::kernel);
  id_values swapped = range;
  std::swap(swapped[100'000], swapped[100'001]);
  CHECK(engine_of({gpu_side, pinned_side}, swapped, spread) == gf::engine::kernel);
  spread.back() = rows;
  CHECK_ERROR(gf::invalid_argument, engine_of({gpu_side, pinned_side}, range, spread), "139999");
}

TEST_CASE("ids in order stay with their partners where padding is left out", "[gathers]") {
  id_values spread = spread_ids(1000, table_rows, 3);
  spread[0] = spread[500] = -1;
  for (const way& by : every_way()) check_rows(by, 16, ids_in_order(1000, 5), spread);
}

TEST_CASE("the flat copy_blocks gathers and scatters as the layered one does", "[gathers]") {
  constexpr std::size_t count = 5003;
  const gf::stream stream{gf::device{0}};
  const id_values range = ids_in_order(count, 0);
  const id_values spread = spread_ids(count, count, 3);
  std::vector<int> table(count * 3);
  std::iota(table.begin(), table.end(), 0);
  gf::device_buffer<int> rows(table.size(), stream);
  gf::copy_blocks(rows, table, range, spread, 3, stream);
  std::vector<int> found(table.size());
  gf::copy(found, rows, stream);
  std::vector<int> expected;
  for (const std::int64_t id : spread)
    expected.insert(expected.end(), table.begin() + 3 * id, table.begin() + 3 * id + 3);
  CHECK(found == expected);
  gf::copy_blocks(found, rows, spread, range, 3, stream);
  CHECK(found == table);

  id_values bad = spread;
  bad[4000] = -1;
  CHECK_ERROR(gf::invalid_argument, gf::copy_blocks(rows, table, range, bad, 3, stream), "4000");
  bad[4000] = bad[7];
  CHECK_ERROR(gf::invalid_argument, gf::copy_blocks(found, rows, bad, range, 3, stream), "4000");
  CHECK(found == table);
}

TEST_CASE("a graph gathers from a pageable table at each launch", "[gathers]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  bytes table(table_rows * 24);
  gf::device_buffer<byte> rows(std::size_t{300} * 16, gf::device{0});
  const id_values picked = spread_ids(300, table_rows, 2);
  const graph replay{stream, [&] {
                       gf::copy_blocks(gf::blocks(rows, {.size = 16}),
                                       gf::blocks(table, {.size = 16, .stride = 24}),
                                       ids_in_order(300, 0), picked, stream);
                     }};
  std::ranges::copy(pattern(table.size(), 4), table.begin());
  replay.run();
  bytes expected, found(rows.size());
  for (const std::int64_t id : picked)
    expected.insert(expected.end(), table.begin() + 24 * id, table.begin() + 24 * id + 16);
  gf::copy(found, rows, stream);
  CHECK_BYTES(found, expected);
}

TEST_CASE("a scatter that names a row twice, or a gather beyond its table, is refused",
          "[gathers]") {
  id_values spread = spread_ids(1000, table_rows, 3);
  spread[999] = spread[4];
  CHECK_ERROR(gf::invalid_argument,
              check_rows({pageable_side, gpu_side}, 8, spread, ids_in_order(1000, 0)), "4", "999");
  spread[999] = table_rows;
  CHECK_ERROR(gf::invalid_argument,
              check_rows({gpu_side, pageable_side}, 8, ids_in_order(1000, 0), spread), "pair 999");
  CHECK_ERROR(
      gf::invalid_argument,
      check_rows({gpu_side, pageable_side}, 8, ids_in_order(1000, 502), ids_in_order(1000, 0)),
      "pair 999");
}

}  // namespace
}  // namespace gpuferry_test
