#pragma once

#include <gpuferry/detail/memory/allocation.hpp>

namespace gpuferry::detail {

/// Waits for work that the library cannot see, for blocks that were all retired before its first
/// use. Unpinning a page waits for every stream, as cudaFree does, and unlike a device-wide
/// synchronize it spoils no capture.
class device_barrier {
 public:
  explicit device_barrier(worker_pool& workers) noexcept : workers_{&workers} {}

  /// Whether the block may now be reused.
  [[nodiscard]] bool pass(const allocation& block) {
    return !block.unseen_work_on || pass(*block.home);
  }

  /// Whether all the work that was queued in the context is over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(const context& home) try {
    if (&home != passed_ && home.alive()) {
      { const pinned_pages page{1, home, any_numa_node, *workers_}; }
      passed_ = &home;
    }
    return true;
  } catch (const error&) {
    return false;
  }

 private:
  worker_pool* workers_;
  const context* passed_ = nullptr;
};

}  // namespace gpuferry::detail
