#pragma once

#include <array>
#include <utility>

#include <gpuferry/detail/memory/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Waits for work that no event follows, for blocks that were all retired before its first use.
///
/// cuCtxSynchronize invalidates any capture that is open in the context, and CUDA has no way to ask
/// whether one is. So where registration locks pages, this unregisters one: the driver waits for
/// every stream before it lets go of a page that any of them may be using. Everywhere else it does
/// synchronize, unless it knows of a capture.
class device_barrier {
 public:
  explicit device_barrier(bool capture_is_open = false) noexcept
      : capture_is_open_{capture_is_open} {}

  /// Waits for the kernels that may use the block on the raw stream that it was made on. True if
  /// they are over.
  [[nodiscard]] bool pass(const allocation& block) {
    if (!block.untracked_stream) {
      return true;
    }
    const cuda_context* const other = block.untracked_stream->context;
    return pass(*block.context) && (other == nullptr || pass(*other));
  }

  /// Waits for the block's uses on streams that are capturing, where no event can be recorded. True
  /// if those are over and it has no others.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass_unmarked_uses(allocation& block) {
    bool over = true;
    block.uses.for_each_pending([&](const stream_key& user, const owned_event* after) {
      over = over && after == nullptr && pass_in_capture(*user.context);
    });
    return over;
  }

  /// `pass` for a context in which a stream is known to be capturing.
  [[nodiscard]] bool pass_in_capture(const cuda_context& context) {
    capture_is_open_ = true;
    return pass(context);
  }

 private:
  /// Whether all the work that was queued in the context is over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(const cuda_context& context) {
    for (const cuda_context* known : passed_) {
      if (known == &context) {
        return true;
      }
    }
    // A primary context's wait covers its green ones, living or not.
    if (const cuda_context& owner = context.context_for_events();
        owner.alive() && !wait_for(owner)) {
      return false;
    }
    passed_[1] = std::exchange(passed_[0], &context);
    return true;
  }

  [[nodiscard]] bool wait_for(const cuda_context& context) const try {
    if (!context.uses_host_page_tables) {
      if (const bool waited = pin_and_unpin_a_page(context); !context.lacks_registration) {
        return waited;
      }
    }
    const context_guard guard{context};
    if (capture_is_open_ || listed_stream::any_captures_in(context)) {
      return false;
    }
    const relaxed_capture relaxed;
    return driver().synchronize_context.succeeds();
  } catch (const error&) {
    return false;
  }

  bool capture_is_open_;
  std::array<const cuda_context*, 2> passed_{};
};

}  // namespace GPUFERRY_NAMESPACE::detail
