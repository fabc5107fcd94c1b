#include <cudaTypedefs.h>

#include <array>

#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "a 2D copy writes its rows and no padding") {
  const bytes src{1, 2, 9, 3, 4, 9, 5, 6};
  const device_block a{10}, b{8};
  const stream lane;
  CHECK(cudaMemcpy2DAsync(a, 1, src.data(), 3, 2, 3, cudaMemcpyDefault, lane) ==
        cudaErrorInvalidPitchValue);
  must(cudaMemcpy2DAsync(a, 4, src.data(), 3, 2, 3, cudaMemcpyDefault, lane));

  CUDA_MEMCPY2D job{};
  job.dstMemoryType = job.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  job.dstDevice = address(b);
  job.srcDevice = address(a);
  job.dstPitch = 3;
  job.srcPitch = 4;
  job.dstXInBytes = job.srcY = 1;
  job.WidthInBytes = job.Height = 2;
  must(DRIVER(cuMemcpy2DAsync)(&job, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(download(a, 10) == bytes{1, 2, 0, 0, 3, 4, 0, 0, 5, 6});
  CHECK(download(b, 8) == bytes{0, 3, 4, 0, 5, 6, 0, 0});
}

#if CUDA_VERSION >= 12080
TEST_CASE_METHOD(on_gpu_0, "a batch copies each member, or is refused") {
  void* found = nullptr;
  int version = 0;
  must(DRIVER(cuDriverGetVersion)(&version));
  if (version < 12080) SKIP_TEST("needs a driver for CUDA 12.8");
  must(DRIVER(cuGetProcAddress)("cuMemcpyBatchAsync", &found, 12080,
                                CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr));
  REQUIRE(found != nullptr);

  const pinned_block src{4, 7};
  const device_block dst{6};
  const stream lane;
  std::array dsts{address(dst), address(dst + 3)}, srcs{address(src), address(src + 2)};
  std::array<std::size_t, 2> sizes{1, 2};
  CUmemcpyAttributes attributes{};
  attributes.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  const auto batch = [&](CUstream on) {
    std::size_t first = 0, failed = 0;
    return reinterpret_cast<PFN_cuMemcpyBatchAsync_v12080>(found)(
        dsts.data(), srcs.data(), sizes.data(), 2, &attributes, &first, 1, &failed, on);
  };

  bytes expected(6);
  SECTION("on a stream") {
    CHECK(batch(lane) == CUDA_SUCCESS);
    expected = {7, 0, 0, 7, 7, 0};
  }
  SECTION("on the legacy stream") { CHECK(batch(nullptr) == CUDA_ERROR_INVALID_VALUE); }
  SECTION("with an empty member") {
    sizes[1] = 0;
    CHECK(batch(lane) == CUDA_ERROR_INVALID_VALUE);
    expected[0] = 7;  // The members before it have been queued.
  }
  SECTION("with zeroed attributes") {
    attributes = {};
    CHECK(batch(lane) == CUDA_ERROR_INVALID_VALUE);
  }
  SECTION("in a capture, which stays valid") {
    if (version > 13000) SKIP_TEST("later drivers may capture a batch");
    graph captured;
    must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
    CHECK(batch(lane) == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CHECK(cudaStreamEndCapture(lane, captured.out()) == cudaSuccess);
  }
  must(cudaStreamSynchronize(lane));
  CHECK(download(dst, 6) == expected);
}
#endif

#if CUDART_VERSION >= 13000
TEST_CASE_METHOD(on_gpu_0, "a batch can read its sources during the call") {
  bytes src(page, 7);
  const device_block dst{page};
  const stream lane;
  void* const to = dst;
  const void* const from = src.data();
  std::size_t first = 0;
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  must(cudaMemcpyBatchAsync(&to, &from, &page, 1, &attributes, &first, 1, lane));
  std::fill(src.begin(), src.end(), 8);
  must(cudaStreamSynchronize(lane));
  CHECK(holds(dst, page, 7));
}
#endif

}  // namespace conformance
