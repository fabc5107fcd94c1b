#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>

#include <gpuferry/detail/mpi/group.hpp>
#include <gpuferry/detail/mpi/progress.hpp>
#include <gpuferry/detail/mpi/staging_stream.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Pins what messages will need, once for a group, so that no size has a slow first message. What
/// fails here is tried again by the message that needs it.
[[gnu::cold, gnu::noinline]] inline void warm_up(group& ranks, const cuda_context& gpu) noexcept
    try {
  if (ranks.is_warm.exchange(true)) {
    return;
  }
  const bool pins_all = ranks.ranks_on_machine() <= limits::most_ranks_pinned_ahead;
  for (int step = 0; step < (pins_all ? ranks.size : 1); ++step) {
    if (const auto& segment = ranks[(ranks.rank + step) % ranks.size].shared) {
      static_cast<void>(segment->pinned(gpu));
    }
  }
  const staging_stream borrowed{gpu, limits::staging_pinned_ahead};
  if (ranks.allows_ipc && ranks.ranks_on_machine() > 1) {
    static_cast<void>(exporters().of(gpu));
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
}

inline void warm_up_for(group& ranks, const region& memory) noexcept {
  if (memory.gpu != nullptr && !ranks.is_warm.load(std::memory_order_relaxed)) {
    warm_up(ranks, *memory.gpu);
  }
}

/// Whether the thread has a current context. It starts nothing: a rank may choose its GPU later,
/// even by CUDA_VISIBLE_DEVICES.
[[nodiscard]] inline bool has_current_context() noexcept {
  CUcontext current = nullptr;
  if (const driver_api* const loaded = loaded_driver) {
    loaded->get_context.attempt(&current);
  } else if (void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    if (void* const query = dlsym(library, "cuCtxGetCurrent")) {
      reinterpret_cast<PFN_cuCtxGetCurrent_v4000>(query)(&current);
    }
    dlclose(library);
  }
  return current != nullptr;
}

/// Warms up through a context that the program has made already, if any.
inline void warm_up_if_cuda_runs(group& ranks) noexcept try {
  bool runs = has_current_context();
  for (int device = 0; !runs && loaded_driver != nullptr && device < driver().device_count;
       ++device) {
    runs = context_table::is_in_use(device);
  }
  if (runs) {
    warm_up(ranks, process().contexts.any());
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first message reports it.
}

/// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
inline int before_finalize(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) {
  pending().stop_progress_thread();
  if (!is_forked()) {
    const mpi_context scope;
    while (!connections().close_all()) {
      pending().advance();  // Another rank may need an abandoned step to get here.
      sched_yield();
    }
    connections().sweep();
  }
  return MPI_SUCCESS;
}

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline void watch_for_finalize() {
  [[maybe_unused]] static const int watching = [] {
    int made = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, before_finalize, &made, nullptr),
              "MPI_Comm_create_keyval");
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, made, nullptr), "MPI_Comm_set_attr");
    return MPI_Comm_free_keyval(&made);  // It lasts as long as the attribute.
  }();
}

/// Call once CUDA has started, so that the thread stops before CUDA's own exit handler runs.
[[gnu::visibility("default")]] inline void stop_progress_at_exit() noexcept {
  [[maybe_unused]] static const int registered =
      std::atexit([] { pending().stop_progress_thread(); });
}
}  // namespace shared_v1

/// Null if it runs.
[[nodiscard]] inline const char* start_progress_thread(const mpi::options& chosen) {
  int level = MPI_THREAD_SINGLE;
  check_mpi(MPI_Query_thread(&level), "MPI_Query_thread");
  if (!chosen.progress_thread) {
    return "the options turn the progress thread off";
  }
  if (level != MPI_THREAD_MULTIPLE) {
    return "MPI was not started with MPI_THREAD_MULTIPLE";
  }
  return pending().start_progress_thread() ? nullptr : "the system would not start a thread";
}

/// Collective over `given`, once it has been found fit.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::shared_ptr<group> create_group(
    MPI_Comm given, const mpi::options& chosen) {
  require_running();
  if (given == MPI_COMM_NULL) {
    throw_invalid_argument("gpuferry: a communicator cannot be made from MPI_COMM_NULL");
  }
  if (chosen.force_cuda_aware && !chosen.cuda_aware) {
    throw_invalid_argument(
        "gpuferry: the options have both force_cuda_aware and cuda_aware = false");
  }
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(given, &joins_two_groups), "MPI_Comm_test_inter");
  if (joins_two_groups != 0) {
    throw_invalid_argument(
        "gpuferry: intercommunicators are not supported; use MPI_Intercomm_merge");
  }
  // Making a group blocks in MPI, and another rank may need this one's operations to get here.
  message arrival;
  check_mpi(MPI_Ibarrier(given, arrival.request()), "MPI_Ibarrier");
  advance_until([&] { return arrival.done(); });
  rank_process = getpid();
  watch_for_finalize();
  const mpi_context scope;
  auto made = std::make_shared<group>(given, chosen, start_progress_thread(chosen));
  connections().sweep();
  warm_up_if_cuda_runs(*made);
  return made;
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
