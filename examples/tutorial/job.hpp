// What the tutorial's three programs have in common: their input and the model.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

using word = std::uint32_t;

constexpr std::size_t frame_size = std::size_t{16} << 20;  // 64 MiB
constexpr std::size_t row_size = 256;                      // 1 KiB
constexpr std::size_t table_rows = 65'536;
constexpr std::size_t rows_per_step = 2'048;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::quick_exit(1);
  }
}

/// Queues the work of one step on a frame and its rows, both on the GPU.
void run_model(const word* frame, const word* rows, cudaStream_t stream);

/// Depends on every word that the model has been given. Call it when the GPU is idle.
word model_checksum();

struct step {
  const std::vector<word>& frame;
  std::vector<std::size_t> ids;  ///< Of the table's rows that the frame needs.
};

/// The input, all in ordinary host memory.
struct job {
  explicit job(int count) {
    word first = 1;
    for (std::vector<word>& frame : frames) std::iota(frame.begin(), frame.end(), first++);
    std::iota(table.begin(), table.end(), word{0});
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
      steps.push_back({frames[i % frames.size()], {}});
      for (std::size_t row = 0; row < rows_per_step; ++row) {
        steps.back().ids.push_back((i + row * 40'503) % table_rows);
      }
    }
  }

  std::vector<std::vector<word>> frames{5, std::vector<word>(frame_size)};
  std::vector<word> table = std::vector<word>(table_rows * row_size);
  std::vector<step> steps;
};

/// Each program has its own. The GPU is idle when it returns.
void process(const job& input);
