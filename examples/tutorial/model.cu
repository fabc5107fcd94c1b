// Stands for a real model: a kernel that reads all its input, and keeps the GPU busy for a while.
#include "job.hpp"

namespace {

__device__ word checksum;

__global__ void model(const word* frame, const word* rows) {
  const word index = blockIdx.x * blockDim.x + threadIdx.x;
  word value = frame[index] + index * rows[index % (rows_per_step * row_size)];
  for (int round = 0; round < 512; ++round) value = (value ^ (value >> 15)) * 0x2c1b3c6dU + 1;
  for (int lanes = 16; lanes != 0; lanes /= 2) value += __shfl_down_sync(~0U, value, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(&checksum, value);
}

}  // namespace

void run_model(const word* frame, const word* rows, cudaStream_t stream) {
  model<<<frame_size / 256, 256, 0, stream>>>(frame, rows);
  check(cudaGetLastError());
}

word model_checksum() {
  word found = 0;
  check(cudaMemcpyFromSymbol(&found, checksum, sizeof found));
  return found;
}
