#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/ipc/sharing.hpp>
#include <gpuferry/detail/mpi/limits.hpp>

namespace gpuferry::detail::mpi_impl {

/// Device memory that the process keeps, for data that cannot be mapped where it lies and for
/// the parts that a reduction receives.
class ipc_bounce_buffer_pool {
  struct deleter {
    ipc_bounce_buffer_pool* pool;

    void operator()(allocation* bounce_buffer) const noexcept {
      pool->keep(owned_block{bounce_buffer});
    }
  };

 public:
  using lease = std::unique_ptr<allocation, deleter>;

  /// Never frees other memory to make room, since that would block.
  [[nodiscard]] lease acquire(const cuda_context& gpu) {
    std::unique_lock lock{mutex_};
    const auto idle = std::find_if(idle_.begin(), idle_.end(),
                                   [&](const owned_block& each) { return each->context == &gpu; });
    if (idle != idle_.end()) {
      lease found{idle->release(), {this}};
      idle_.erase(idle);
      return found;
    }
    lock.unlock();
    return {process().memory.allocate_device(limits::bounce_buffer, gpu, may_free::no), {this}};
  }

  void drop_idle() noexcept {
    const std::lock_guard lock{mutex_};
    idle_.clear();
  }

 private:
  void keep(owned_block bounce_buffer) noexcept try {
    const std::lock_guard lock{mutex_};
    idle_.push_back(std::move(bounce_buffer));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the window just retires.
  }

  std::mutex mutex_;
  std::vector<owned_block> idle_;
};

}  // namespace gpuferry::detail::mpi_impl
