#include <unistd.h>

#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE("queries create no context, and cudaSetDevice does") {
  IN_FRESH_PROCESS();
  int value = 0;
  cudaDeviceProp properties{};
  cudaPointerAttributes attributes{};
  must(cudaGetDeviceCount(&value));
  must(cudaGetDevice(&value));
  must(cudaDeviceGetAttribute(&value, cudaDevAttrUnifiedAddressing, 0));
  must(cudaGetDeviceProperties(&properties, 0));
  must(cudaDeviceCanAccessPeer(&value, 0, 0));
  must(cudaPointerGetAttributes(&attributes, &value));
  CHECK_FALSE(gpuferry_test::has_context(0));
  CHECK(gpuferry_test::current_context() == nullptr);

  must(cudaSetDevice(0));
  CHECK(gpuferry_test::has_context(0));
  CHECK(gpuferry_test::current_context() != nullptr);
}

TEST_CASE_METHOD(on_gpu_0, "driver calls need a context and leave the last error alone") {
  CUdeviceptr memory = 0;
  CUstream lane = nullptr;
  must(DRIVER(cuCtxSetCurrent)(nullptr));
  CHECK(DRIVER(cuMemAlloc)(&memory, page) == CUDA_ERROR_INVALID_CONTEXT);
  CHECK(DRIVER(cuStreamCreate)(&lane, 0) == CUDA_ERROR_INVALID_CONTEXT);
  CHECK(cudaPeekAtLastError() == cudaSuccess);
}

TEST_CASE_METHOD(on_gpu_0, "the last error belongs to a thread and lasts until it is taken") {
  CHECK(cudaSetDevice(gpu_count()) == cudaErrorInvalidDevice);
  must(cudaDeviceSynchronize());
  cudaError_t elsewhere = cudaErrorUnknown;
  std::thread{[&] { elsewhere = cudaPeekAtLastError(); }}.join();
  CHECK(elsewhere == cudaSuccess);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("errors have names") {
  const char* name = nullptr;
  must(DRIVER(cuGetErrorName)(CUDA_ERROR_OUT_OF_MEMORY, &name));
  CHECK(std::string{name} == "CUDA_ERROR_OUT_OF_MEMORY");
  CHECK(std::string{cudaGetErrorName(cudaErrorInvalidValue)} == "cudaErrorInvalidValue");
}

#if CUDART_VERSION >= 12050
TEST_CASE("a missing entry point is a null pointer, not an error") {
  void* function = &function;
  cudaDriverEntryPointQueryResult status{};
  must(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, cudaEnableDefault, &status));
  CHECK(function == nullptr);
  CHECK(status == cudaDriverEntryPointSymbolNotFound);
}
#endif

TEST_CASE("a reset ends the context, and the next one has the same handle and a new id") {
  IN_FRESH_PROCESS();
  unsigned long long before = 0, after = 0;
  must(cudaSetDevice(0));
  const CUcontext handle = gpuferry_test::current_context();
  must(DRIVER(cuCtxGetId)(handle, &before));
  must(cudaDeviceReset());
  CHECK_FALSE(gpuferry_test::has_context(0));
  CHECK(DRIVER(cuCtxGetId)(handle, &after) != CUDA_SUCCESS);

  must(cudaFree(nullptr));
  CHECK(gpuferry_test::current_context() == handle);
  must(DRIVER(cuCtxGetId)(handle, &after));
  CHECK(after != before);
}

TEST_CASE("a child forked after CUDA has started cannot use it") {
  IN_FRESH_PROCESS();
  const device_block memory{page};
  const pid_t child = ::fork();
  if (child == 0) {
    void* more = nullptr;
    ::_exit(cudaMalloc(&more, page));
  }
  CHECK(gpuferry_test::wait_for_child(child) == cudaErrorInitializationError);
  CHECK(holds(memory, page, 0));
}

TEST_CASE("a program may exit with work in flight") {
  IN_FRESH_PROCESS();
  constexpr std::size_t size = 32 * mebibyte;
  static void* memory = nullptr;
  must(cudaMalloc(&memory, size));
  for (int value = 0; value < 500; ++value) {
    REQUIRE(cudaMemsetAsync(memory, value, size, nullptr) == cudaSuccess);
  }
}

TEST_CASE_METHOD(on_gpu_0, "a GPU is not its own peer") {
  int value = 0;
  CHECK_FALSE(gpuferry_test::peer_capable(0, 0));
  CHECK(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0) ==
        cudaErrorInvalidDevice);
  CHECK(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessUnsupported);
}

TEST_CASE_METHOD(on_gpu_0, "peer access is for one direction and is not counted") {
  if (gpu_count() < 2 || !gpuferry_test::peer_capable(0, 1)) SKIP_TEST("needs two peers");
  CHECK(cudaDeviceEnablePeerAccess(1, 1) == cudaErrorInvalidValue);
  must(cudaDeviceEnablePeerAccess(1, 0));
  CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessAlreadyEnabled);
  {
    const scoped_device other{1};
    CHECK(cudaDeviceDisablePeerAccess(0) == cudaErrorPeerAccessNotEnabled);
  }
  must(cudaDeviceDisablePeerAccess(1));
  CHECK(cudaDeviceDisablePeerAccess(1) == cudaErrorPeerAccessNotEnabled);
}

TEST_CASE_METHOD(on_gpu_0, "copies and waits cross GPUs without peer access, but records do not") {
  if (gpu_count() < 2) SKIP_TEST("needs two GPUs");
  const device_block src{page, 0}, dst{page, 1};
  const stream first{0}, second{1};
  const event filled{0};
  CHECK(cudaEventRecord(filled, second) == cudaErrorInvalidResourceHandle);
  must(cudaMemsetAsync(src, 7, page, first));
  must(cudaEventRecord(filled, first));
  must(cudaStreamWaitEvent(second, filled));
  must(cudaMemcpyPeerAsync(dst, 1, src, 0, page, second));
  must(cudaStreamSynchronize(second));
  CHECK(holds(dst, page, 7));
}

}  // namespace conformance
