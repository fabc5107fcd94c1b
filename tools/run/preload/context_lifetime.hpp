#pragma once

// The library neither makes a context nor keeps one alive, and stands still while one ends.

#include <atomic>

#include "pinned_memory.hpp"

namespace gpuferry_run {

inline constinit std::atomic<PFN_cuDevicePrimaryCtxRetain_v7000> driver_retain{nullptr};

/// Takes the place of cuDevicePrimaryCtxRetain for the library.
inline CUresult borrow_primary(CUcontext* context, CUdevice device) noexcept try {
  if (!detail::context_table::is_in_use(device)) {
    return CUDA_ERROR_INVALID_CONTEXT;
  }
  const engine_scope inside;  // This may be the library's own thread.
  static const detail::entry_point<PFN_cuDevicePrimaryCtxRelease_v11000> release{
      "cuDevicePrimaryCtxRelease"};
  const CUresult result = driver_retain.load()(context, device);
  return result == CUDA_SUCCESS ? release.attempt(device) : result;
} catch (const std::exception&) {
  return CUDA_ERROR_UNKNOWN;
}

/// For each call that may end a context.
template <class Argument>
CUresult end_context(next_call<Argument> next, Argument which) {
  const bool has_thread = has_resources && detail::may_clean_up() && this_thread != caller::engine;
  if (has_thread) {
    detail::cleanup().stop_rounds();
  }
  const CUresult result = next(which);
  if (pinned_allocations::exist() && detail::may_clean_up()) {
    pinned_allocations::instance().drop_those_of_dead_contexts();
  }
  if (has_thread) {
    detail::cleanup().start_rounds();
  }
  return result;
}

// Each has slots of its own for the two versions of its function.
inline CUresult release_primary(next_call<CUdevice> next, CUdevice device) {
  return end_context(next, device);
}
inline CUresult reset_primary(next_call<CUdevice> next, CUdevice device) {
  return end_context(next, device);
}
inline CUresult destroy_context(next_call<CUcontext> next, CUcontext context) {
  return end_context(next, context);
}

}  // namespace gpuferry_run
