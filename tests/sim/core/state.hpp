#pragma once

#include <cuda.h>

#include <list>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/handle_table.hpp"
#include "core/scheduler.hpp"
#include "core/thread_state.hpp"

namespace gpuferry_sim {

inline constexpr int oldest_driver = 12000;

/// A context. Its address is its handle, which survives a reset, and may be used again once the
/// context is destroyed. Faults and peer access are kept in a GPU's primary one.
struct context {
  int device = 0;
  context* green_of = nullptr;  ///< For a green context, the primary one.
  bool active = false;
  bool ever_active = false;
  bool kept_until_reset = false;  ///< A primary one that the runtime or a green context has used.
  unsigned long long id = 0;
  CUresult fault = CUDA_SUCCESS;
  per_device<bool> peer_enabled;
  per_device<int> mappings_of;  ///< Imports, by the GPU that they are on.
  stream_ptr legacy_stream;
  std::unordered_map<std::uint64_t, stream_ptr> per_thread_streams;

  /// Who owns the memory, events and modules that are made under it.
  [[nodiscard]] context* owner() { return green_of != nullptr ? green_of : this; }

  /// Whether it has access to another GPU, by asking for it or by opening memory there.
  [[nodiscard]] bool linked_to(int peer) const {
    return peer_enabled[peer] || (peer != device && mappings_of[peer] > 0);
  }
};

struct device_memory {
  std::size_t capacity = 0;
  std::size_t taken = 0;  ///< Idle pool memory included.
  std::shared_ptr<pool> default_pool, current_pool;
};

/// Where an allocation was. Kernels find memory only when they run, which may be after its free.
struct freed_range {
  std::size_t size = 0;
  std::uint64_t when = 0;  ///< An id drawn at the call that freed it.
  std::weak_ptr<allocation> memory;
};

/// A `__device__` variable, which each GPU gets when it is first asked for there.
struct device_variable {
  std::size_t size = 0;
  per_device<CUdeviceptr> address;
};

struct armed_failure {
  std::string call;
  std::uint64_t remaining = 0;  ///< 0 when disarmed.
  CUresult code = CUDA_SUCCESS;
  bool always = false;
  std::string_view fired_in;
};

/// The whole simulated machine, behind one lock. It is never destroyed.
struct state {
  state();

  launch last_launch;
  int last_copy_priority = 0;

  std::mutex mutex;
  const machine hardware;
  const int driver_version;
  chance dice;
  link_model links{hardware};
  callback_threads callbacks{mutex};
  scheduler work{mutex, dice, links, callbacks};

  bool initialised = false;
  CUresult unavailable;  ///< Why no call works: no driver, no GPU, forked, or exiting.
  unsigned long long last_id = 0;

  per_device<context> contexts;  ///< The primary ones.
  per_device<int> primary_references;
  std::list<context> other_contexts;  ///< Those that the program made, living or not.
  /// For each thread, by its number: the contexts beneath its current one.
  std::unordered_map<std::uint64_t, std::vector<context*>> covered;
  handle_table<CUstream, stream> streams{"stream", 1};
  handle_table<CUevent, event> events{"event", 2};
  handle_table<CUgraph, graph> graphs{"graph", 3};
  handle_table<CUgraphExec, executable_graph> executables{"executable graph", 4};
  handle_table<CUuserObject, user_references> user_objects{"user object", 5};
  handle_table<CUmodule, code_module> modules{"module", 7};
  handle_table<CUfunction, kernel_function> functions{"kernel", 8};
  std::vector<std::shared_ptr<capture>> captures;

  address_space device_addresses;
  std::map<CUdeviceptr, std::shared_ptr<allocation>> allocations;
  std::map<CUdeviceptr, freed_range> freed;  ///< Disjoint: the newest displaces those it overlaps.
  handle_table<CUmemoryPool, pool> pools{"memory pool", 6};
  std::map<CUdeviceptr, std::shared_ptr<reservation>> reservations;
  std::map<CUmemGenericAllocationHandle, std::shared_ptr<physical_memory>> physical_handles;
  std::map<const void*, device_variable> variables;  ///< By their addresses in host code.
  per_device<device_memory> memory;
  std::size_t live_device_bytes = 0, pinned_bytes = 0, pinned_limit = unlimited;

  std::unordered_map<std::string_view, std::uint64_t> calls;
  std::uint64_t blocking_frees = 0;
  armed_failure failure;
};

state& sim();

/// Holds the simulator's lock and marks the thread as inside the simulator.
class entered {
 public:
  entered();
  entered(const entered&) = delete;
  entered& operator=(const entered&) = delete;
  ~entered();
};

}  // namespace gpuferry_sim
