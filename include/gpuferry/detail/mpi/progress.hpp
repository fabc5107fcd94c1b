#pragma once

#include <sched.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/caches.hpp>
#include <gpuferry/detail/mpi/operation.hpp>

namespace gpuferry::detail::mpi_impl {

/// The non-blocking operations of every communicator. Whatever a rank waits for, all of them
/// advance, since the other side may need any one of them first.
class pending_operations {
 public:
  /// Call before the operation gives MPI anything, as this can throw.
  void add(std::shared_ptr<operation> started) {
    const std::lock_guard lock{mutex_};
    operations_.push_back(std::move(started));
    any_ = true;
  }

  /// For an operation that has finished within the call that added it.
  void remove(const std::shared_ptr<operation>& finished) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase(operations_, finished);
    any_ = !operations_.empty();
  }

  [[nodiscard]] bool any() const noexcept { return any_; }

  void advance() noexcept try {
    if (!any_) {
      return;
    }
    const std::vector<std::shared_ptr<operation>> all = snapshot();
    bool any_finished = false;
    for (const auto& each : all) {
      any_finished = each->advance() || any_finished;
    }
    if (any_finished) {
      const std::lock_guard lock{mutex_};
      std::erase_if(operations_, [](const auto& each) { return each->finished(); });
      any_ = !operations_.empty();
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller comes again.
  }

 private:
  std::vector<std::shared_ptr<operation>> snapshot() {
    const std::lock_guard lock{mutex_};
    return operations_;
  }

  std::atomic<bool> any_{false};
  std::mutex mutex_;
  std::vector<std::shared_ptr<operation>> operations_;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline pending_operations& pending() {
  static auto* const operations = new pending_operations;
  return *operations;
}
}  // namespace shared_v1

/// Spins as MPI does, but lets a rank that shares the core run. Calls `idle` now and then.
template <class Done, class Idle>
void spin_until(Done done, Idle idle) {
  constexpr unsigned polls_between_yields = 256;
  constexpr unsigned polls_until_idle = 16 * polls_between_yields;
  for (unsigned polls = 1; !done(); ++polls) {
    pending().advance();
    if (polls % polls_between_yields == 0) {
      sched_yield();
    }
    if (polls % polls_until_idle == 0) {
      idle();
    }
  }
}

/// How a blocking call waits. The rank that it waits for may be short of the very memory that this
/// one has mapped.
template <class Done>
void advance_until(Done done) {
  spin_until(done, [] { caches().close_requested_mappings(); });
}

}  // namespace gpuferry::detail::mpi_impl
