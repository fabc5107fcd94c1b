// Narrow 2D and 3D copies, and batches.
#include "plain_program.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t narrow_rows = 10'000;

CUDA_MEMCPY2D column(const plain_memory& dst, const plain_memory& src,
                     std::size_t rows = narrow_rows) {
  CUDA_MEMCPY2D job{};
  job.dstMemoryType = job.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  job.dstDevice = dst.address();
  job.srcDevice = src.address();
  job.dstPitch = 12;
  job.dstXInBytes = 4;
  job.srcPitch = job.WidthInBytes = 4;
  job.srcY = 1;
  job.Height = rows;
  return job;
}

bytes spread(const bytes& packed, std::size_t rows = narrow_rows) {
  bytes expected(12 * rows);
  for (std::size_t row = 0; row < rows; ++row)
    std::copy_n(&packed[4 * (row + 1)], 4, &expected[12 * row + 4]);
  return expected;
}

/// Makes narrow copies until the kernels would have repaid their loading.
void lose_time_on_rows() {
  constexpr std::size_t rows = 1 << 20;
  const plain_memory src{kind::pinned, bytes(4 * rows + 4)};
  const plain_memory dst{kind::device, bytes(12 * rows)};
  const CUDA_MEMCPY2D job = column(dst, src, rows);
  log_of([&] {
    for (int turn = 0; turn < 15; ++turn) must(CU(cuMemcpy2DUnaligned)(&job));
  });
}

void start_with_kernels() {
  start_on_gpu_0();
  static const bool once = (lose_time_on_rows(), true);
  (void)once;
  must(CU(cuCtxSynchronize)());
}

TEST_CASE("kernels are loaded only when the program has waited for the GPU itself", "[run]") {
  IN_FRESH_PROCESS();
  must(cudaSetDevice(0));
  const bytes data = pattern(4 * narrow_rows + 4, 1);
  const plain_memory src{kind::pinned, data};
  const plain_memory dst{kind::device, bytes(12 * narrow_rows)};
  const CUDA_MEMCPY2D job = column(dst, src);
  must(CU(cuCtxSynchronize)());
  CHECK_LEFT(CU(cuMemcpy2DUnaligned)(&job));
  lose_time_on_rows();
  CHECK_LEFT(CU(cuMemcpy2DUnaligned)(&job));
  must(CU(cuCtxSynchronize)());

  const driver_stream stream;
  gate stalled{stream.handle};
  CHECK_TAKEN(CU(cuMemcpy2DAsync)(&job, stream.handle));
  stalled.open();
  stream.synchronize();
  CHECK_BYTES(dst.read(), spread(data));
}

TEST_CASE("narrow rows arrive, and a synchronous call has finished with the host", "[run]") {
  NEED_STAGING();
  start_with_kernels();
  const auto [to, from] = GENERATE(table<kind, kind>({{kind::device, kind::pinned},
                                                      {kind::device, kind::pageable},
                                                      {kind::pageable, kind::device},
                                                      {kind::device, kind::device}}));
  const bytes data = pattern(4 * narrow_rows + 4, 1);
  const plain_memory src{from, data};
  const plain_memory dst{to, bytes(12 * narrow_rows)};
  const CUDA_MEMCPY2D job = column(dst, src);
  CHECK_TAKEN(CU(cuMemcpy2DUnaligned)(&job));
  if (from != kind::device) std::fill_n(src.data(), data.size(), byte{0});
  CHECK_BYTES(dst.read(), spread(data));

  CUDA_MEMCPY2D wide = job;
  wide.WidthInBytes = 5;
  CHECK(CU(cuMemcpy2DUnaligned)(&wide) == CUDA_ERROR_INVALID_VALUE);
  wide = column(dst, src, 100);
  CHECK_LEFT(CU(cuMemcpy2DUnaligned)(&wide));
}

TEST_CASE("a face of a grid goes to pinned memory", "[run]") {
  start_with_kernels();
  constexpr std::size_t side = 100;
  constexpr std::size_t pitch = 32;
  const bytes grid = pattern(pitch * (side + 2) * (side + 1), 1);
  const plain_memory src{kind::device, grid};
  const plain_memory dst{kind::pinned, bytes(8 * side * side)};
  CUDA_MEMCPY3D job{};
  job.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  job.srcDevice = src.address();
  job.srcXInBytes = job.dstPitch = job.WidthInBytes = 8;
  job.srcY = job.srcZ = 1;
  job.srcPitch = pitch;
  job.srcHeight = side + 2;
  job.dstMemoryType = CU_MEMORYTYPE_HOST;
  job.dstHost = dst.data();
  job.dstHeight = job.Height = job.Depth = side;
  CHECK_TAKEN(CU(cuMemcpy3D)(&job));
  bytes expected;
  for (std::size_t row = 0; row < side * side; ++row) {
    const byte* const first = &grid[((row / side + 1) * (side + 2) + row % side + 1) * pitch + 8];
    expected.insert(expected.end(), first, first + 8);
  }
  CHECK_BYTES(dst.read(), expected);
}

#if CUDA_VERSION >= 12080
TEST_CASE("a batch of many small pieces is taken, unless the driver would refuse it", "[run]") {
  start_with_kernels();
  auto* const batch =
      looked_up<std::remove_pointer_t<PFN_cuMemcpyBatchAsync_v12080>>("cuMemcpyBatchAsync", 12080);
  constexpr std::size_t count = 200;
  const bytes data = pattern(count * 100, 1);
  const plain_memory src{GENERATE(kind::pinned, kind::device), data};
  const plain_memory dst{kind::device, bytes(data.size())};
  std::vector<CUdeviceptr> dsts;
  std::vector<CUdeviceptr> srcs;
  std::vector<std::size_t> sizes(count, 100);
  for (std::size_t piece = 0; piece < count; ++piece) {
    dsts.push_back(dst.address() + 100 * (piece * 7 % count));
    srcs.push_back(src.address() + 100 * (piece * 7 % count));
  }
  CUmemcpyAttributes attributes{};
  attributes.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  std::size_t start = 0;
  std::size_t failed = 0;
  const driver_stream stream;
  const auto call = [&](CUstream on) {
    return batch(dsts.data(), srcs.data(), sizes.data(), count, &attributes, &start, 1, &failed,
                 on);
  };
  CHECK_TAKEN(call(stream.handle));
  CHECK(failed == SIZE_MAX);
  stream.synchronize();
  CHECK_BYTES(dst.read(), data);

  CHECK(call(nullptr) == CUDA_ERROR_INVALID_VALUE);
  sizes[0] = 0;
  CHECK(call(stream.handle) == CUDA_ERROR_INVALID_VALUE);
  sizes[0] = 100;
  attributes = {};
  CHECK(call(stream.handle) == CUDA_ERROR_INVALID_VALUE);
}
#endif

}  // namespace
}  // namespace gpuferry_test
