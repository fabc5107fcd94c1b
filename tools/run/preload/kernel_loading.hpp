#pragma once

// Loading the library's kernels waits for the whole GPU, which a copy must not. So it is done just
// after the program has waited for the GPU itself, and only once the kernels would have repaid it.

#include <atomic>
#include <map>
#include <mutex>

#include "engine.hpp"
#include "hook.hpp"

namespace gpuferry_run {

class kernel_loading {
 public:
  /// Loading takes about this long once the driver has compiled the PTX.
  static constexpr double seconds_worth_loading = 0.05;

  [[nodiscard]] static kernel_loading& instance() {
    static auto* const only = new kernel_loading;
    return *only;
  }

  [[nodiscard]] static bool are_loaded(const detail::cuda_context& gpu) {
    detail::process_state& state = detail::process();
    return state.kernel_use != gf::kernels::never && state.kernels.of(gpu).loaded();
  }

  /// Whether a copy that they would shorten by so many seconds can have them.
  [[nodiscard]] bool ask_for(const detail::cuda_context& gpu, double seconds) {
    detail::process_state& state = detail::process();
    if (state.kernel_use == gf::kernels::prefer) {
      return state.kernels.of(gpu).load(false);
    }
    if (are_loaded(gpu) || state.kernel_use == gf::kernels::never) {
      return are_loaded(gpu);
    }
    const std::lock_guard lock{mutex_};
    if ((lost_[&gpu] += seconds) >= seconds_worth_loading) {
      any_is_due = true;
    }
    return false;
  }

  void load_if_due(const detail::cuda_context& gpu) {
    {
      const std::lock_guard lock{mutex_};
      if (lost_[&gpu] < seconds_worth_loading) {
        return;
      }
      lost_.erase(&gpu);
    }
    static_cast<void>(detail::process().kernels.of(gpu).load(false));
  }

  /// It spares most programs' waits any more than this load.
  static inline constinit std::atomic<bool> any_is_due{false};

 private:
  std::mutex mutex_;
  std::map<const detail::cuda_context*, double> lost_;
};

/// `named` is null for the current context.
inline CUresult after_synchronizing(CUresult result, CUcontext named) noexcept {
  if (result == CUDA_SUCCESS && kernel_loading::any_is_due) {
    with_engine([&] {
      if (const detail::cuda_context* gpu =
              named != nullptr ? if_primary(named) : current_primary()) {
        kernel_loading::instance().load_if_due(*gpu);
      }
      return true;
    });
  }
  return result;
}

inline CUresult synchronize_current(next_call<> next) {
  return after_synchronizing(next(), nullptr);
}

inline CUresult synchronize_named(next_call<CUcontext> next, CUcontext context) {
  return after_synchronizing(next(context), context);
}

}  // namespace gpuferry_run
