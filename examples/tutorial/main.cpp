// Runs `process` on 200 steps, or as many as the argument says, and prints the time.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "job.hpp"

int main(int argc, char** argv) try {
  char* rest = nullptr;
  const long count = argc > 1 ? std::strtol(argv[1], &rest, 10) : 200;
  if (argc > 2 || count < 1 || count > 10'000 || (rest != nullptr && *rest != '\0')) {
    std::fprintf(stderr, "usage: %s [steps, from 1 to 10000]\n", argv[0]);
    return 2;
  }
  const job input{static_cast<int>(count)};
  check(cudaFree(nullptr));  // Starts CUDA.
  const auto start = std::chrono::steady_clock::now();
  process(input);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.2f ms a step, checksum %08x\n", taken.count() / static_cast<double>(count),
              model_checksum());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
