#pragma once

#include <gpuferry/version.hpp>

#include <bitset>
#include <cstddef>
#include <cstdint>

#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE {

/// Whether and how copies between GPUs use peer access.
enum class peer_mode {
  verify,  ///< Use a link once it has carried test data intact.
  trust,   ///< Use every link that CUDA enables, unchecked.
  off,     ///< Make no peer call; copies between GPUs go through the host.
};

/// Process-wide settings; see `configure`. Each starts from the environment variable named.
struct settings {
  /// GPUFERRY_P2P
  peer_mode peer = peer_mode::verify;
  /// GPUFERRY_HOST_THREADS: workers for pageable copies. 0 chooses from the CPUs available.
  unsigned host_threads = 0;
  /// GPUFERRY_PINNED_BUDGET: the most pinned memory that staging may hold, in bytes.
  std::size_t pinned_budget = std::size_t{512} << 20;
  /// GPUFERRY_PINNED_CACHE: the most memory kept from destroyed pinned buffers, in bytes.
  std::size_t pinned_cache = std::size_t{1} << 30;
  /// GPUFERRY_LOG: print each copy's route to stderr.
  bool log_routes = false;

  /// GPUFERRY_RELEASE_THRESHOLD: the most device memory to hold beside live buffers, in bytes, over
  /// all GPUs. When destroying a buffer exceeds it, all of that is freed once its uses are over,
  /// and an idle buffer's destructor waits for the free, as cudaFree does, but for at most 0.5 s.
  /// Without it, idle memory goes back after about 2 s.
  std::size_t release_threshold = SIZE_MAX;

  /// GPUFERRY_KERNELS: applies to the calls whose own option is `kernels::automatic`.
  gpuferry::kernels kernels = gpuferry::kernels::automatic;
  /// GPUFERRY_MAX_SMS: the most SMs that one of the library's kernels may use. With 0, a kernel
  /// uses what its link needs, and within one GPU all of them.
  unsigned max_sms = 0;
  /// GPUFERRY_HOST_CPUS: the CPUs that the workers run on, a bit for each, as far as the process
  /// was given them. With none set, they run on all that it was given.
  std::bitset<1024> host_cpus{};
  /// GPUFERRY_SCRATCH_BUDGET: the most scratch memory on each GPU, for relays and for reordering,
  /// in bytes.
  std::size_t scratch_budget = std::size_t{256} << 20;

  friend bool operator==(const settings&, const settings&) = default;
};

/// The memory that the library holds beside live buffers, in bytes; see `held_memory`.
struct memory_report {
  std::size_t staging = 0;           ///< Pinned staging buffers, within `settings::pinned_budget`.
  std::size_t pinned_cache = 0;      ///< Idle pinned memory, within `settings::pinned_cache`.
  std::size_t awaiting_release = 0;  ///< Of destroyed buffers, and not yet freed.
  std::size_t relay = 0;             ///< Scratch on the GPUs that relay copies.
  std::size_t pool = 0;              ///< Idle in the pools of `device_buffer(n, stream)`.
  std::size_t scratch = 0;           ///< The other scratch, in which kernels reorder data.
  std::size_t ipc = 0;               ///< Device memory for IPC and MPI: bounce buffers and probes.
};

}  // namespace GPUFERRY_NAMESPACE
