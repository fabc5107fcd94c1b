#pragma once

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <gpuferry/error.hpp>

namespace GPUFERRY_NAMESPACE::detail {

enum class process_phase {
  running,
  exiting,    ///< CUDA may be shutting down, so destructors leave everything to the kernel.
  abandoned,  ///< Exiting, and stalled asynchronous copies were given up.
  forked,     ///< A child of a process that used CUDA: no CUDA, no workers, locks in any state.
};

// Everything in this namespace is one object a process, even across libraries built with hidden
// visibility. Its name changes whenever the layout of those objects does.
inline namespace shared_v1 {
[[gnu::visibility("default")]] inline std::atomic<process_phase>& phase() noexcept {
  static std::atomic<process_phase> current{process_phase::running};
  return current;
}
/// How often the process has forked since it started CUDA.
[[gnu::visibility("default")]] inline constinit std::atomic<unsigned> fork_count{0};

}  // namespace shared_v1

/// Whether a destructor may take locks and call CUDA.
[[nodiscard]] inline bool may_clean_up() noexcept { return phase() == process_phase::running; }

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_process_unusable() {
  if (phase() == process_phase::forked) {
    throw cuda_error{cudaErrorInitializationError,
                     "gpuferry: CUDA cannot be used in a child made by fork() after its parent "
                     "used CUDA; fork before the first CUDA call, or exec"};
  }
  throw cuda_error{cudaErrorCudartUnloading,
                   "gpuferry: the process is exiting, and asynchronous pageable copies on a "
                   "stalled stream were abandoned; synchronize before leaving main"};
}

inline void require_usable_process() {
  if (phase() > process_phase::exiting) {
    throw_process_unusable();
  }
}

inline void say_at_exit(const char* message) noexcept {
  static_cast<void>(std::fprintf(stderr, "gpuferry: at exit: %s\n", message));
}

inline constexpr const char* copies_lost_to_fault =
    "asynchronous copies of pageable memory were lost, since their GPU has failed";

/// Keeps the shared library that holds this address from ever being unloaded.
[[gnu::cold, gnu::noinline]] inline void keep_loaded(const void* address) noexcept {
  Dl_info library{};
  if (dladdr(address, &library) != 0) {
    static_cast<void>(dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE));
  }
}

/// Threads, callbacks and vtables outlive a call, so the shared library that holds them must not
/// unload. Hidden, so that it runs once in each library.
[[gnu::visibility("hidden")]] inline void keep_this_code_loaded() noexcept {
  static std::atomic<bool> kept{false};
  if (!kept.load(std::memory_order_relaxed) && !kept.exchange(true)) [[unlikely]] {
    keep_loaded(&kept);
  }
}

/// Call once CUDA is initialised, so that the exit handler runs before CUDA's own.
[[gnu::cold, gnu::noinline]] inline void follow_fork_and_exit() noexcept {
  keep_this_code_loaded();
  pthread_atfork([] { ++fork_count; }, nullptr, [] { phase() = process_phase::forked; });
  static_cast<void>(std::atexit([] {
    auto expected = process_phase::running;
    phase().compare_exchange_strong(expected, process_phase::exiting);
  }));
}

}  // namespace GPUFERRY_NAMESPACE::detail
