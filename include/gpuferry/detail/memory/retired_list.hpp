#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/memory/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The blocks of destroyed buffers, until their last use is over and somebody may release them.
class retired_list {
 public:
  void add(std::shared_ptr<allocation> block) {
    const std::lock_guard lock{mutex_};
    block->retired_at = blocks_.size();
    blocks_.push_back(std::move(block));
    bytes_ += blocks_.back()->bytes;
    bytes_since_due_ += blocks_.back()->bytes;
    host_bytes_ += blocks_.back()->on_host() ? blocks_.back()->bytes : 0;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return bytes_;
  }

  [[nodiscard]] std::size_t device_bytes() {
    const std::lock_guard lock{mutex_};
    return bytes_ - host_bytes_;
  }

  [[nodiscard]] std::size_t size() {
    const std::lock_guard lock{mutex_};
    return blocks_.size();
  }

  /// Whether an allocation should sweep the list. While many blocks are still in use, only some do,
  /// so that each pays for a few blocks on average; but a large block is never kept waiting.
  [[nodiscard]] bool is_sweep_due() {
    constexpr std::size_t blocks_per_allocation = 512;
    constexpr std::size_t bytes_worth_a_sweep = 16 * mib;
    const std::lock_guard lock{mutex_};
    if (++calls_since_due_ * blocks_per_allocation < blocks_.size() &&
        bytes_since_due_ < bytes_worth_a_sweep) {
      return false;
    }
    calls_since_due_ = bytes_since_due_ = 0;
    return true;
  }

  /// Asks other processes to close the blocks on a device, and returns the bytes still open.
  [[nodiscard, gnu::cold, gnu::noinline]] std::size_t request_close_of_exports(int device) {
    std::size_t bytes = 0;
    for (const auto& block : snapshot()) {
      if (block->context->device == device && block->open_elsewhere()) {
        block->exported_to->request_close();
        bytes += block->bytes;
      }
    }
    return bytes;
  }

  /// Offers each block that nothing holds to `release`, which says whether it released it. A
  /// block in another thread's hands is passed over, or with `blocking` waited for, so that memory
  /// about to be freed is never reported as missing.
  template <class Predicate, class Release>
  void sweep(bool blocking, Predicate chosen, Release release) {
    for (const auto& block : snapshot()) {
      if (!chosen(*block) || block->held()) {
        continue;
      }
      std::unique_lock releasing{block->release_mutex, std::defer_lock};
      if (blocking) {
        releasing.lock();
      } else if (!releasing.try_lock()) {
        continue;
      }
      if (!block->released && release(*block)) {
        block->released = true;
        forget(block);
      }
    }
  }

 private:
  [[gnu::noinline]] std::vector<std::shared_ptr<allocation>> snapshot() {
    const std::lock_guard lock{mutex_};
    return blocks_;
  }

  [[gnu::noinline]] void forget(const std::shared_ptr<allocation>& block) {
    const std::lock_guard lock{mutex_};
    blocks_.back()->retired_at = block->retired_at;
    blocks_[block->retired_at].swap(blocks_.back());
    blocks_.pop_back();
    bytes_ -= block->bytes;
    host_bytes_ -= block->on_host() ? block->bytes : 0;
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<allocation>> blocks_;
  std::size_t bytes_ = 0;
  std::size_t host_bytes_ = 0;
  std::size_t calls_since_due_ = 0;
  std::size_t bytes_since_due_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
