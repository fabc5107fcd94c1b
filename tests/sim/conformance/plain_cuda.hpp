#pragma once

// Owners for CUDA's resources, built on plain CUDA calls alone.

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "sim/control.hpp"
#include "support/catch.hpp"
#include "support/cuda.hpp"
#include "support/process.hpp"

namespace conformance {

using namespace std::chrono_literals;
using gpuferry_test::gpu_count;
using gpuferry_test::must;
using gpuferry_test::scoped_device;
using bytes = std::vector<unsigned char>;

inline constexpr std::size_t page = 4096, mebibyte = std::size_t{1} << 20;

/// Owns a handle or a pointer, and converts to it.
template <class Handle, auto Release>
class owner {
 public:
  owner() = default;
  owner(const owner&) = delete;
  owner& operator=(const owner&) = delete;
  ~owner() { reset(); }

  operator Handle() const { return handle_; }
  [[nodiscard]] Handle get() const { return handle_; }
  Handle* out() { return &handle_; }
  void reset() {
    if (handle_ != nullptr) Release(handle_);
    handle_ = nullptr;
  }

 private:
  Handle handle_ = nullptr;
};

using graph = owner<cudaGraph_t, cudaGraphDestroy>;

struct executable : owner<cudaGraphExec_t, cudaGraphExecDestroy> {
  explicit executable(cudaGraph_t source) { must(cudaGraphInstantiate(out(), source, 0)); }
};

struct stream : owner<cudaStream_t, cudaStreamDestroy> {
  explicit stream(int device = 0, unsigned flags = cudaStreamNonBlocking) {
    const scoped_device current{device};
    must(cudaStreamCreateWithFlags(out(), flags));
  }
};

struct event : owner<cudaEvent_t, cudaEventDestroy> {
  explicit event(int device = 0, unsigned flags = cudaEventDefault) {
    const scoped_device current{device};
    must(cudaEventCreateWithFlags(out(), flags));
  }
};

struct device_block : owner<unsigned char*, cudaFree> {
  /// Zeroed, with nothing in flight.
  explicit device_block(std::size_t size, int device = 0) {
    const scoped_device current{device};
    must(cudaMalloc(reinterpret_cast<void**>(out()), size));
    must(cudaMemset(get(), 0, size));
    must(cudaStreamSynchronize(cudaStreamLegacy));
  }
};

struct pinned_block : owner<unsigned char*, cudaFreeHost> {
  explicit pinned_block(std::size_t size, unsigned char value = 0) {
    must(cudaMallocHost(reinterpret_cast<void**>(out()), size));
    std::fill_n(get(), size, value);
  }
};

inline CUdeviceptr address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

inline cudaError_t copy(void* dst, const void* src, std::size_t size, cudaStream_t lane) {
  return cudaMemcpyAsync(dst, src, size, cudaMemcpyDefault, lane);
}

inline bytes download(const void* memory, std::size_t size) {
  bytes contents(size);
  must(cudaMemcpy(contents.data(), memory, size, cudaMemcpyDefault));
  return contents;
}

/// Whether every byte of any kind of memory has the value.
inline bool holds(const void* memory, std::size_t size, unsigned char value) {
  return download(memory, size) == bytes(size, value);
}

/// Waits for a condition without calling CUDA; false if it does not come about.
template <class Condition>
bool eventually(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(100us);
  }
  return condition();
}

/// Stalls a stream on a value wait until opened or destroyed. If the test blocks behind it, it
/// opens by itself after a while and fails the test.
class stall {
 public:
  explicit stall(cudaStream_t lane) {
    must(DRIVER(cuStreamWaitValue32)(lane, address(word_), 1, CU_STREAM_WAIT_VALUE_GEQ));
    keeper_ = std::thread{[this] {
      timed_out_ = !eventually([this] { return asked_.load(); });
      if (linger_) std::this_thread::sleep_for(20ms);
      word().store(1, std::memory_order_release);
    }};
  }
  ~stall() {
    open();
    if (timed_out_) FAIL_CHECK("a call blocked behind a stalled stream");
  }

  [[nodiscard]] bool closed() const { return word().load() == 0; }
  void open() {
    asked_ = true;
    if (keeper_.joinable()) keeper_.join();
  }
  /// Opens shortly after `action` starts, and tells whether that returned only afterwards.
  template <class Action>
  bool holds_up(Action action) {
    linger_ = true;
    asked_ = true;
    action();
    return !closed();
  }

 private:
  [[nodiscard]] std::atomic_ref<std::uint32_t> word() const {
    return std::atomic_ref{*reinterpret_cast<std::uint32_t*>(word_.get())};
  }

  pinned_block word_{sizeof(std::uint32_t)};
  std::atomic<bool> asked_ = false, linger_ = false, timed_out_ = false;
  std::thread keeper_;
};

/// Fixes one of the simulator's behaviours for a scope. It does nothing on a real GPU.
class fixed_behaviour {
 public:
  fixed_behaviour(gpuferry_sim::behaviour which, bool value) : which_{which} { set(value); }
  fixed_behaviour(const fixed_behaviour&) = delete;
  fixed_behaviour& operator=(const fixed_behaviour&) = delete;
  ~fixed_behaviour() { set(std::nullopt); }

 private:
  void set(std::optional<bool> value) const {
    if (auto* sim = gpuferry_sim::find()) sim->set_behaviour(which_, value);
  }

  gpuferry_sim::behaviour which_;
};

/// A test that starts on GPU 0 with an empty last-error slot.
struct on_gpu_0 {
  on_gpu_0() {
    must(cudaSetDevice(0));
    cudaGetLastError();
  }
};

}  // namespace conformance
