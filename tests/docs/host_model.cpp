// The tutorial's model for the simulator, which cannot run its kernel. It reads the same memory in
// stream order, so a missing synchronization changes the checksum.
#include <cuda_runtime.h>

#include <atomic>
#include <cstddef>
#include <map>

#include "job.hpp"

namespace {

constexpr std::size_t input_size = frame_size + rows_per_step * row_size;
std::atomic<word> checksum;

void add_up(void* input) {
  word sum = 0;
  for (std::size_t i = 0; i < input_size; ++i) sum = sum * 31 + static_cast<const word*>(input)[i];
  checksum += sum;
}

}  // namespace

void run_model(const word* frame, const word* rows, cudaStream_t stream) {
  static std::map<cudaStream_t, word*> inputs;
  word*& input = inputs[stream];
  if (input == nullptr) {
    check(cudaMallocHost(&input, input_size * sizeof(word)));
  }
  check(cudaMemcpyAsync(input, frame, frame_size * sizeof(word), cudaMemcpyDefault, stream));
  check(cudaMemcpyAsync(input + frame_size, rows, (input_size - frame_size) * sizeof(word),
                        cudaMemcpyDefault, stream));
  check(cudaLaunchHostFunc(stream, add_up, input));
}

word model_checksum() { return checksum; }
