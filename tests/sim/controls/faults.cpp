#include <csignal>

#include "sim/controls/simulated.hpp"

namespace conformance {

namespace {

using gpuferry_sim::behaviour;

bool aborts_saying(const gpuferry_test::process_result& result, std::string_view words) {
  UNSCOPED_INFO(result.errors);
  return result.status == 128 + SIGABRT && result.errors.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE_METHOD(on_gpu_0, "a missing wait gives wrong bytes") {
  NEEDS_SIMULATOR();
  const fixed_behaviour separate{behaviour::shared_queue, false};
  int stale = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const device_block a{64}, b{64};
    const stream producer, consumer;
    must(cudaMemsetAsync(a, 1, 64, producer));
    must(copy(b, a, 64, consumer));
    must(cudaStreamSynchronize(consumer));
    if (holds(b, 64, 0)) ++stale;
  }
  CHECK(stale >= 10);
}

TEST_CASE_METHOD(on_gpu_0,
                 "a blocked host function holds up other streams only in a shared queue") {
  NEEDS_SIMULATOR();
  const bool shared = GENERATE(false, true);
  const fixed_behaviour queue{behaviour::shared_queue, shared};
  const device_block memory{page};
  const stream blocked, other;
  std::atomic<bool> go = false;
  const auto block = [](void* flag) {
    eventually([&] { return static_cast<std::atomic<bool>*>(flag)->load(); });
  };
  must(cudaLaunchHostFunc(blocked, block, &go));
  must(cudaMemsetAsync(memory, 1, page, other));
  if (shared) {
    std::this_thread::sleep_for(5ms);
    CHECK(cudaStreamQuery(other) == cudaErrorNotReady);
  } else {
    must(cudaStreamSynchronize(other));
    CHECK(cudaStreamQuery(blocked) == cudaErrorNotReady);
  }
  go = true;
  must(cudaDeviceSynchronize());
}

TEST_CASE_METHOD(on_gpu_0, "where every call blocks, work is done when its call returns") {
  NEEDS_SIMULATOR();
  const fixed_behaviour blocking{behaviour::every_call_blocks, true};
  const stream lane;
  std::atomic<bool> done = false;
  const auto finish_late = [](void* flag) {
    std::this_thread::sleep_for(5ms);
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  must(cudaLaunchHostFunc(lane, finish_late, &done));
  CHECK(done);
  must(cudaStreamSynchronize(lane));
}

TEST_CASE_METHOD(on_gpu_0, "the chosen call fails, with no effect") {
  NEEDS_SIMULATOR();
  const gpuferry_sim::resources before = sim.live();
  owner<void*, cudaFree> first, second;
  sim.reset_calls();
  sim.fail({.call = "cudaMalloc", .nth = 2, .code = cudaErrorMemoryAllocation});
  must(cudaMalloc(first.out(), page));
  CHECK(sim.failed_call().empty());
  CHECK(cudaMalloc(second.out(), page) == cudaErrorMemoryAllocation);
  CHECK(sim.failed_call() == "cudaMalloc");
  CHECK(sim.live().device_bytes == before.device_bytes + page);
  CHECK(sim.calls("cudaMalloc") == 2);
  first.reset();
  CHECK(sim.blocking_frees() == 1);

  sim.fail({.always = true});
  CHECK(gpuferry_test::current_context() != nullptr);
  CHECK(cudaDeviceSynchronize() == cudaErrorUnknown);
  CHECK(cudaDeviceSynchronize() == cudaErrorUnknown);
  sim.clear_failure();
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(sim.live() == before);
}

TEST_CASE("memory can be made scarce") {
  ON_MACHINE("single");
  sim.limit_device_memory(0, page);
  sim.limit_pinned_memory(page);
  const device_block memory{page};
  const pinned_block pinned{page};
  void* more = nullptr;
  CHECK(cudaMalloc(&more, 1) == cudaErrorMemoryAllocation);
  CHECK(cudaMallocAsync(&more, 1, nullptr) == cudaErrorMemoryAllocation);
  CHECK(cudaHostRegister(&more, 1, 0) == cudaErrorMemoryAllocation);
}

TEST_CASE("a fault drops work, skips host functions, fires callbacks and lasts until a reset") {
  ON_MACHINE("single");
  static std::atomic<int> host_function_runs, reported;
  {
    const device_block memory{page};
    const pinned_block host{page, 1};
    const stream lane;
    const stall held{lane};
    must(copy(host, memory, page, lane));
    must(cudaLaunchHostFunc(
        lane, [](void*) { ++host_function_runs; }, nullptr));
    const auto report = [](cudaStream_t, cudaError_t status, void*) { reported = status; };
    must(cudaStreamAddCallback(lane, report, nullptr, 0));
    sim.raise_fault(0);
    CHECK(cudaStreamSynchronize(lane) == cudaErrorIllegalAddress);
    CHECK(eventually([] { return reported == cudaErrorIllegalAddress; }));
    CHECK(host_function_runs == 0);
    CHECK(host[0] == 1);
    CHECK(cudaMemset(memory, 0, page) == cudaErrorIllegalAddress);
  }
  must(cudaDeviceReset());
  CHECK(sim.live() == gpuferry_sim::resources{});
  CHECK(holds(device_block{page}, page, 0));
}

TEST_CASE("misuse ends the program") {
  NEEDS_SIMULATOR();
  using gpuferry_test::run_scenario;
  const auto misuse = gpuferry_test::scenario();
  if (!misuse) {
    CHECK(aborts_saying(run_scenario("early free"), "after its free"));
    CHECK(aborts_saying(run_scenario("stale stream"), "destroyed or unknown stream"));
    CHECK(aborts_saying(run_scenario("none", {"GPUFERRY_SIM=abacus"}), "nvlink2 no_p2p cube8"));
    CHECK(run_scenario("host access").status != 0);
    CHECK(run_scenario("none").status == 0);
    return;
  }
  const fixed_behaviour separate{behaviour::shared_queue, false};
  stream owning, other;
  void* memory = nullptr;
  must(cudaMallocAsync(&memory, page, owning));
  must(cudaStreamSynchronize(owning));
  if (misuse == "early free") {
    const stall held{other};
    must(cudaMemsetAsync(memory, 0, page, other));
    must(cudaFreeAsync(memory, owning));
    must(cudaStreamSynchronize(owning));
  } else if (misuse == "stale stream") {
    const cudaStream_t stale = other;
    other.reset();
    cudaStreamQuery(stale);
  } else if (misuse == "host access") {
    *static_cast<volatile char*>(memory) = 0;
  }
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("a machine with no driver says so") {
  ON_MACHINE("no_driver");
  int count = 0;
  CHECK(cudaGetDeviceCount(&count) == cudaErrorInsufficientDriver);
}

TEST_CASE("a machine with no GPU says so") {
  ON_MACHINE("no_gpu");
  int count = 0;
  CHECK(cudaGetDeviceCount(&count) == cudaErrorNoDevice);
}

TEST_CASE("a static destructor that outlives the runtime is told that it has gone") {
  ON_MACHINE("single");
  static const struct outlives_runtime {
    ~outlives_runtime() {
      if (cudaFree(nullptr) != cudaErrorCudartUnloading) std::abort();
    }
  } witness;
  CHECK(cudaFree(nullptr) == cudaSuccess);
}

}  // namespace conformance
