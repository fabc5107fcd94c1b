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
    return !block.untracked_stream || pass(*block.context);
  }

  /// Whether all the work that was queued in the context is over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(const cuda_context& context) try {
    if (&context != passed_ && context.alive()) {
      mapping page{1, any_numa_node};
      check(pin(page.data(), page.size(), context), "cuMemHostRegister");
      if (!unpin(page.data(), context)) {
        page.leak();
        return false;
      }
      passed_ = &context;
    }
    return true;
  } catch (const error&) {
    return false;
  }

 private:
  const cuda_context* passed_ = nullptr;
};

}  // namespace gpuferry::detail
