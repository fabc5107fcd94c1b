#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "a wait binds to the record that is newest when it is called") {
  const device_block a{page}, b{page};
  const stream producer, consumer;
  const event mark;
  must(cudaMemsetAsync(a, 1, page, producer));
  must(cudaEventRecord(mark, producer));
  must(cudaStreamWaitEvent(consumer, mark));
  must(copy(b, a, page, consumer));
  stall later{producer};
  must(cudaEventRecord(mark, producer));
  must(cudaStreamSynchronize(consumer));
  CHECK(later.closed());
  later.open();
  CHECK(holds(b, page, 1));
}

TEST_CASE_METHOD(on_gpu_0, "unfinished work is not ready, which is no error") {
  const stream lane;
  const event start, end, untimed{0, cudaEventDisableTiming};
  float elapsed = -1;
  CHECK(cudaEventQuery(end) == cudaSuccess);
  CHECK(cudaEventElapsedTime(&elapsed, start, end) == cudaErrorInvalidResourceHandle);
  cudaGetLastError();

  must(cudaEventRecord(start, lane));
  stall held{lane};
  must(cudaEventRecord(untimed, lane));
  must(cudaEventRecord(end, lane));
  CHECK(cudaStreamQuery(lane) == cudaErrorNotReady);
  CHECK(cudaEventQuery(end) == cudaErrorNotReady);
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK(cudaEventElapsedTime(&elapsed, start, end) == cudaErrorNotReady);

  held.open();
  must(cudaEventSynchronize(end));
  must(cudaEventElapsedTime(&elapsed, start, end));
  CHECK(elapsed >= 0);
  CHECK(cudaEventElapsedTime(&elapsed, start, untimed) == cudaErrorInvalidResourceHandle);
}

TEST_CASE_METHOD(on_gpu_0, "the legacy stream and blocking streams wait for each other") {
  const device_block a{page}, b{page}, c{page};
  const stream blocking{0, cudaStreamDefault};
  must(cudaMemsetAsync(a, 3, page, cudaStreamPerThread));
  must(copy(b, a, page, cudaStreamLegacy));
  must(copy(c, b, page, blocking));
  must(cudaStreamSynchronize(blocking));
  CHECK(holds(c, page, 3));
}

TEST_CASE_METHOD(on_gpu_0, "destroying a busy stream neither waits nor cancels its work") {
  const device_block memory{page};
  stream lane;
  stall held{lane};
  must(cudaMemsetAsync(memory, 4, page, lane));
  lane.reset();
  CHECK(held.closed());
  held.open();
  must(cudaDeviceSynchronize());
  CHECK(holds(memory, page, 4));
}

TEST_CASE_METHOD(on_gpu_0, "stream ids are never reused") {
  unsigned long long first = 0, second = 0;
  must(cudaStreamGetId(stream{}, &first));
  must(cudaStreamGetId(stream{}, &second));
  CHECK(first != second);
}

TEST_CASE_METHOD(on_gpu_0, "a host function runs between its neighbours in the stream") {
  const device_block memory{page};
  const pinned_block host{page};
  const stream lane;
  must(cudaMemsetAsync(memory, 5, page, lane));
  must(copy(host, memory, page, lane));
  const auto increment = [](void* data) { ++*static_cast<unsigned char*>(data); };
  must(cudaLaunchHostFunc(lane, increment, host.get()));
  must(copy(memory, host, page, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(download(memory, 2) == bytes{6, 5});
}

TEST_CASE_METHOD(on_gpu_0, "a stream follows counters in pinned memory, which may wrap") {
  const pinned_block counters{page}, src{page}, dst{page};
  const device_block memory{page};
  const stream lane;
  auto* const words = reinterpret_cast<std::uint32_t*>(counters.get());
  const std::atomic_ref go{words[0]}, done{words[1]};
  go = 0xFFFFFFF0;
  must(DRIVER(cuStreamWaitValue32)(lane, address(words), 2, CU_STREAM_WAIT_VALUE_GEQ));
  must(copy(memory, src, page, lane));
  must(copy(dst, memory, page, lane));
  must(DRIVER(cuStreamWriteValue32)(lane, address(words + 1), 9, 0));
  std::this_thread::sleep_for(5ms);
  CHECK(done == 0);

  std::fill_n(src.get(), page, 8);
  go = 3;
  REQUIRE(eventually([&] { return done == 9; }));
  CHECK(bytes(dst.get(), dst + page) == bytes(page, 8));
}

TEST_CASE_METHOD(on_gpu_0, "a batch of value operations runs in order") {
  const device_block word{4};
  const stream lane;
  std::array<CUstreamBatchMemOpParams, 3> steps{};
  for (const std::size_t index : {0u, 2u}) {
    steps[index].writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
    steps[index].writeValue.address = address(word);
    steps[index].writeValue.value = index == 0 ? 1 : 0x02020202;
  }
  steps[1].waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
  steps[1].waitValue.address = address(word);
  steps[1].waitValue.value = 1;
  steps[1].waitValue.flags = CU_STREAM_WAIT_VALUE_EQ;
  must(DRIVER(cuStreamBatchMemOp)(lane, 3, steps.data(), 0));
  must(cudaStreamSynchronize(lane));
  CHECK(holds(word, 4, 2));
}

}  // namespace conformance
