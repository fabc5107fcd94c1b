// Exchanges the halos of a periodic 3D grid that is split along x between two GPUs, or between two
// arrays on one. A face across x is the hard case: each of its rows is only two cells long.
#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <iostream>
#include <span>
#include <vector>

namespace gf = gpuferry;

namespace {

constexpr std::size_t side = 32;  // A part owns side x side x side cells.
constexpr std::size_t halo = 2;
constexpr std::size_t width = halo + side + halo;
constexpr std::size_t pitch = 64;  // Cells from one row to the next; the rest is padding.
constexpr std::size_t rows = side * side;

// What part 0 or 1 holds: each cell's index in the whole grid, and -1 where nothing has written.
std::vector<float> cells_of(std::size_t part, bool with_halos) {
  constexpr std::size_t whole_width = 2 * side;
  const std::size_t skipped = with_halos ? 0 : halo;
  std::vector<float> cells(rows * pitch, -1);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t x = skipped; x < width - skipped; ++x) {
      const std::size_t whole_x = (whole_width + part * side + x - halo) % whole_width;
      cells[row * pitch + x] = static_cast<float>(row * whole_width + whole_x);
    }
  }
  return cells;
}

// The slab, as thick as a halo, that starts at `x`.
gf::pitched_span<float> face(gf::device_buffer<float>& cells, std::size_t x) {
  const auto grid = gf::pitched(
      cells, {.width = width, .height = side, .depth = side, .pitch_bytes = pitch * sizeof(float)});
  return grid.box({.x = x}, {.width = halo, .height = side, .depth = side});
}

}  // namespace

int main() try {
  std::vector<gf::stream> streams;  // One for each GPU.
  streams.emplace_back(gf::device{0});
  if (gf::device_count() > 1) {
    streams.emplace_back(gf::device{1});
  }
  gf::device_buffer<float> left(rows * pitch, streams.front().device());
  gf::device_buffer<float> right(rows * pitch, streams.back().device());
  gf::copy(left, cells_of(0, false), streams.front());
  gf::copy(right, cells_of(1, false), streams.back());

  const gf::prepared_batch halos =
      gf::prepare_batch({{face(left, 0), face(right, side)},
                         {face(left, halo + side), face(right, halo)},
                         {face(right, 0), face(left, side)},
                         {face(right, halo + side), face(left, halo)}});
  std::cout << gf::explain_exchange(halos, streams) << '\n';
  for (int step = 0; step < 3; ++step) {
    // Each GPU's stencil kernel would go here, on its stream. The exchange orders itself after them
    // all.
    gf::exchange(halos, streams);
  }

  std::vector<float> received(2 * rows * pitch);
  gf::copy_batch({{std::span{received}.first(left.size()), left},
                  {std::span{received}.last(right.size()), right}},
                 streams.front());
  std::vector<float> expected = cells_of(0, true);
  for (const float cell : cells_of(1, true)) {
    expected.push_back(cell);
  }
  const bool intact = received == expected;
  std::cout << (intact ? "The halos arrived intact.\n" : "The halos arrived WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
