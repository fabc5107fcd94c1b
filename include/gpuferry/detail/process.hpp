#pragma once

#include <atomic>
#include <cstdlib>
#include <mutex>

#include <gpuferry/detail/exec/driver_downloads.hpp>
#include <gpuferry/detail/host/instrumentation.hpp>
#include <gpuferry/detail/memory/id_error_log.hpp>
#include <gpuferry/detail/memory/release_policy.hpp>
#include <gpuferry/detail/plan/schedule.hpp>
#include <gpuferry/detail/topology/peer_table.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// All that the library keeps between calls. Making it calls nothing in CUDA, and it is never
/// destroyed, so buffers in globals can be made and dropped at any time.
class process_state {
 public:
  [[gnu::cold, gnu::noinline]] explicit process_state(const settings& chosen) noexcept {
    configure(chosen);
  }

  byte_counters counters;
  context_table contexts;
  worker_pool workers;
  staging_pool staging{contexts, workers};
  heap memory{contexts, workers, staging};
  release_policy releases{memory, staging, trim};
  kernel_modules kernels;
  schedule_cache schedules;
  peer_table peers{contexts, memory};
  id_error_log id_errors;
  driver_downloads downloads;

  std::atomic<peer_mode> peer{peer_mode::verify};
  std::atomic<gpuferry::kernels> kernel_use{gpuferry::kernels::automatic};
  std::atomic<unsigned> max_sms{0};
  std::atomic<bool> log_routes{false};

  [[gnu::cold, gnu::noinline]] void configure(const settings& chosen) noexcept {
    const std::lock_guard lock{mutex_};
    settings_ = chosen;
    peer = chosen.peer;
    log_routes = chosen.log_routes;
    kernel_use = chosen.kernels;
    max_sms = chosen.max_sms;
    workers.configure(chosen.host_threads, chosen.host_cpus);
    staging.pinned_budget = chosen.pinned_budget;
    staging.scratch_budget = chosen.scratch_budget;
    memory.cache.set_capacity(chosen.pinned_cache);
    releases.threshold = chosen.release_threshold;
  }

  [[nodiscard]] settings current_settings() {
    const std::lock_guard lock{mutex_};
    return settings_;
  }

  /// Waits for and frees all that is idle or retired, unless something holds it.
  static void trim();

  /// Starts the workers for a job that may outlive its call. False if there can be none.
  [[nodiscard]] bool start_workers();

  /// Makes exit finish the asynchronous copies of pageable memory.
  void handle_exit();

 private:
  std::atomic<bool> exit_handled_{false};
  std::mutex mutex_;
  settings settings_;
};

[[gnu::cold, gnu::noinline]] inline process_state* make_process_state() try {
  const settings chosen = settings_from_environment();
  require_given_cpu(chosen.host_cpus, "GPUFERRY_HOST_CPUS");
  return new process_state{chosen};
} catch (const error&) {
  rethrow_from("reading the settings");
}

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline process_state& shared_state() {
  static process_state* const state = make_process_state();
  return *state;
}
}  // namespace shared_v1

/// The process's state, as every public call gets it. Throws in a forked child.
[[nodiscard]] inline process_state& process() {
  require_usable_process();
  keep_this_code_loaded();
  return shared_state();
}

/// For a failed wait: its caller will free the memory of asynchronous copies as it unwinds.
[[gnu::cold, gnu::noinline]] inline void abandon_faulted_copies() {
  if (phase() != process_phase::forked) {
    shared_state().workers.abandon_faulted_jobs();
  }
}

[[noreturn, gnu::cold, gnu::noinline]] inline void rethrow_from_wait(const char* operation) {
  abandon_faulted_copies();
  rethrow_from("%s", operation);
}

[[gnu::cold, gnu::noinline]] inline void process_state::trim() {
  process_state& state = shared_state();
  state.peers.trim();
  state.id_errors.trim();
  state.memory.trim();
}

inline bool process_state::start_workers() {
  handle_exit();
  return workers.start();
}

inline void process_state::handle_exit() {
  // Registered this late, the handler runs before the destructors of the globals made so far.
  if (!exit_handled_.exchange(true)) {
    static_cast<void>(std::atexit([] {
      if (phase() == process_phase::forked) {
        return;
      }
      shared_state().downloads.finish_shared();
      if (!shared_state().workers.shut_down(cudaErrorCudartUnloading)) {
        phase() = process_phase::abandoned;
      }
    }));
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
