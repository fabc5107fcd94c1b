#include "load_kernels.hpp"

#include "support/plain_cuda.hpp"

namespace bench {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned blocks_per_sm = 8;

__global__ void multiply_and_add(float* result) {
  float a = static_cast<float>(threadIdx.x);
  float b = a + 1;
  for (int step = 0; step < 1300; ++step) {
    a = a * 1.0001F + 0.5F;
    b = b * 1.0001F + 0.25F;
  }
  if (a + b < 0) *result = a;
}

__device__ std::int64_t nanoseconds_now() {
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void spin_for(std::int64_t nanoseconds) {
  const std::int64_t start = nanoseconds_now();
  while (nanoseconds_now() - start < nanoseconds) {
  }
}

__global__ void fill_at_random(std::uint16_t* words, std::size_t count) {
  if (const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count) {
    unsigned hash = static_cast<unsigned>(index) * 2654435761U;
    hash = (hash ^ hash >> 15) * 2246822519U;
    words[index] = static_cast<std::uint16_t>(0x3C00 | (hash >> 9 & 0x81FF));
  }
}

}  // namespace

void launch_short_kernel(float* result, int sm_count, cudaStream_t stream) {
  multiply_and_add<<<8 * blocks_per_sm * sm_count, block_threads, 0, stream>>>(result);
  check(cudaGetLastError());
}

void launch_long_kernel(std::chrono::nanoseconds duration, int sm_count, cudaStream_t stream) {
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, spin_for, block_threads, 0));
  spin_for<<<resident * sm_count, block_threads, 0, stream>>>(duration.count());
  check(cudaGetLastError());
}

void launch_random_fill(std::uint16_t* words, std::size_t count, cudaStream_t stream) {
  fill_at_random<<<count / block_threads + 1, block_threads, 0, stream>>>(words, count);
  check(cudaGetLastError());
}

}  // namespace bench
