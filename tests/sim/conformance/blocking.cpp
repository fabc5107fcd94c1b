#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "these calls wait behind a stalled stream") {
  constexpr std::size_t large = 16 * mebibyte;
  device_block memory{large};
  pinned_block a{page}, b{page};
  bytes pageable(large);
  const stream lane;
  stall held{lane};

  SECTION("cudaFree") {
    CHECK(held.holds_up([&] { memory.reset(); }));
  }
  SECTION("cudaFreeHost") {
    CHECK(held.holds_up([&] { a.reset(); }));
  }
  SECTION("cudaHostUnregister") {
    must(cudaHostRegister(pageable.data(), page, 0));
    CHECK(held.holds_up([&] { must(cudaHostUnregister(pageable.data())); }));
  }
  SECTION("a large pageable upload") {
    CHECK(held.holds_up([&] { must(copy(memory, pageable.data(), large, lane)); }));
  }
  SECTION("any pageable download") {
    CHECK(held.holds_up([&] { must(copy(pageable.data(), memory, 64, lane)); }));
  }
  SECTION("a copy from pinned to pinned memory") {
    CHECK(held.holds_up([&] { must(copy(a, b, page, lane)); }));
  }
  SECTION("a call that finds the queue full") {
    for (int count = 0; count < 500; ++count) must(copy(memory, a, page, lane));
    CHECK(held.closed());
    CHECK(held.holds_up([&] {
      for (int count = 0; count < 4000; ++count) must(copy(memory, a, page, lane));
    }));
  }
}

TEST_CASE_METHOD(on_gpu_0, "allocating and pinning do not wait behind a stalled stream") {
  owner<void*, cudaFree> memory;
  owner<void*, cudaFreeHost> pinned;
  bytes pageable(page);
  const stream lane;
  stall held{lane};
  must(cudaMalloc(memory.out(), mebibyte));
  must(cudaHostAlloc(pinned.out(), mebibyte, 0));
  must(cudaHostRegister(pageable.data(), page, 0));
  CHECK(held.closed());
  held.open();
  must(cudaHostUnregister(pageable.data()));
}

TEST_CASE_METHOD(on_gpu_0, "a small pageable upload reads its source at the call") {
  const std::size_t size = GENERATE(std::size_t{64}, mebibyte);
  const device_block memory{size};
  bytes pageable(size, 1);
  const stream lane;
  stall held{lane};
  must(copy(memory, pageable.data(), size, lane));
  CHECK(held.closed());
  std::fill(pageable.begin(), pageable.end(), 2);
  held.open();
  must(cudaStreamSynchronize(lane));
  CHECK(holds(memory, size, 1));
}

TEST_CASE_METHOD(on_gpu_0,
                 "unloading a module waits for queued work, and lets other threads go on") {
  CUmodule empty = nullptr;
  const stream lane, other;
  const device_block memory{page};
  must(DRIVER(cuModuleLoadData)(&empty, ".version 7.0\n.target sm_50\n.address_size 64\n"));
  stall held{lane};
  std::atomic<bool> unloaded = false;
  std::thread unloading{[&] {
    must(cudaSetDevice(0));
    must(DRIVER(cuModuleUnload)(empty));
    unloaded = true;
  }};
  std::this_thread::sleep_for(20ms);
  must(cudaMemsetAsync(memory, 0, page, other));
  CHECK_FALSE(unloaded);
  held.open();
  unloading.join();
}

}  // namespace conformance
