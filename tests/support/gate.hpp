#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "support/catch.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

/// Stalls a stream until it is opened or destroyed. If the test blocks behind it, it opens by
/// itself after a while and fails the test.
class gate {
 public:
  explicit gate(gf::stream_ref stream) {
    const scoped_device current{stream.device().id()};
    must(DRIVER(cuStreamWaitValue32)(stream.get(), reinterpret_cast<CUdeviceptr>(word_), 1,
                                     CU_STREAM_WAIT_VALUE_GEQ));
    keeper_ = std::thread{[this] { keep(); }};
  }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;

  ~gate() {
    open();
    if (timed_out_) FAIL_CHECK("a call blocked behind a stalled stream");
  }

  void open() {
    open_after({});
    if (keeper_.joinable()) keeper_.join();
  }

  /// For a call that should block behind the gate: it gets a moment to return early if it can.
  void open_soon() { open_after(std::chrono::milliseconds{5}); }

 private:
  static constexpr std::chrono::seconds patience{15};

  /// Words are never reused or freed: a stream may reach its wait long after the gate is gone.
  static std::uint32_t* fresh_word() {
    constexpr std::size_t words_per_block = 1024;
    static std::uint32_t* block = nullptr;
    static std::size_t used = words_per_block;
    if (used == words_per_block) {
      void* address = nullptr;
      must(cudaHostAlloc(&address, words_per_block * sizeof *block,
                         cudaHostAllocPortable | cudaHostAllocMapped));
      block = static_cast<std::uint32_t*>(address);
      used = 0;
    }
    block[used] = 0;
    return &block[used++];
  }

  void open_after(std::chrono::milliseconds delay) {
    const std::lock_guard lock{mutex_};
    if (!asked_) delay_ = delay;
    asked_ = true;
    changed_.notify_one();
  }

  void keep() {
    std::unique_lock lock{mutex_};
    timed_out_ = !changed_.wait_for(lock, patience, [this] { return asked_; });
    std::this_thread::sleep_for(delay_);
    std::atomic_ref{*word_}.store(1, std::memory_order_release);
  }

  std::uint32_t* word_ = fresh_word();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::chrono::milliseconds delay_{};
  bool asked_ = false;
  bool timed_out_ = false;
  std::thread keeper_;
};

}  // namespace gpuferry_test
