// Exchanges the halos of a periodic 3D grid that is split along x between two GPUs, or between two
// arrays on one. A face across x is the hard case: each of its rows is only two cells long.
#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <iostream>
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

struct part {
  part(std::size_t which, gf::device gpu) : index{which}, stream{gpu}, cells(rows * pitch, gpu) {
    gf::copy(cells, cells_of(index, false), stream);
  }

  // The slab, as thick as a halo, that starts at `x`.
  gf::pitched_span<float> face(std::size_t x) {
    const auto grid = gf::pitched(
        cells,
        {.width = width, .height = side, .depth = side, .pitch_bytes = pitch * sizeof(float)});
    return grid.box({.x = x}, {.width = halo, .height = side, .depth = side});
  }

  void fetch_halos(part& neighbour) {
    stream.wait(neighbour.stream);  // Whatever writes the neighbour's cells comes first.
    gf::copy(face(0), neighbour.face(side), stream);
    gf::copy(face(halo + side), neighbour.face(halo), stream);
  }

  bool is_correct() {
    std::vector<float> received(cells.size());
    gf::copy(received, cells, stream);
    stream.synchronize();
    return received == cells_of(index, true);
  }

  std::size_t index;
  gf::stream stream;
  gf::device_buffer<float> cells;
};

}  // namespace

int main() try {
  part left{0, gf::device{0}};
  part right{1, gf::device{gf::device_count() > 1 ? 1 : 0}};

  std::cout << gf::explain(left.face(0), right.face(side), left.stream) << '\n';
  left.fetch_halos(right);
  right.fetch_halos(left);

  const bool intact = left.is_correct() && right.is_correct();
  std::cout << (intact ? "The halos arrived intact.\n" : "The halos arrived WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
