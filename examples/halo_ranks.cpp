// Exchanges the halos of a periodic 3D grid that is split along x among MPI ranks.
//
//     mpiexec -n 2 halo_ranks
#include <gpuferry/gpuferry.hpp>
#include <gpuferry/mpi.hpp>

#include <cstddef>
#include <exception>
#include <iostream>
#include <vector>

namespace gf = gpuferry;

namespace {

constexpr std::size_t n = 64;  // A rank owns n x n x n cells, between two layers of ghost cells.

bool run() {
  const gf::mpi::communicator world{MPI_COMM_WORLD};
  const gf::stream stream{gf::device{world.rank() % gf::device_count()}};
  const int east = (world.rank() + 1) % world.size();
  const int west = (world.rank() + world.size() - 1) % world.size();

  gf::device_buffer<float> cells((n + 2) * n * n, stream.device());
  const auto grid = gf::pitched(cells, {.width = n + 2, .height = n, .depth = n});
  const auto layer = [&](std::size_t x) { return grid.box({.x = x}, {1, n, n}); };
  auto halo = world.prepare_exchange({.sends = {{layer(n), east, 0}, {layer(1), west, 1}},
                                      .receives = {{layer(0), west, 0}, {layer(n + 1), east, 1}}});

  gf::fill(cells, static_cast<float>(world.rank()), stream);
  for (int step = 0; step < 100; ++step) {
    halo.start(stream);
    // Launch your kernel for the interior here.
    halo.wait();
    // Launch your kernel for the cells beside the ghosts here.
  }

  std::vector<float> ghosts(n * n);
  const auto came_from = [&](int rank, std::size_t x) {
    gf::copy(ghosts, layer(x), stream);
    return ghosts == std::vector(n * n, static_cast<float>(rank));
  };
  const bool intact = came_from(west, 0) && came_from(east, n + 1);
  std::cout << (intact ? "The halos arrived intact.\n" : "The halos arrived WRONG.\n");
  return intact;
}

}  // namespace

int main(int argc, char** argv) try {
  int given = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &given);
  const bool intact = run();
  MPI_Finalize();
  return intact ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
