// An ordinary CUDA program, for compare.py to run with and without gpuferry-run. It prints each
// sample's case and seconds. Its argument is "large", "narrow", "small", or "ported" for the large
// copies by gf::copy.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <gpuferry/gpuferry.hpp>

#include "../support/plain_cuda.hpp"

namespace {

namespace gf = gpuferry;
using bench::check;

template <class Job>
void sample(const char* name, int times, Job job, int calls = 1) {
  for (int nth = 0; nth < times; ++nth) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) job();
    check(cudaDeviceSynchronize());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%s\t%.9f\t%d\n", name, taken.count(), calls);
  }
}

void expect(bool is_right) {
  if (!is_right) throw std::runtime_error{"a copy gave wrong bytes"};
}

/// The process's end frees it.
unsigned* allocate(std::size_t bytes, bool on_gpu) {
  void* memory = nullptr;
  check(on_gpu ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes));
  return static_cast<unsigned*>(memory);
}

void large_copies(bool is_ported, cudaStream_t stream) {
  constexpr std::size_t bytes = 512 << 20;
  std::vector<unsigned> data(bytes / sizeof(unsigned));
  std::iota(data.begin(), data.end(), 1U);
  std::vector<unsigned> found(data.size());
  const gf::device_span<unsigned> gpu{allocate(bytes, true), data.size()};
  sample("C++, 512 MiB up", 7, [&] {
    is_ported ? gf::copy(gpu, data, stream)
              : check(cudaMemcpy(gpu.data(), data.data(), bytes, cudaMemcpyHostToDevice));
  });
  sample("C++, 512 MiB down", 7, [&] {
    is_ported ? gf::copy(found, gpu, stream)
              : check(cudaMemcpy(found.data(), gpu.data(), bytes, cudaMemcpyDeviceToHost));
  });
  expect(found == data);
  if (!is_ported) sample("C++, allocating 512 MiB pinned", 3, [] { allocate(bytes, false); });
}

void narrow_copies(cudaStream_t stream) {
  constexpr std::size_t rows = 1 << 19;
  constexpr std::size_t word = sizeof(unsigned);
  constexpr std::size_t pitch = 128;
  unsigned* const gpu = allocate(rows * pitch, true);
  unsigned* const data = allocate(rows * word, false);
  unsigned* const found = allocate(rows * word, false);
  std::iota(data, data + rows, 1U);
  sample("C++, a column of 524,288 floats up", 300, [&] {
    check(cudaMemcpy2DAsync(gpu, pitch, data, word, word, rows, cudaMemcpyDefault, stream));
  });
  check(cudaMemcpy2D(found, word, gpu, pitch, word, rows, cudaMemcpyDefault));
  expect(std::equal(data, data + rows, found));

  constexpr std::size_t pieces = 4096;
  constexpr std::size_t words = rows / pieces;
  bench::plain_batch batch;
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::size_t place = piece * 1021 % pieces;
    batch.add(gpu + 2 * place * words, data + place * words, words * word);
  }
  sample("C++, a batch of 4,096 pieces of 512 B up", 100, [&] { batch.copy(stream); });
  check(cudaMemcpy2D(found, words * word, gpu, 2 * words * word, words * word, pieces,
                     cudaMemcpyDefault));
  expect(std::equal(data, data + rows, found));
}

void small_copies(cudaStream_t stream) {
  constexpr std::size_t bytes = 4096;
  unsigned* const gpu = allocate(bytes, true);
  unsigned* const pinned = allocate(bytes, false);
  std::vector<unsigned> pageable(bytes / sizeof(unsigned));
  std::iota(pinned, pinned + pageable.size(), 1U);
  sample(
      "C++, 4 KiB pinned up", 40, [&] { bench::plain_copy(gpu, pinned, bytes, stream); }, 500);
  sample(
      "C++, 4 KiB pageable down", 40,
      [&] { check(cudaMemcpy(pageable.data(), gpu, bytes, cudaMemcpyDeviceToHost)); }, 500);
  expect(std::equal(pageable.begin(), pageable.end(), pinned));
}

}  // namespace

int main(int count, char** words) try {
  const std::string_view which = count == 2 ? words[1] : "";
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  if (which == "large" || which == "ported") {
    large_copies(which == "ported", stream);
  } else if (which == "narrow") {
    narrow_copies(stream);
  } else if (which == "small") {
    small_copies(stream);
  } else {
    throw std::runtime_error{"give one of large, ported, narrow and small"};
  }
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  (void)std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
