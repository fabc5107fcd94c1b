#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "a graph with two branches replays with fresh bytes") {
  const device_block a{page}, b{page};
  const pinned_block src{page}, dst{2 * page};
  const stream origin, branch;
  const event fork, join;
  graph captured;
  must(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  must(copy(a, src, page, origin));
  must(cudaEventRecord(fork, origin));
  must(cudaStreamWaitEvent(branch, fork));
  must(copy(b, a, page, branch));
  must(cudaEventRecord(join, branch));
  must(copy(dst, a, page, origin));
  must(cudaStreamWaitEvent(origin, join));
  must(copy(dst + page, b, page, origin));
  must(cudaStreamEndCapture(origin, captured.out()));

  std::size_t nodes = 0;
  must(cudaGraphGetNodes(captured, nullptr, &nodes));
  CHECK(nodes == 4);
  const executable replay{captured};
  for (const unsigned char value : bytes{1, 2, 3}) {
    std::fill_n(src.get(), page, value);
    must(cudaGraphLaunch(replay, origin));
    must(cudaStreamSynchronize(origin));
    CHECK(holds(dst, 2 * page, value));
  }
}

TEST_CASE_METHOD(on_gpu_0, "these calls spoil a capture") {
  constexpr cudaError_t unsupported = cudaErrorStreamCaptureUnsupported;
  const device_block a{page}, b{page};
  const stream lane{0, cudaStreamDefault};
  const event outside;
  must(cudaEventRecord(outside, lane));
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));

  unsigned long long id = 0;
  void* memory = nullptr;
  SECTION("a peer copy") { CHECK(cudaMemcpyPeerAsync(a, 0, b, 0, page, lane) == unsupported); }
  SECTION("asking the stream's id") { CHECK(cudaStreamGetId(lane, &id) == unsupported); }
  SECTION("synchronising the stream") { CHECK(cudaStreamSynchronize(lane) == unsupported); }
  SECTION("querying any event") { CHECK(cudaEventQuery(outside) == unsupported); }
  SECTION("pinning") { CHECK(cudaHostAlloc(&memory, page, 0) == unsupported); }
  SECTION("allocating on another thread") {
    cudaError_t status = cudaSuccess;
    std::thread{[&] { status = cudaMalloc(&memory, page); }}.join();
    CHECK(status == unsupported);
  }
  SECTION("waiting for uncaptured work") {
    CHECK(cudaStreamWaitEvent(lane, outside) == cudaErrorStreamCaptureIsolation);
  }
  SECTION("using the legacy stream") {
    CHECK(copy(a, b, page, cudaStreamLegacy) == cudaErrorStreamCaptureImplicit);
  }

  graph captured;
  CHECK(cudaStreamEndCapture(lane, captured.out()) == cudaErrorStreamCaptureInvalidated);
  CHECK(captured.get() == nullptr);
}

TEST_CASE_METHOD(on_gpu_0, "these calls leave a capture valid") {
  const device_block memory{page};
  const bytes pageable(page);
  owner<void*, cudaFreeHost> pinned;
  const stream lane{0, cudaStreamDefault};
  const event outside;
  must(cudaEventRecord(outside, lane));
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));

  CUcontext context = nullptr;
  cudaStreamCaptureStatus status{};
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CHECK(copy(memory, pageable.data(), page, lane) == cudaSuccess);
  CHECK(DRIVER(cuStreamGetCtx)(lane, &context) == CUDA_SUCCESS);
  CHECK(cudaStreamWaitEvent(lane, outside, cudaEventWaitExternal) == cudaSuccess);
  CHECK(cudaStreamIsCapturing(cudaStreamLegacy, &status) == cudaErrorStreamCaptureImplicit);
  must(cudaThreadExchangeStreamCaptureMode(&mode));
  CHECK(cudaHostAlloc(pinned.out(), page, 0) == cudaSuccess);
  must(cudaThreadExchangeStreamCaptureMode(&mode));

  graph captured;
  CHECK(cudaStreamEndCapture(lane, captured.out()) == cudaSuccess);
}

TEST_CASE_METHOD(on_gpu_0, "a branch must rejoin its origin") {
  const device_block memory{page};
  const stream origin, branch;
  const event fork;
  graph captured;
  must(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  must(cudaEventRecord(fork, origin));
  must(cudaStreamWaitEvent(branch, fork));
  must(cudaMemsetAsync(memory, 1, page, branch));
  CHECK(cudaStreamEndCapture(origin, captured.out()) == cudaErrorStreamCaptureUnjoined);
}

TEST_CASE_METHOD(on_gpu_0, "a user object lives as long as a graph or its executable") {
  static std::atomic<int> destroyed;
  destroyed = 0;
  const device_block memory{page};
  const stream lane;
  graph captured;
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
  must(cudaMemsetAsync(memory, 1, page, lane));
  must(cudaStreamEndCapture(lane, captured.out()));
  cudaUserObject_t object = nullptr;
  const auto destroy = [](void* count) { ++*static_cast<std::atomic<int>*>(count); };
  must(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  must(cudaGraphRetainUserObject(captured, object, 1, cudaGraphUserObjectMove));

  executable replay{captured};
  captured.reset();
  must(cudaGraphLaunch(replay, lane));
  must(cudaStreamSynchronize(lane));
  std::this_thread::sleep_for(5ms);
  CHECK(destroyed == 0);
  replay.reset();
  must(cudaDeviceSynchronize());
  CHECK(eventually([] { return destroyed == 1; }));
}

TEST_CASE("a graph allocation has no pointer attributes while it is captured", "[capture]") {
  const stream lane;
  graph captured;
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
  void* address = nullptr;
  must(cudaMallocAsync(&address, page, lane));
  cudaPointerAttributes attributes{};
  must(cudaPointerGetAttributes(&attributes, address));
  CHECK(attributes.type == cudaMemoryTypeUnregistered);
  CHECK(cudaMemsetAsync(address, 1, page, lane) == cudaSuccess);
  must(cudaFreeAsync(address, lane));
  must(cudaStreamEndCapture(lane, captured.out()));
}

TEST_CASE("asking for the current context is refused in a host function", "[capture]") {
  static const auto get_current = DRIVER(cuCtxGetCurrent);
  const stream lane;
  CUresult answer = CUDA_SUCCESS;
  const auto ask = [](void* result) {
    CUcontext current = nullptr;
    *static_cast<CUresult*>(result) = get_current(&current);
  };
  must(cudaLaunchHostFunc(lane, ask, &answer));
  must(cudaStreamSynchronize(lane));
  CHECK(answer == CUDA_ERROR_NOT_PERMITTED);
}

TEST_CASE_METHOD(on_gpu_0, "a graph reads the pageable source of an upload when it is launched") {
  int reaches = 0;
  must(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccessUsesHostPageTables, 0));
  if (reaches != 0) SKIP_TEST("needs a GPU that stages pageable memory");
  const device_block memory{page};
  bytes source(page, 1);
  const stream lane;
  graph captured;
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
  must(cudaLaunchHostFunc(
      lane, [](void* data) { std::fill_n(static_cast<unsigned char*>(data), page, 2); },
      source.data()));
  must(copy(memory, source.data(), page, lane));
  must(cudaStreamEndCapture(lane, captured.out()));
  const executable replay{captured};
  stall held{lane};
  held.holds_up([&] { must(cudaGraphLaunch(replay, lane)); });
  must(cudaStreamSynchronize(lane));
  CHECK(holds(memory, page, 1));
}

}  // namespace conformance
