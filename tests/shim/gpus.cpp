#include "gpus.hpp"

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

#include "nvml/nvml.hpp"

namespace gpuferry_shim {
namespace {

using gpuferry_sim::per_device;

struct pool_record {
  int owner = 0;
  per_device<bool> granted;
};

struct records {
  std::mutex mutex;
  per_device<CUcontext> contexts;
  std::map<CUcontext, int> ordinals;  ///< Of destroyed contexts too.
  per_device<per_device<bool>> enabled;
  std::map<CUmemoryPool, pool_record> pools;  ///< A pool that was never adopted is on GPU 0.

  [[nodiscard]] bool are_peers(int a, int b) const { return enabled[a][b] || enabled[b][a]; }

  [[nodiscard]] bool has_room_for_peer(int gpu) const {
    int peers = 0;
    for (int other = 0; other < hardware().devices; ++other) peers += are_peers(gpu, other) ? 1 : 0;
    return peers < hardware().max_peers();
  }
};

/// Holds the records locked. They are never destroyed, as static destructors may call CUDA.
class locked {
 public:
  records* operator->() const { return &all(); }

 private:
  static records& all() {
    static auto* const kept = new records;
    return *kept;
  }

  std::lock_guard<std::mutex> lock_{all().mutex};
};

struct origin {
  CUcontext context = nullptr;
  CUmemoryPool pool = nullptr;
};

origin origin_of(CUdeviceptr address) {
  origin found;
  std::array asked{CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE};
  std::array<void*, 2> answers{&found.context, &found.pool};
  must(REAL(cuPointerGetAttributes, 7000)(2, asked.data(), answers.data(), address));
  return found;
}

/// Makes the simulated NVML describe this machine. The call into it keeps it linked, so that a
/// dlopen by name finds it instead of the real one.
[[gnu::constructor]] void present_nvml() {
  setenv("GPUFERRY_SIM", std::string{hardware().name}.c_str(), 1);
  gpuferry_sim_fail_nvml(false);
}

}  // namespace

const gpuferry_sim::machine& hardware() {
  static const gpuferry_sim::machine chosen = [] {
    const char* name = std::getenv("GPUFERRY_SHIM");
    const auto named = gpuferry_sim::machine::named(name != nullptr ? name : "nvlink2");
    if (named.loses_writes_from_0_to_1 || named.startup_error != 0) {
      gpuferry_sim::abort_with("GPUFERRY_SHIM", "only the simulator can be a faulty machine");
    }
    return named;
  }();
  return chosen;
}

void require_gpu(int gpu) {
  require(gpu >= 0 && gpu < hardware().devices, CUDA_ERROR_INVALID_DEVICE);
}

CUcontext primary_context(int gpu) {
  require_gpu(gpu);
  CUcontext context = nullptr;
  if (gpu == 0) {
    must(REAL(cuDevicePrimaryCtxRetain, 7000)(&context, real_gpu));
    return context;
  }
  const locked state;
  if (state->contexts[gpu] == nullptr) {
    using create = CUresult (*)(CUcontext*, unsigned, CUdevice);
    must(reinterpret_cast<create>(real_function("cuCtxCreate", 3020))(&context, 0, real_gpu));
    must(REAL(cuCtxPopCurrent, 4000)(nullptr));
    state->contexts[gpu] = context;
    state->ordinals[context] = gpu;
  }
  return state->contexts[gpu];
}

bool has_context(int gpu) {
  require_gpu(gpu);
  if (gpu != 0) return locked {
      } -> contexts[gpu] != nullptr;
  unsigned flags = 0;
  int active = 0;
  must(REAL(cuDevicePrimaryCtxGetState, 7000)(real_gpu, &flags, &active));
  return active != 0;
}

int gpu_of(CUcontext context) {
  const locked state;
  const auto found = state->ordinals.find(context);
  return found != state->ordinals.end() ? found->second : 0;
}

CUcontext current_context() {
  CUcontext context = nullptr;
  must(REAL(cuCtxGetCurrent, 4000)(&context));
  return context;
}

CUcontext successor_of(CUcontext context) {
  const int gpu = gpu_of(context);
  return gpu == 0 ? context : locked { } -> contexts[gpu]; }

void reset(int gpu) {
  const locked state;
  for (int other = 0; other < hardware().devices; ++other) {
    state->enabled[gpu][other] = state->enabled[other][gpu] = false;
  }
  if (state->contexts[gpu] != nullptr) must(REAL(cuCtxDestroy, 4000)(state->contexts[gpu]));
  state->contexts[gpu] = nullptr;
}

void enable_peer(int from, int to) {
  const locked state;
  require(hardware().capable(from, to), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  require(!state->enabled[from][to], CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  require(state->are_peers(from, to) ||
              (state->has_room_for_peer(from) && state->has_room_for_peer(to)),
          CUDA_ERROR_TOO_MANY_PEERS);
  state->enabled[from][to] = true;
}

void disable_peer(int from, int to) {
  const locked state;
  require(state->enabled[from][to], CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  state->enabled[from][to] = false;
}

void adopt_pool(CUmemoryPool pool, int owner) {
  locked { } -> pools[pool] = {owner, {}}; }

void set_pool_access(CUmemoryPool pool, int gpu, bool granted) {
  require_gpu(gpu);
  const locked state;
  pool_record& record = state->pools[pool];
  const bool allowed =
      gpu == record.owner ? granted : !granted || hardware().capable(gpu, record.owner);
  require(allowed, CUDA_ERROR_INVALID_DEVICE);
  record.granted[gpu] = granted;
}

bool has_pool_access(CUmemoryPool pool, int gpu) {
  require_gpu(gpu);
  const locked state;
  const pool_record& record = state->pools[pool];
  return gpu == record.owner || record.granted[gpu];
}

int owner_of(CUdeviceptr address) {
  const origin from = origin_of(address);
  return from.pool != nullptr ? locked { } -> pools[from.pool].owner : gpu_of(from.context); }

bool is_open_to_current_gpu(CUdeviceptr address) {
  const int gpu = gpu_of(current_context());
  const origin from = origin_of(address);
  if (from.pool != nullptr) return has_pool_access(from.pool, gpu);
  const int owner = gpu_of(from.context);
  // Memory of no context is from the virtual memory API, and ignores peer access.
  return owner == gpu || (from.context != nullptr && locked {} -> enabled[gpu][owner]);
}

}  // namespace gpuferry_shim
