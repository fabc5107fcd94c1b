#pragma once

#include <gpuferry/detail/mpi/mapping_cache.hpp>
#include <gpuferry/detail/mpi/windows.hpp>

namespace gpuferry::detail::mpi_impl {

/// The device memory that all communicators share between messages.
struct device_caches {
  mapping_cache mappings;
  ipc_bounce_buffer_pool bounce_buffers;

  /// Closing waits for the GPU's queued work, which may in turn wait for another rank. So a call
  /// of MPI's closes only what its owner cannot do without.
  void close_requested_mappings() noexcept try {
    mappings.drop(false);
    if (mappings.any_close_requested()) {
      process().memory.close_imports(false);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later call closes them.
  }
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline device_caches& caches() {
  static auto* const made = [] {
    shared_state().memory.drop_caches = [](bool all) noexcept {
      caches().mappings.drop(all);
      caches().mappings.note_closed();
      if (all) {
        caches().bounce_buffers.drop_idle();
      }
    };
    return new device_caches;
  }();
  return *made;
}
}  // namespace shared_v1

}  // namespace gpuferry::detail::mpi_impl
