#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/shared_staging.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The other ranks' allocations that this process has mapped lately, since opening one is slow. A
/// mapping keeps its owner from freeing the allocation. Dropping one never blocks; closing it does.
class mapping_cache {
 public:
  using mapping = std::shared_ptr<allocation>;

  [[nodiscard]] mapping open(const shared_block& theirs, const exporter& from,
                             const cuda_context& context) {
    std::unique_lock lock{mutex_};
    const auto known = std::find_if(entries_.begin(), entries_.end(), [&](const entry& each) {
      return each.lease == theirs.lease && each.mapped->context == &context;
    });
    if (known != entries_.end()) {
      std::rotate(known, known + 1, entries_.end());
      return entries_.back().mapped;
    }
    lock.unlock();
    drop(false);
    const auto owner = std::make_shared<owned_block>(map_block(theirs, from, context));
    lock.lock();
    if (entries_.size() >= limits::cached_mappings) {
      note_dropped(entries_.front());
      entries_.erase(entries_.begin());
    }
    return entries_.emplace_back(entry{theirs.lease, mapping{owner, owner->get()}}).mapped;
  }

  /// Drops all the mappings, or those of allocations that their owners have destroyed.
  void drop(bool all) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(entries_, [&](const entry& each) {
      return (all || !ipc_state().leases.is_offered(each.lease)) && note_dropped(each);
    });
  }

  /// Whether an owner has run out of memory while a dropped mapping of its allocation is still
  /// open.
  [[nodiscard]] bool any_close_requested() noexcept {
    const std::lock_guard lock{mutex_};
    return std::any_of(unclosed_.begin(), unclosed_.end(),
                       [](token lease) { return ipc_state().leases.is_close_requested(lease); });
  }

  /// The heap is about to close the dropped mappings.
  void note_closed() noexcept {
    const std::lock_guard lock{mutex_};
    unclosed_.clear();
    unclosed_bytes_ = 0;
  }

  [[nodiscard]] std::size_t unclosed_bytes() const noexcept { return unclosed_bytes_; }

 private:
  struct entry {
    token lease;
    mapping mapped;
  };

  /// False if there is no memory for the note.
  bool note_dropped(const entry& dropped) noexcept try {
    unclosed_.push_back(dropped.lease);
    unclosed_bytes_ += dropped.mapped->bytes;
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  std::mutex mutex_;
  std::vector<entry> entries_;  // The most recently used is last.
  std::vector<token> unclosed_;
  std::atomic<std::size_t> unclosed_bytes_{0};
};

/// Device memory that the process keeps, for data that cannot be mapped where it lies and for
/// the parts that a reduction receives.
class ipc_bounce_buffer_pool {
  struct deleter {
    ipc_bounce_buffer_pool* pool;

    void operator()(allocation* bounce_buffer) const noexcept {
      pool->keep(counted_memory{bounce_buffer});
    }
  };

 public:
  using lease = std::unique_ptr<allocation, deleter>;

  [[nodiscard]] lease acquire(const cuda_context& gpu) {
    std::unique_lock lock{mutex_};
    const auto idle = std::find_if(idle_.begin(), idle_.end(), [&](const counted_memory& each) {
      return each->context == &gpu;
    });
    if (idle != idle_.end()) {
      lease found{idle->release(), {this}};
      idle_.erase(idle);
      return found;
    }
    lock.unlock();
    return {allocate_counted(limits::bounce_buffer, gpu).release(), {this}};
  }

  void drop_idle() noexcept {
    const std::lock_guard lock{mutex_};
    idle_.clear();
  }

 private:
  void keep(counted_memory bounce_buffer) noexcept try {
    const std::lock_guard lock{mutex_};
    idle_.push_back(std::move(bounce_buffer));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it is retired instead.
  }

  std::mutex mutex_;
  std::vector<counted_memory> idle_;
};

/// The memory that all communicators share between messages.
struct device_caches final : message_caches {
  mapping_cache mappings;
  ipc_bounce_buffer_pool bounce_buffers;
  shared_segments segments;

  void retire_device_memory(bool all) noexcept override {
    mappings.drop(all);
    mappings.note_closed();
    if (all) {
      bounce_buffers.drop_idle();
    }
  }

  void retire_staging() noexcept override { segments.trim(); }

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
    auto* const all = new device_caches;
    shared_state().memory.messages = all;
    return all;
  }();
  return *made;
}
}  // namespace shared_v1

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
