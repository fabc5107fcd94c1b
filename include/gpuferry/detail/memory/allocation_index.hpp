#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/memory/allocation.hpp>

namespace gpuferry::detail {

/// Owns the live allocations and finds them by address, so that a raw pointer into a buffer is
/// tracked like the buffer.
class allocation_index {
 public:
  [[gnu::noinline]] allocation* add(const std::shared_ptr<allocation>& block) {
    const std::lock_guard lock{mutex_};
    return by_address_.emplace(address_of(block->data), block)->second.get();
  }

  [[gnu::noinline]] std::shared_ptr<allocation> remove(const allocation& block) noexcept {
    const std::lock_guard lock{mutex_};
    auto found = by_address_.lower_bound(address_of(block.data));
    while (found->second.get() != &block) {
      ++found;
    }
    return std::move(by_address_.extract(found).mapped());
  }

  /// The allocation that holds `pointer`, or null.
  [[nodiscard]] allocation* find(const void* pointer) {
    const std::lock_guard lock{mutex_};
    auto after = by_address_.upper_bound(address_of(pointer));
    if (after == by_address_.begin()) {
      return nullptr;
    }
    allocation& block = *(--after)->second;
    return overlap(pointer, 1, block.data, block.bytes) && block.home->alive() ? &block : nullptr;
  }

 private:
  std::mutex mutex_;
  // A device reset frees addresses whose buffers still exist, so keys can repeat.
  std::multimap<std::uintptr_t, std::shared_ptr<allocation>> by_address_;
};

}  // namespace gpuferry::detail
