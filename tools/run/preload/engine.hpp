#pragma once

// When, and in which contexts, a hook may use the library.

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <exception>
#include <utility>

#include <gpuferry/gpuferry.hpp>

#include "symbols.hpp"

namespace gpuferry_run {

namespace gf = gpuferry;
namespace detail = gpuferry::detail;

enum class mode : std::uint8_t {
  off,  ///< Until this library's constructors have run.
  accelerate,
  profile,
};

inline constinit std::atomic<mode> run_mode{mode::off};

[[nodiscard]] inline bool is_in(mode wanted) noexcept {
  return run_mode.load(std::memory_order_relaxed) == wanted;
}

/// Whether the library has made anything in CUDA, and so has a thread that may call it.
inline constinit std::atomic<bool> has_resources{false};

/// Whose code is looking up or calling driver functions on this thread.
enum class caller : std::uint8_t {
  program,
  engine,           ///< The copy of the library that is in here.
  program_gpuferry  ///< One that the program has brought itself.
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local caller this_thread =
    caller::program;

class engine_scope {
 public:
  engine_scope() noexcept = default;
  engine_scope(const engine_scope&) = delete;
  engine_scope& operator=(const engine_scope&) = delete;
  ~engine_scope() { this_thread = outer_; }

 private:
  caller outer_ = std::exchange(this_thread, caller::engine);
};

/// False until the program has started CUDA, which the library must not do for it. Starting takes
/// the dynamic loader's lock, which another caller may hold, so none waits for it.
[[nodiscard]] inline bool start_engine() {
  static constinit std::atomic<bool> has_started{false};
  static constinit std::atomic<bool> is_starting{false};
  if (has_started.load(std::memory_order_acquire)) {
    return true;
  }
  const auto get_context =
      reinterpret_cast<PFN_cuCtxGetCurrent_v4000>(find_next("cuCtxGetCurrent"));
  if (CUcontext current = nullptr; get_context == nullptr ||
                                   get_context(&current) != CUDA_SUCCESS ||
                                   is_starting.exchange(true)) {
    return false;
  }
  static_cast<void>(detail::driver());
  detail::process().workers.finishes_jobs_at_exit = false;
  has_started = true;
  return true;
}

/// Runs `work()`, which says whether it has done the program's call. False also if it cannot run or
/// throws. The driver then gets the call, and gives its own error or makes the copy again.
template <class Work>
bool with_engine(Work work) noexcept {
  if (this_thread == caller::engine || !detail::may_clean_up()) {
    return false;
  }
  const engine_scope inside;
  const int saved_errno = errno;
  bool done = false;
  try {
    done = start_engine() && work();
  } catch (const std::exception&) {
    done = false;
  }
  errno = saved_errno;
  return done;
}

/// Null unless it is a primary context. For any other, the library would have to make that too.
[[nodiscard]] inline const detail::cuda_context* if_primary(CUcontext handle) {
  if (handle == nullptr) {
    return nullptr;
  }
  detail::context_table& contexts = detail::process().contexts;
  const detail::cuda_context& found = contexts.of(handle);
  return detail::context_table::is_in_use(found.device) && &contexts.primary(found.device) == &found
             ? &found
             : nullptr;
}

[[nodiscard]] inline const detail::cuda_context* current_primary() {
  CUcontext current = nullptr;
  detail::driver().get_context(&current);
  return if_primary(current);
}

/// The primary context of a stream that is not capturing, or null.
[[nodiscard]] inline const detail::cuda_context* context_of_plain(CUstream stream) {
  if (current_primary() == nullptr || detail::is_capturing(stream) ||
      detail::green_context_of(stream) != nullptr) {
    return nullptr;
  }
  CUcontext handle = nullptr;
  detail::driver().stream_context(stream, &handle);
  return if_primary(handle);
}

}  // namespace gpuferry_run
