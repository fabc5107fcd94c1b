#include <cstdio>
#include <gpuferry/gpuferry.hpp>
#include <vector>

#ifdef WITH_MPI
#include <gpuferry/mpi.hpp>

// This clashes with the namespace of MPI's C++ bindings, which must be left out.
struct MPI {};
#endif

namespace gf = gpuferry;

int round_trip(bool gpu_optional) {
#ifdef WITH_MPI
  try {
    const gpuferry::mpi::communicator too_early{MPI_COMM_WORLD};
    return 1;
  } catch (const gpuferry::mpi::error&) {  // NOLINT(bugprone-empty-catch): MPI has not started.
  }
  if (int version = 0, subversion = 0; MPI_Get_version(&version, &subversion) != MPI_SUCCESS) {
    return 1;
  }
#endif
  int gpus = 0;
  try {
    gpus = gf::device_count();
  } catch (const gf::cuda_error& error) {
    std::puts(error.what());
    return gpu_optional ? 0 : 1;
  }

  const std::vector sent{1, 2, 3, 4};
  std::vector received{0, 0, 0, 0};
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> first(sent.size(), stream);
  gf::device_buffer<int> last(sent.size(), gf::device{gpus - 1});
  gf::copy(first, sent, stream);
  gf::copy(last, first, stream);
  gf::copy(received, last, stream);
  std::printf("copied through %d GPUs\n", gpus);
  return received == sent ? 0 : 1;
}
