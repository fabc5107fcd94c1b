// Large pinned allocations.
#include "plain_program.hpp"

namespace gpuferry_test {
namespace {

bool is_mapped_page(void* page) { return msync(page, 1, MS_ASYNC) == 0; }

TEST_CASE("a large pinned allocation answers every question as the driver's does", "[run]") {
  NEED(!on_machine("gh200"), "registration that locks pages");
  start_on_gpu_0();
  const unsigned flags = GENERATE(0U, unsigned{CU_MEMHOSTALLOC_PORTABLE});
  const bytes data = pattern(several_chunks, 1);
  void* memory = nullptr;
  CHECK_TAKEN(CU(cuMemHostAlloc)(&memory, data.size(), flags));
  byte* const inside = static_cast<byte*>(memory) + 100;

  unsigned found_flags = 0;
  must(CU(cuMemHostGetFlags)(&found_flags, inside));
  CHECK(found_flags == (flags | CU_MEMHOSTALLOC_DEVICEMAP));
  std::size_t size = 0;
  must(CU(cuPointerGetAttribute)(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, at(inside)));
  CHECK(size == data.size());
  CUdeviceptr on_gpu = 0;
  must(CU(cuMemHostGetDevicePointer)(&on_gpu, inside, 0));
  CHECK(on_gpu == at(inside));
  CHECK(CU(cuMemHostRegister)(inside, 8, 0) == CUDA_ERROR_INVALID_VALUE);
  CHECK(CU(cuMemHostUnregister)(memory) == CUDA_ERROR_INVALID_VALUE);
  CHECK(CU(cuMemFreeHost)(inside) == CUDA_ERROR_INVALID_VALUE);

  const plain_memory gpu{kind::device, data};
  CHECK_LEFT(CU(cuMemcpyDtoH)(memory, gpu.address(), data.size()));
  const pid_t child = fork();
  if (child == 0) _exit(std::equal(data.begin(), data.end(), inside - 100) ? 0 : 1);
  CHECK(wait_for_child(child) == 0);
  must(CU(cuMemFreeHost)(memory));
  CHECK(CU(cuMemFreeHost)(memory) == CUDA_ERROR_INVALID_VALUE);
}

TEST_CASE("small and write-combined allocations, and those in a capture, are the driver's",
          "[run]") {
  start_on_gpu_0();
  void* memory = nullptr;
  CHECK_LEFT(CU(cuMemAllocHost)(&memory, mib));
  must(CU(cuMemFreeHost)(memory));
  CHECK_LEFT(CU(cuMemHostAlloc)(&memory, several_chunks, CU_MEMHOSTALLOC_WRITECOMBINED));
  must(CU(cuMemFreeHost)(memory));
  CHECK(CU(cuMemHostAlloc)(&memory, several_chunks, 1U << 20) == CUDA_ERROR_INVALID_VALUE);

  const driver_stream stream;
  must(cudaStreamBeginCapture(stream.handle, cudaStreamCaptureModeGlobal));
  CHECK(CU(cuMemAllocHost)(&memory, several_chunks) == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(stream.handle, &graph) == cudaErrorStreamCaptureInvalidated);
  (void)cudaGetLastError();
}

TEST_CASE("freeing pinned memory waits for the work that uses it, and gives it back", "[run]") {
  start_on_gpu_0();
  const bytes data = pattern(several_chunks, 1);
  const plain_memory gpu{kind::device, bytes(data.size())};
  const driver_stream stream;
  gate stalled{stream.handle};
  const std::size_t before = simulated() ? sim()->live().pinned_bytes : 0;
  void* memory = nullptr;
  log_of([&] { must(CU(cuMemAllocHost)(&memory, data.size())); });
  std::ranges::copy(data, static_cast<byte*>(memory));
  must(CU(cuMemcpyHtoDAsync)(gpu.address(), memory, data.size(), stream.handle));
  stalled.open_soon();
  must(CU(cuMemFreeHost)(memory));
  CHECK(cudaStreamQuery(stream.handle) == cudaSuccess);
  CHECK((!simulated() || sim()->live().pinned_bytes == before));
  CHECK_BYTES(gpu.read(), data);
}

TEST_CASE("a reset frees pinned allocations, and later calls work", "[run]") {
  NEED(!on_machine("gh200"), "registration that locks pages");
  IN_FRESH_PROCESS();
  start_on_gpu_0();
  void* memory = nullptr;
  CHECK_TAKEN(CU(cuMemAllocHost)(&memory, several_chunks));
  must(CU(cuDevicePrimaryCtxReset)(0));
  CHECK((!is_accelerated() || !is_mapped_page(memory)));

  CUcontext again = nullptr;
  must(CU(cuDevicePrimaryCtxRetain)(&again, 0));
  must(CU(cuCtxSetCurrent)(again));
  CHECK(CU(cuMemFreeHost)(memory) == CUDA_ERROR_INVALID_VALUE);
  CHECK_TAKEN(CU(cuMemAllocHost)(&memory, several_chunks));
  must(CU(cuMemFreeHost)(memory));
}

}  // namespace
}  // namespace gpuferry_test
