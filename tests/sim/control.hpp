#pragma once

// The controls of the simulated CUDA runtime. This header needs neither CUDA nor the simulator at
// link time, so one compiled test runs against both the simulator and a real GPU.

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace gpuferry_sim {

/// What CUDA leaves open. The seed draws each one unless a test overrides it.
enum class behaviour {
  /// All of a GPU's streams share one hardware queue: work starts in submission order, so a value
  /// wait or a host function that stalls one stream stalls every later submission on that GPU.
  shared_queue,
  /// Host functions of unrelated streams run one at a time.
  serial_host_functions,
  /// A copy between GPUs is direct when access is on in either direction. Otherwise it needs access
  /// from the GPU that drives it: the destination if the stream is its own, else the source.
  either_direction_is_direct,
  /// A copy between GPUs that the driver stages through the host blocks the caller.
  staged_peer_copy_blocks,
  /// cudaMemcpyAsync between GPUs refuses pool or virtual memory with no grant, instead of staging.
  ungranted_pool_copy_fails,
  /// cudaFree waits for every GPU, instead of only the one that owns the memory.
  free_waits_for_peers,
  /// A sticky fault on one GPU spreads to every context.
  fault_spreads,
  /// The runtime refuses to enable an incapable pair with InvalidDevice, not PeerAccessUnsupported.
  incapable_peer_is_invalid_device,
  /// Granting a pool never used to an incapable GPU succeeds, and its next allocation fails.
  pool_grant_fails_late,
  /// The GPUs report that they reach pageable memory, and asynchronous copies between it and a GPU
  /// return at once. Programs ask only once, so no seed draws this: fix it before the first call.
  reaches_pageable_memory,
  /// The attributes of another process's memory name the GPU that opened it, not the one it is on.
  /// They always do if that one is hidden.
  import_reports_opener,
  /// The GPUs report that MPS serves their processes. No seed draws this.
  served_by_mps,

  // Platforms. No seed draws these either: fix them before the first call.

  /// Host registration is not supported, as under confidential computing.
  no_host_registration,
  /// Memory pools are not supported, as on a fractional vGPU.
  no_memory_pools,
  /// The GPUs use the host's page tables, as beside a Grace CPU: unregistering waits for nothing.
  /// It implies `reaches_pageable_memory`.
  host_page_tables,
  /// Kernels cannot use registered memory at its host address, as under WSL.
  registered_at_another_address,
  /// The driver is that of CUDA 12.4: it has no batch call, and cuStreamGetCtx refuses a green
  /// context's stream.
  driver_12_4,
  /// All GPUs report one PCI bus id, as MIG instances of one card do.
  shared_bus_id,
  /// Each GPU reports a NUMA node: 1 for those with an odd ordinal, else 0.
  two_numa_nodes,
  /// A call that enqueues work returns only when the work is done. CUDA lets any call block, and a
  /// debugging tool may make each do so.
  every_call_blocks,
};
inline constexpr std::size_t behaviour_count = 20;

/// How a direct link loses writes. No call reports an error, and staged copies still arrive.
/// A kernel is one copy over each link that it uses: its lost stores change nothing, and its lost
/// loads give all ones.
enum class link_fault {
  none,
  all_writes,               ///< Nothing arrives.
  tail,                     ///< The last 64 bytes of each copy (all, if it is shorter) are lost.
  pool_memory,              ///< Copies to or from pool memory are lost.
  source_side_stream,       ///< Copies on a stream of the source GPU are lost.
  destination_side_stream,  ///< Copies on a stream of the destination GPU are lost.
  kernel_accesses,          ///< Kernels' loads and stores are lost, but the copy engine works.
};

/// Which call to fail. A failed call has no effect. Calls that cannot fail in reality are exempt
/// and are not counted by `nth`: getting or setting the current context, getting the current
/// device, error names and strings, reading the last error, exchanging the capture mode, and
/// looking up driver entry points.
struct failure {
  std::string_view call{};  ///< A name without suffix, such as "cuMemcpyAsync"; empty for any call.
  std::uint64_t nth = 1;    ///< 1 is the next matching call, on any thread.
  int code = 999;           ///< The cudaError_t or CUresult to return; 999 is "unknown error".
  bool always = false;      ///< Fail every matching call from the nth on, until clear_failure().
};

/// Resources that the program has acquired and not released, over all GPUs.
struct resources {
  std::size_t device_bytes =
      0;  ///< Plain, managed, virtual and pool allocations; no idle pool memory.
  std::size_t pinned_bytes = 0;  ///< Allocated and registered.
  std::size_t streams = 0;       ///< Default streams do not count.
  std::size_t events = 0;
  std::size_t imports = 0;  ///< Mappings of other processes' memory, which add no device_bytes.

  friend bool operator==(const resources&, const resources&) = default;
};

/// A kernel launch. The simulator notes its priority, but schedules all work alike.
struct launch {
  unsigned blocks = 0;
  unsigned block_threads = 0;
  int priority = 0;  ///< The launch attribute's, or else the stream's.
};

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Every member is thread-safe, creates no context and is not counted as a CUDA call. Each process
/// has controls, counts and a clock of its own. GPUs that CUDA_VISIBLE_DEVICES hides take the
/// ordinals after the visible ones.
class control {
 public:
  // The machine.

  /// GPUFERRY_SIM, or "nvlink2". Besides the machines there are "no_driver" and "no_gpu".
  [[nodiscard]] virtual std::string_view machine() const = 0;
  /// GPUFERRY_SIM_SEED, or 0. Seed 0 draws every behaviour as false.
  [[nodiscard]] virtual std::uint64_t seed() const = 0;
  /// Restarts the order of work and redraws the behaviours that are not overridden.
  virtual void reseed(std::uint64_t seed) = 0;
  /// Fixes a behaviour, or with nullopt returns it to the seed. Call it with no work queued.
  virtual void set_behaviour(behaviour which, std::optional<bool> value) = 0;

  // Traffic, counted when a copy runs. A copy that the driver stages counts on both host links, and
  // a lost write counts as sent. A kernel counts each load and store on the link that it crosses,
  // so reading a tile table adds 16 bytes a tile, and a source out of step with its destination is
  // read twice.

  [[nodiscard]] virtual std::uint64_t peer_bytes(int from, int to) const = 0;
  [[nodiscard]] virtual std::uint64_t host_to_device_bytes(int device) const = 0;
  [[nodiscard]] virtual std::uint64_t device_to_host_bytes(int device) const = 0;
  [[nodiscard]] virtual std::uint64_t local_bytes(int device) const = 0;
  virtual void reset_traffic() = 0;

  /// The modelled time in seconds as the host sees it: each call adds its cost, and a call that
  /// synchronises moves it to the end of the work it waited for.
  [[nodiscard]] virtual double clock() const = 0;
  /// For modelled benchmarks. Copies and fills of more than `largest_written` bytes touch no
  /// memory, though their traffic and time count; smaller ones still arrive, so a link can pass a
  /// check. Stream and event queries answer by the modelled clock, and only the calling thread
  /// moves it, so figures repeat exactly. nullopt restores both. Call it with no work queued.
  virtual void model_time_only(std::optional<std::size_t> largest_written) = 0;

  // Calls, named as in CUDA's headers without suffix: "cuMemAlloc", "cudaMemcpyAsync".

  [[nodiscard]] virtual std::uint64_t calls(std::string_view name) const = 0;
  /// Frees and unregistrations of the kinds that wait for the GPU, whether or not it was busy.
  [[nodiscard]] virtual std::uint64_t blocking_frees() const = 0;
  /// Zeroes the counts above.
  virtual void reset_calls() = 0;
  /// Whether the calling thread is executing simulator code. It takes no lock and allocates
  /// nothing, so a replacement operator new can ask it. Call find() before counting starts.
  [[nodiscard]] virtual bool inside_simulator() const noexcept = 0;

  // Faults.

  /// Arms a failure, replacing the previous one and forgetting whether that fired.
  virtual void fail(const failure& what) = 0;
  /// Disarms the failure; failed_call() keeps its answer.
  virtual void clear_failure() = 0;
  /// The name of the first call that the last armed failure hit, or empty if it has not fired.
  [[nodiscard]] virtual std::string_view failed_call() const = 0;

  /// Gives a GPU a sticky error, as a kernel's bad access does (700). Its queued work is dropped,
  /// host functions are skipped, stream callbacks fire with the error, and calls that use its
  /// context return the error until the device is reset.
  virtual void raise_fault(int device, int code = 700) = 0;
  /// Sets how direct copies from one GPU's memory to another's are lost.
  virtual void break_link(int from, int to, link_fault how) = 0;
  /// Caps the modelled rate of direct copies from one GPU to another; nullopt lifts the cap.
  virtual void slow_link(int from, int to, std::optional<double> gib_per_second) = 0;
  /// Sets whether nvmlInit fails, as it does where NVML cannot reach the driver.
  virtual void fail_nvml(bool fails) = 0;

  /// Caps one GPU's memory in use, idle pool memory included; `unlimited` restores its real size.
  virtual void limit_device_memory(int device, std::size_t bytes) = 0;
  /// Caps resources::pinned_bytes; `unlimited` lifts the cap.
  virtual void limit_pinned_memory(std::size_t bytes) = 0;

  // State.

  /// Makes an address in host code stand for a `__device__` variable, as nvcc's start-up code does.
  virtual void declare_device_variable(const void* symbol, std::size_t size) = 0;

  [[nodiscard]] virtual bool has_context(int device) const = 0;
  [[nodiscard]] virtual bool ever_had_context(int device) const = 0;
  /// Whether `from` has enabled access to the memory of `to`, if only by opening an IPC handle.
  [[nodiscard]] virtual bool peer_enabled(int from, int to) const = 0;
  [[nodiscard]] virtual resources live() const = 0;
  [[nodiscard]] virtual launch last_launch() const = 0;
  /// The priority of the stream that was last given a copy outside a capture.
  [[nodiscard]] virtual int last_copy_priority() const = 0;

  /// Gives each GPU from 1 to 8 copy engines; nullopt restores the machine's count.
  virtual void set_copy_engines(std::optional<int> count) = 0;

 protected:
  ~control() = default;
};

/// The simulator's controls, or null when the program is linked against the real CUDA runtime.
[[nodiscard]] inline control* find() noexcept {
  static control* const found = [] {
    void* const entry = ::dlsym(RTLD_DEFAULT, "gpuferry_sim_control");
    return entry != nullptr ? reinterpret_cast<control* (*)()>(entry)() : nullptr;
  }();
  return found;
}

}  // namespace gpuferry_sim
