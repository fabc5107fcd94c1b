// Sums 16,000 floats over the ranks, and then a 16,000 by 16,000 matrix, in float32 and in float16.
// Verifies every element on every rank and prints the times.
//
//     mpiexec -n 2 all_reduce [side]
#include <gpuferry/gpuferry.hpp>
#include <gpuferry/mpi.hpp>

#include <cuda_fp16.h>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace gf = gpuferry;

namespace {

/// The ranks of each machine take its GPUs in turn.
gf::device own_gpu() {
  MPI_Comm machine = MPI_COMM_NULL;
  int place = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);
  return gf::device{place % gf::device_count()};
}

/// Elements repeat with this period, and are so small that float16 sums them exactly on 64 ranks.
constexpr std::size_t period = 31;

float element(std::size_t index, int rank) {
  return static_cast<float>((index + static_cast<std::size_t>(rank)) % period);
}

/// Returns whether every rank has the right sums.
template <class T>
bool sum_over(const gf::mpi::communicator& ranks, const gf::stream& stream, std::size_t count,
              const std::string& title) {
  std::array<T, period> own{};
  std::array<float, period> expected{};
  for (std::size_t index = 0; index < period; ++index) {
    own[index] = static_cast<T>(element(index, ranks.rank()));
    for (int rank = 0; rank < ranks.size(); ++rank) expected[index] += element(index, rank);
  }
  std::vector<T> host(count);
  for (std::size_t index = 0; index < count; ++index) host[index] = own[index % period];
  gf::device_buffer<T> data(count, stream.device());

  // The first call also sets up the way between the ranks, so the second is the one timed.
  double elapsed = 0;
  for (int pass = 0; pass < 2; ++pass) {
    gf::copy(data, host, stream);
    stream.synchronize();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    ranks.all_reduce(data, gf::mpi::reduction::sum, stream);
    elapsed = MPI_Wtime() - start;
  }

  gf::copy(host, data, stream);
  std::array<std::size_t, 1> wrong{};
  for (std::size_t index = 0; index < count; ++index) {
    if (static_cast<float>(host[index]) != expected[index % period]) ++wrong[0];
  }
  ranks.all_reduce(wrong, gf::mpi::reduction::sum, stream);  // Host memory works too.

  if (ranks.rank() == 0) {
    std::cout << std::left << std::setw(24) << title << std::right << std::fixed
              << std::setprecision(3) << std::setw(9) << elapsed * 1e3 << " ms  "
              << (wrong[0] == 0 ? "verified" : "WRONG SUMS") << "\n    "
              << ranks.explain(data, gf::mpi::collective::all_reduce) << '\n';
  }
  return wrong[0] == 0;
}

bool run(std::size_t side) {
  const gf::mpi::communicator ranks{MPI_COMM_WORLD};
  const gf::stream stream{own_gpu()};
  if (ranks.rank() == 0) {
    std::cout << "Ranks: " << ranks.size() << ". GPUs on this machine: " << gf::device_count()
              << ".\n";
  }
  const std::string row = std::to_string(side);
  const std::string matrix = row + " x " + row;
  bool right = sum_over<float>(ranks, stream, side, row + " float32");
  right &= sum_over<__half>(ranks, stream, side, row + " float16");
  right &= sum_over<float>(ranks, stream, side * side, matrix + " float32");
  right &= sum_over<__half>(ranks, stream, side * side, matrix + " float16");
  return right;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  char* rest = nullptr;
  const long side = argc > 1 ? std::strtol(argv[1], &rest, 10) : 16'000;
  if (argc > 2 || side < 1 || side > 1'000'000 || (rest != nullptr && *rest != '\0')) {
    throw std::invalid_argument{"usage: all_reduce [side of the matrix, from 1 to 1000000]"};
  }
  const bool right = run(static_cast<std::size_t>(side));
  MPI_Finalize();
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
