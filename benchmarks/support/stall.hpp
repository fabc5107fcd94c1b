#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <thread>

#include "plain_cuda.hpp"

namespace bench {

/// Holds a stream up until `steps` calls of `advance`, or until there has been none for 300 ms, as
/// when a copy blocks its caller. A fixed time could run out before that.
class stall {
 public:
  stall(cudaStream_t stream, std::size_t steps) : state_{std::make_shared<state>(steps)} {
    auto share = std::make_unique<std::shared_ptr<state>>(state_);
    check(cudaLaunchHostFunc(stream, hold, share.get()));
    static_cast<void>(share.release());  // `hold` owns it now.
  }

  void advance() { --state_->steps_left; }
  [[nodiscard]] bool is_over() const { return state_->over; }

 private:
  struct state {
    explicit state(std::size_t steps) : steps_left{steps} {}

    std::atomic<std::size_t> steps_left;
    std::atomic<bool> over{false};
  };

  static void CUDART_CB hold(void* share) {
    const std::unique_ptr<std::shared_ptr<state>> owner{
        static_cast<std::shared_ptr<state>*>(share)};
    state& shared = **owner;
    std::size_t seen = shared.steps_left;
    for (int quiet_ms = 0; seen != 0 && quiet_ms < 300; ++quiet_ms) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      if (const std::size_t now = shared.steps_left; now != seen) {
        seen = now;
        quiet_ms = 0;
      }
    }
    shared.over = true;
  }

  std::shared_ptr<state> state_;
};

}  // namespace bench
