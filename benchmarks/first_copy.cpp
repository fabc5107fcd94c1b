// Times the first pageable copy of a process, beside plain CUDA. Each sample is a new process that
// has already made its context, stream and memory.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <cuda_runtime.h>

#include <gpuferry/gpuferry.hpp>

#include "support/plain_cuda.hpp"

namespace {

namespace gf = gpuferry;
using bench::check;

double milliseconds_of_first_copy(std::size_t bytes, bool up, bool by_library) {
  std::vector<unsigned> data(bytes / sizeof(unsigned));
  std::iota(data.begin(), data.end(), 1U);
  std::vector<unsigned> host = up ? data : std::vector<unsigned>(data.size());
  cudaStream_t stream = nullptr;
  unsigned* device = nullptr;
  unsigned* pinned =
      nullptr;  // The other copy goes through it, to leave the driver's staging cold.
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&device, bytes));
  check(cudaMallocHost(&pinned, bytes));
  std::ranges::copy(up ? std::vector<unsigned>(data.size()) : data, pinned);
  check(cudaMemcpy(device, pinned, bytes, cudaMemcpyDefault));

  const auto start = std::chrono::steady_clock::now();
  const gf::device_span<unsigned> on_gpu{device, data.size()};
  if (!by_library) {
    check(cudaMemcpyAsync(up ? device : host.data(), up ? host.data() : device, bytes,
                          cudaMemcpyDefault, stream));
  } else if (up) {
    gf::copy(on_gpu, host, stream);
  } else {
    gf::copy(host, on_gpu, stream);
  }
  check(cudaStreamSynchronize(stream));
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;

  check(cudaMemcpy(pinned, device, bytes, cudaMemcpyDefault));
  if (host != data || !std::equal(data.begin(), data.end(), pinned)) {
    throw std::runtime_error{"the copy gave wrong bytes"};
  }
  return taken.count();
}

/// `result` is shared with the child.
double in_new_process(std::size_t bytes, bool up, bool by_library, double& result) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      result = milliseconds_of_first_copy(bytes, up, by_library);
    } catch (const std::exception& failure) {
      (void)std::fprintf(stderr, "%s\n", failure.what());
      _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
  }
  if (int status = 0; child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error{"a sample's process failed"};
  }
  return result;
}

}  // namespace

int main() try {
  void* const shared =
      mmap(nullptr, sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::runtime_error{"no memory to share with the samples"};
  std::puts("| First copy | gpuferry | Plain CUDA | Difference |\n| --- | --: | --: | --: |");
  for (const std::size_t kib : {4U, 4U << 10, 16U << 10, 64U << 10, 256U << 10}) {
    for (const bool up : {true, false}) {
      constexpr std::size_t samples = 3;
      std::array<double, samples> ours{};
      std::array<double, samples> plain{};
      for (std::size_t nth = 0; nth < samples; ++nth) {
        ours[nth] = in_new_process(kib << 10, up, true, *static_cast<double*>(shared));
        plain[nth] = in_new_process(kib << 10, up, false, *static_cast<double*>(shared));
      }
      std::ranges::sort(ours);
      std::ranges::sort(plain);
      std::printf("| %zu %s %s | %.2f ms | %.2f ms | %+.2f ms |\n", kib < 1024 ? kib : kib >> 10,
                  kib < 1024 ? "KiB" : "MiB", up ? "up" : "down", ours[samples / 2],
                  plain[samples / 2], ours[samples / 2] - plain[samples / 2]);
      (void)std::fflush(stdout);
    }
  }
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  (void)std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
