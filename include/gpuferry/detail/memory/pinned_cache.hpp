#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/memory/pinned_pages.hpp>

namespace gpuferry::detail {

/// Idle pinned blocks, kept because pinning is slow and unpinning blocks.
class pinned_cache {
 public:
  using block = std::unique_ptr<pinned_pages>;

  void set_capacity(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    capacity_ = bytes;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  /// Takes the block unless that would exceed the capacity and `even_if_full` is off.
  bool put(block& idle, bool even_if_full) {
    const std::lock_guard lock{mutex_};
    if (!even_if_full && held_ + idle->size() > capacity_) {
      return false;
    }
    blocks_.push_back(std::move(idle));
    held_ += blocks_.back()->size();
    return true;
  }

  /// The tightest block that wastes at most an eighth, or null. Only a reset of `context` unpins
  /// it.
  [[nodiscard]] block take(std::size_t bytes, const cuda_context& context) {
    const std::size_t largest = round_up(bytes + bytes / 8, page_size());
    const std::lock_guard lock{mutex_};
    auto best = blocks_.end();
    for (auto it = blocks_.begin(); it != blocks_.end(); ++it) {
      const std::size_t size = (*it)->size();
      if (size >= bytes && size <= largest && (best == blocks_.end() || size <= (*best)->size()) &&
          &(*it)->context() == &context) {
        best = it;
      }
    }
    return best == blocks_.end() ? nullptr : remove(best);
  }

  /// These two block: they unpin, oldest first.
  void shrink_to_capacity() { evict(false); }
  void clear() { evict(true); }

 private:
  block remove(std::vector<block>::iterator position) {
    block taken = std::move(*position);
    blocks_.erase(position);
    held_ -= taken->size();
    return taken;
  }

  [[gnu::cold, gnu::noinline]] void evict(bool everything) {
    while (true) {
      block oldest;  // Outlives the lock.
      const std::lock_guard lock{mutex_};
      if (held_ <= (everything ? 0 : capacity_)) {
        return;
      }
      oldest = remove(blocks_.begin());
    }
  }

  std::mutex mutex_;
  std::vector<block> blocks_;
  std::size_t held_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace gpuferry::detail
