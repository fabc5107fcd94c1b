#pragma once

#include <gpuferry/detail/mpi/mapping_cache.hpp>
#include <gpuferry/detail/mpi/windows.hpp>

namespace gpuferry::detail::ranks {

/// The device memory that all communicators share between messages.
struct device_caches {
  mapping_cache mappings;
  window_pool windows;

  /// Lets the senders free what they have destroyed, once that is worth a call that blocks as a
  /// free does.
  void close_dropped_mappings() const noexcept try {
    if (mappings.unclosed_bytes >= limits::bytes_worth_closing) {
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
      caches().mappings.unclosed_bytes = 0;
      if (all) {
        caches().windows.drop_idle();
      }
    };
    return new device_caches;
  }();
  return *made;
}
}  // namespace shared_v1

}  // namespace gpuferry::detail::ranks
