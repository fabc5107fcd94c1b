// Eigen's matrices, maps and blocks as operands.

#include <Eigen/Core>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using row_major = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::MatrixXi numbered(int rows, int columns) {
  Eigen::MatrixXi made(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) made(row, column) = 100 * row + column;
  }
  return made;
}

static_assert(gf::strided_operand<Eigen::MatrixXi> && gf::strided_operand<const Eigen::Array33f&>);
static_assert(!gf::strided_operand<decltype(Eigen::MatrixXi{} + Eigen::MatrixXi{})>);

TEST_CASE("Eigen's matrices are copied by row and column, whatever their storage order",
          "[eigen]") {
  const gf::stream stream{gf::device{0}};
  const Eigen::MatrixXi source = numbered(40, 30);
  gf::device_buffer<int> memory(40 * 30, stream);
  Eigen::Map<Eigen::MatrixXi> on_gpu{memory.data(), 40, 30};
  CHECK(gf::explain(on_gpu, source, stream).path ==
        gf::explain(memory, std::vector<int>(1200), stream).path);
  gf::copy(on_gpu, source, stream);

  row_major by_rows(40, 30);
  gf::copy(by_rows, on_gpu, stream);
  CHECK(by_rows == source);
  Eigen::MatrixXi turned(30, 40);
  gf::copy(turned, on_gpu.transpose(), stream);
  CHECK(turned == source.transpose());
  std::vector<int> flat(4);
  gf::copy(flat, on_gpu.block<2, 2>(3, 5), stream);
  CHECK(flat == std::vector{305, 306, 405, 406});
  CHECK_ERROR(gf::invalid_argument, gf::copy(turned, on_gpu, stream), "30 x 40", "40 x 30");
}

TEST_CASE("Eigen's blocks and vectors go wherever a view does", "[eigen]") {
  const gf::stream stream{gf::device{0}};
  Eigen::MatrixXi model = numbered(8, 8);
  gf::device_buffer<int> memory(64, stream);
  Eigen::Map<Eigen::MatrixXi> on_gpu{memory.data(), 8, 8};
  gf::copy(on_gpu, model, stream);

  const Eigen::VectorXi steps = Eigen::VectorXi::LinSpaced(8, -8, -1);
  gf::copy(on_gpu.row(7), steps, stream);
  gf::fill(on_gpu.block(1, 1, 2, 3), 9, stream);
  gf::copy_batch({{on_gpu.col(0).head(4), on_gpu.diagonal().tail(4)},
                  {on_gpu.block(4, 0, 2, 2), on_gpu.topRightCorner(2, 2)}},
                 stream);
  model.row(7) = steps;
  model.block(1, 1, 2, 3).setConstant(9);
  model.col(0).head(4) = model.diagonal().tail(4);
  model.block(4, 0, 2, 2) = model.topRightCorner(2, 2);

  Eigen::Matrix<int, 8, 8> found;
  gf::copy(found, on_gpu, stream);
  CHECK(found == model);
}

TEST_CASE("a temporary matrix is copied before the call returns, and is no pair's", "[eigen]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> memory(6, stream);
  CHECK(gf::explain(memory, numbered(2, 3), stream, async_form).blocks_caller);
  CHECK_ERROR(gf::invalid_argument, gf::copy_pair(memory, numbered(2, 3)), "temporary");
  gf::copy(memory, numbered(2, 3), stream, async_form);
  std::vector<int> found(6);
  gf::copy(found, memory, stream);
  CHECK(found == std::vector{0, 1, 2, 100, 101, 102});
}

}  // namespace
}  // namespace gpuferry_test
