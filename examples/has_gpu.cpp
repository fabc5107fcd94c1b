// Succeeds if CUDA can see a GPU. Scripts use it to choose between a real run and the simulator.
#include <cuda_runtime_api.h>

int main() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0 ? 0 : 1;
}
