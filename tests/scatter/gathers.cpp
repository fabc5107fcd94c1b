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
