#include <gpuferry/gpuferry.hpp>

#include <iostream>

// Reaches the CUDA runtime through the library. Having no GPU is a valid answer.
int main() {
  try {
    std::cout << gpuferry::device_count() << " GPUs\n";
  } catch (const gpuferry::cuda_error& error) {
    std::cout << error.what() << '\n';
  }
}
