#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/ipc/sharing.hpp>
#include <gpuferry/detail/mpi/limits.hpp>

namespace gpuferry::detail::ranks {

/// Device memory that the process keeps, for data that cannot be mapped where it lies and for
/// the parts that a reduction receives.
class window_pool {
  struct give_back {
    window_pool* pool;

    void operator()(allocation* window) const noexcept { pool->keep(owned_block{window}); }
  };

 public:
  using lease = std::unique_ptr<allocation, give_back>;

  /// Never frees other memory to make room, since that would block.
  [[nodiscard]] lease borrow(const context& gpu) {
    std::unique_lock lock{mutex_};
    const auto idle = std::find_if(idle_.begin(), idle_.end(),
                                   [&](const owned_block& each) { return each->home == &gpu; });
    if (idle != idle_.end()) {
      lease found{idle->release(), {this}};
      idle_.erase(idle);
      return found;
    }
    lock.unlock();
    return {process().memory.allocate_device(limits::window, gpu, may_free::no), {this}};
  }

  void drop_idle() noexcept {
    const std::lock_guard lock{mutex_};
    idle_.clear();
  }

 private:
  void keep(owned_block window) noexcept try {
    const std::lock_guard lock{mutex_};
    idle_.push_back(std::move(window));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the window just retires.
  }

  std::mutex mutex_;
  std::vector<owned_block> idle_;
};

}  // namespace gpuferry::detail::ranks
