// The tutorial's slow program, in plain CUDA.
#include <cuda_runtime.h>

#include "job.hpp"

void process(const job& input) {
  word* frame = nullptr;
  word* rows = nullptr;
  check(cudaMalloc(&frame, frame_size * sizeof(word)));
  check(cudaMalloc(&rows, rows_per_step * row_size * sizeof(word)));

  for (const step& each : input.steps) {
    check(cudaMemcpy(frame, each.frame.data(), frame_size * sizeof(word), cudaMemcpyDefault));
    for (std::size_t i = 0; i < rows_per_step; ++i) {
      const word* row = &input.table[each.ids[i] * row_size];
      check(cudaMemcpy(rows + i * row_size, row, row_size * sizeof(word), cudaMemcpyDefault));
    }
    run_model(frame, rows, nullptr);
  }

  check(cudaDeviceSynchronize());
  check(cudaFree(frame));
  check(cudaFree(rows));
}
