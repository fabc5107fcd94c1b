#pragma once

/// \file
/// The process-wide settings, and the report of the memory that the library holds.

#include <gpuferry/version.hpp>

#include <bitset>
#include <cstddef>
#include <cstdint>

#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE {

/// Whether and how copies between GPUs use peer access.
enum class peer_mode {
  verify,  ///< Use a link once it has carried test data intact, and time it.
  trust,   ///< Use every link that CUDA enables, without testing or timing it.
  off,     ///< Make no peer call; copies between GPUs go through the host.
};

/// Process-wide settings, which `current_settings` reads and `configure` replaces.
///
/// Each member starts from the environment variable named with it. The variables are read when the
/// library is first used, and their values are case-insensitive. Switches take `on`, `1`, `true`,
/// `yes` and their opposites. Sizes take `512M`, `512MiB`, `1.5G` or plain bytes, and every unit is
/// a power of 1,024. Where `unlimited` is allowed, so are `max` and `inf`. Any other value throws
/// an error that names the variable.
struct settings {
  /// Whether and how copies between GPUs use peer access (`GPUFERRY_P2P`).
  peer_mode peer = peer_mode::verify;
  /// The number of worker threads, up to 1,024 (`GPUFERRY_HOST_THREADS`).
  ///
  /// With 0, or `auto`, the library chooses from the CPUs that affinity and the cgroup quota allow.
  /// If there is only one CPU, it then leaves blocking copies to the driver unless they are urgent.
  /// Asynchronous ones are then slower than the driver's, most of all if you wait with
  /// `cudaStreamSynchronize`, which spins on the CPU that the worker needs.
  ///
  /// A pageable copy uses more threads the larger it is, from one to all, and a large one takes
  /// more if they cannot keep up with the link. A thread that waits in a blocking copy or in
  /// gpuferry's `synchronize` is one of them. Large pinned allocations and very large batches of
  /// small pieces use the workers too.
  ///
  /// Workers started by a thread with a high `nice` value or `SCHED_IDLE` take the priority of the
  /// process's first thread. If Linux refuses that, they are replaced at the next copy from a
  /// thread of higher priority.
  unsigned host_threads = 0;
  /// The limit on all pinned staging buffers together, in bytes (`GPUFERRY_PINNED_BUDGET`).
  ///
  /// A copy of any size needs only a bounded part of it, and idle staging serves later copies of
  /// any size.
  std::size_t pinned_budget = std::size_t{512} << 20;
  /// The limit on the memory of destroyed pinned buffers that is kept for reuse, in bytes
  /// (`GPUFERRY_PINNED_CACHE`).
  ///
  /// MPI messages of strided views can exceed it until the next pinned allocation.
  std::size_t pinned_cache = std::size_t{1} << 30;
  /// Whether to print each copy's route to stderr (`GPUFERRY_LOG`).
  bool log_routes = false;

  /// The limit on device memory held beside live buffers, in bytes over all GPUs, or `unlimited`
  /// (`GPUFERRY_RELEASE_THRESHOLD`).
  ///
  /// It covers destroyed buffers, idle pool memory, relay buffers and scratch; 0 keeps none.
  /// Whenever destroying a buffer leaves the library with more than this, it frees all of that
  /// memory as soon as its uses are over. If the buffer's own uses are over, its destructor waits
  /// up to 0.5 s for the free. Some of those frees wait for the GPU and hold up other threads' CUDA
  /// calls, as `cudaFree` does.
  std::size_t release_threshold = SIZE_MAX;

  /// The choice for the calls whose own option is `kernels::automatic` (`GPUFERRY_KERNELS`). With
  /// `never`, MPI reduces on the host.
  gpuferry::kernels kernels = gpuferry::kernels::automatic;
  /// The most SMs that one of the library's kernels may use, up to 1,024 (`GPUFERRY_MAX_SMS`).
  ///
  /// With 0, `auto` or `unlimited`, a kernel uses what its link needs, and within one GPU all of
  /// them.
  unsigned max_sms = 0;
  /// The CPUs that the workers run on, a bit for each (`GPUFERRY_HOST_CPUS`).
  ///
  /// The variable takes a list such as `0-3,8,16-31:2`. CPUs that the process was not given are
  /// left out, and it is an error if none remains. Unless `host_threads` is set, there is a worker
  /// for each CPU, up to the usual maximum.
  ///
  /// With no bit set, or `auto` or `all`, the workers use the CPUs that the process was given:
  ///
  /// - They never leave the CPUs that `taskset`, a launcher or a cpuset allows.
  /// - If OpenMP or your code has bound the first thread to one core, they still use all those
  ///   CPUs. With `OMP_PLACES` under GNU OpenMP, they use only the CPUs that the places name.
  /// - If your code has confined the first thread to several cores, they keep to those.
  /// - If every CPU is busy, as just after an OpenMP loop, they move off the caller's CPU and each
  ///   other's. A caller that waits for a preempted worker lends it its own CPU.
  ///
  /// The process's CPUs are read when the library's code is loaded. A module that is loaded after
  /// its process has bound itself sees only that binding, unless GNU OpenMP made it.
  std::bitset<1024> host_cpus{};
  /// The limit on each GPU's scratch and relay buffers, in bytes, or `unlimited`
  /// (`GPUFERRY_SCRATCH_BUDGET`).
  ///
  /// Without enough, a copy takes smaller steps or a slower way.
  std::size_t scratch_budget = std::size_t{256} << 20;

  friend bool operator==(const settings&, const settings&) = default;
};

/// The memory that the library holds beside live buffers, in bytes; see `held_memory`.
struct memory_report {
  std::size_t staging = 0;           ///< Pinned staging buffers, within `settings::pinned_budget`.
  std::size_t pinned_cache = 0;      ///< Idle pinned memory, within `settings::pinned_cache`.
  std::size_t awaiting_release = 0;  ///< Destroyed buffers that are not yet freed.
  std::size_t relay = 0;             ///< Scratch on the GPUs that relay copies.
  std::size_t pool = 0;              ///< Idle in the pools of `device_buffer(n, stream)`.
  std::size_t scratch = 0;           ///< The other scratch, in which kernels reorder data.
  std::size_t ipc = 0;               ///< Device memory for IPC and MPI: bounce buffers and probes.
};

}  // namespace GPUFERRY_NAMESPACE
