#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/ipc/importing.hpp>
#include <gpuferry/detail/mpi/limits.hpp>

namespace gpuferry::detail::mpi_impl {

/// The other ranks' blocks that this process has mapped lately, since opening one is slow. A
/// mapping keeps its owner from freeing the block. Dropping one never blocks; closing it does.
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

  /// Drops all the mappings, or those of blocks that their owners have destroyed.
  void drop(bool all) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(entries_, [&](const entry& each) {
      return (all || !ipc_state().leases.is_offered(each.lease)) && note_dropped(each);
    });
  }

  /// Whether an owner has run out of memory while a dropped mapping of its block is still open.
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

}  // namespace gpuferry::detail::mpi_impl
