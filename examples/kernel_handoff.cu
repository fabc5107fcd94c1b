// A kernel on one GPU produces data and a kernel on another consumes it. The streams keep the
// order, so the host waits only for the result.
#include <gpuferry/gpuferry.hpp>

#include <iostream>
#include <stdexcept>
#include <vector>

namespace gf = gpuferry;

namespace {

constexpr unsigned threads = 256;
constexpr unsigned blocks = 4096;
constexpr unsigned count = blocks * threads;

__global__ void produce(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i;
}

__global__ void consume(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = 2 * values[i] + 1;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

void launch(void (*kernel)(unsigned*), gf::device_buffer<unsigned>& values, gf::stream& stream) {
  check(cudaSetDevice(stream.device().id()));
  kernel<<<blocks, threads, 0, stream.get()>>>(values.data());
  check(cudaGetLastError());
  values.used_on(stream);  // Keeps the memory alive until the kernel has run.
}

}  // namespace

int main() try {
  const bool two_gpus = gf::device_count() > 1;
  if (!two_gpus) std::cout << "There is one GPU, so it plays both parts.\n";
  const gf::device first{0};
  const gf::device second{two_gpus ? 1 : 0};
  gf::stream producer{first};
  gf::stream consumer{second};
  gf::device_buffer<unsigned> produced(count, first);
  gf::device_buffer<unsigned> handed_over(count, second);
  std::cout << gf::explain(handed_over, produced, producer) << '\n';

  launch(produce, produced, producer);
  gf::copy(handed_over, produced, producer);
  consumer.wait(producer);
  launch(consume, handed_over, consumer);

  std::vector<unsigned> result(count);
  gf::copy(result, handed_over, consumer);
  consumer.synchronize();

  for (unsigned i = 0; i < count; ++i) {
    if (result[i] != 2 * i + 1) throw std::runtime_error{"The result is WRONG."};
  }
  std::cout << "The result is correct.\n";
} catch (const std::runtime_error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
