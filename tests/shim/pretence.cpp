// What a program sees under the shim, on cube8. Each test uses GPUs of its own.

#include <dlfcn.h>

#include "support/catch.hpp"
#include "support/cuda.hpp"

namespace gpuferry_test {
namespace {

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  must(cudaPointerGetAttributes(&attributes, address));
  return attributes;
}

TEST_CASE("the GPUs and NVML are those of the simulated machine", "[shim]") {
  REQUIRE(gpu_count() == 8);
  CHECK(peer_capable(0, 1));
  CHECK_FALSE(peer_capable(0, 2));
  CHECK(cudaSetDevice(8) == cudaErrorInvalidDevice);
  void* nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  REQUIRE(nvml != nullptr);
  CHECK(dlsym(nvml, "gpuferry_sim_fail_nvml") != nullptr);
}

TEST_CASE("a GPU has its own context from first use until a reset", "[shim]") {
  const scoped_device first{0};
  CUcontext of_first = current_context();
  CHECK_FALSE(has_context(7));
  must(cudaSetDevice(7));
  CHECK(has_context(7));
  CHECK(current_context() != of_first);
  CUdevice device = 0;
  must(DRIVER(cuCtxGetDevice)(&device));
  CHECK(device == 7);
  must(cudaDeviceReset());
  CHECK_FALSE(has_context(7));
  CHECK(has_context(0));
}

TEST_CASE("memory belongs to one GPU, and only a linked peer can open it", "[shim]") {
  const scoped_device owner{1};
  void* address = nullptr;
  must(cudaMalloc(&address, 1));
  must(cudaSetDevice(4));
  CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessUnsupported);
  must(cudaSetDevice(2));
  CHECK(attributes_of(address).device == 1);
  CHECK(attributes_of(address).devicePointer == nullptr);
  must(cudaDeviceEnablePeerAccess(1, 0));
  CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessAlreadyEnabled);
  CHECK(attributes_of(address).devicePointer == address);
  must(cudaFree(address));
}

}  // namespace
}  // namespace gpuferry_test
