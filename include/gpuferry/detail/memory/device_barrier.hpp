#pragma once

#include <gpuferry/detail/memory/allocation.hpp>

namespace gpuferry::detail {

/// Waits for work that the library cannot see, for blocks that were all retired before its first
/// use. Unpinning a page waits for every stream, as cudaFree does, and unlike a device-wide
/// synchronize it spoils no capture.
class device_barrier {
 public:
  /// Whether the block may now be reused.
  [[nodiscard]] bool pass(const allocation& block) {
    return !block.unseen_work_on || pass(*block.home);
  }

  /// Whether all the work that was queued in the context is over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(const context& home) try {
    if (&home != passed_ && home.alive()) {
      mapping page{1, any_numa_node};
      check(pin(page.data(), page.size(), home), "cuMemHostRegister");
      if (!unpin(page.data(), home)) {
        page.leak();
        return false;
      }
      passed_ = &home;
    }
    return true;
  } catch (const error&) {
    return false;
  }

 private:
  const context* passed_ = nullptr;
};

}  // namespace gpuferry::detail
