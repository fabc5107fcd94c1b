#pragma once

// Failing each CUDA call of an action in turn, on the simulator.

#include <cstdint>
#include <functional>
#include <string>

#include "support/checks.hpp"
#include "support/machine.hpp"

#define NEED_SWEEP_MACHINE() \
  NEED(on_machine("nvlink2") || on_machine("broken_p2p"), "nvlink2 or broken_p2p")

namespace gpuferry_test {

/// Fails one CUDA call of an action.
class injected_failure {
 public:
  injected_failure(std::uint64_t nth, int code) : nth_{nth}, code_{code} {}

  /// Whether the action returned. If it throws, it must be a library error that says something.
  bool survives(const std::function<void()>& action) {
    bool returned = false;
    sim()->fail({.nth = nth_, .code = code_});
    try {
      action();
      returned = true;
    } catch (const gf::error& error) {
      CAPTURE(error.what());
      CHECK_FALSE(sim()->failed_call().empty());
      CHECK(mentions(error.what(), " "));
    }
    sim()->clear_failure();
    CHECK(cudaPeekAtLastError() == cudaSuccess);
    return returned;
  }

 private:
  std::uint64_t nth_;
  int code_;
};

/// Runs `attempt` failing its first call, then its second, until it makes too few to reach one.
inline void sweep(const std::function<void(injected_failure)>& attempt) {
  attempt({UINT64_MAX, 0});
  gf::trim();
  gpuferry_sim::resources before = sim()->live();
  const int code = sim()->seed() % 2 == 0 ? cudaErrorMemoryAllocation : cudaErrorUnknown;
  for (std::uint64_t nth = 1;; ++nth) {
    CAPTURE(nth, code);
    attempt({nth, code});
    const std::string failed_call{sim()->failed_call()};
    CAPTURE(failed_call);
    gf::trim();
    const gpuferry_sim::resources after = sim()->live();
    // A handle whose destruction is the call that fails has to stay.
    if (failed_call == "cuEventDestroy") ++before.events;
    if (failed_call == "cuStreamDestroy") ++before.streams;
    if (failed_call == "cuMemHostUnregister") before.pinned_bytes = after.pinned_bytes;
    REQUIRE(after.device_bytes == before.device_bytes);
    REQUIRE(after.pinned_bytes == before.pinned_bytes);
    REQUIRE(after.streams <= before.streams);
    REQUIRE(after.events <= before.events);
    if (failed_call.empty()) {
      CHECK(nth > 1);
      return;
    }
  }
}

}  // namespace gpuferry_test
