#include "core/call.hpp"

#include <cstdlib>

#include "core/call_costs.hpp"

namespace gpuferry_sim {
namespace {

// Registered at the first call, as cudart's is: statics constructed earlier are destroyed later,
// and find CUDA gone.
void unload() {
  const entered inside;
  if (sim().unavailable != CUDA_SUCCESS) return;
  sim().unavailable = CUDA_ERROR_DEINITIALIZED;
  sim().work.stop();
  for (const auto& [base, memory] : sim().allocations) {
    if (memory->kind == memory_kind::imported) memory->shared->let_go();
  }
}

void inject(armed_failure& failure, std::string_view name) {
  if (failure.remaining == 0 || (!failure.call.empty() && failure.call != name)) return;
  if (--failure.remaining > 0) return;
  if (failure.always) failure.remaining = 1;
  if (failure.fired_in.empty()) failure.fired_in = name;
  refuse(failure.code);
}

}  // namespace

void admit(std::string_view name, call_kind kind) {
  state& all = sim();
  ++all.calls[name];
  if (kind == call_kind::driverless) return;
  const bool starts_driver = name == "cuInit" || name.starts_with("cuda");
  require(all.initialised || starts_driver, CUDA_ERROR_NOT_INITIALIZED);
  require(all.unavailable == CUDA_SUCCESS, all.unavailable);
  require(!this_thread.runs_callbacks, CUDA_ERROR_NOT_PERMITTED);
  if (!std::exchange(all.initialised, true)) std::atexit(unload);
  all.links.spend(cost_of_call(name));
  if (kind == call_kind::ordinary) inject(all.failure, name);
}

}  // namespace gpuferry_sim
