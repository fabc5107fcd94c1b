#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>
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
    registrations_ += block->kind == origin::registered ? 1 : 0;
    return by_address_.emplace(address_of(block->data), block)->second.get();
  }

  [[gnu::noinline]] std::shared_ptr<allocation> remove(const allocation& block) noexcept {
    const std::lock_guard lock{mutex_};
    registrations_ -= block.kind == origin::registered ? 1 : 0;
    auto found = by_address_.lower_bound(address_of(block.data));
    while (found->second.get() != &block) {
      ++found;
    }
    return std::move(by_address_.extract(found).mapped());
  }

  /// The allocation that holds `pointer`, or null.
  [[nodiscard]] allocation* find(const void* pointer) {
    const std::lock_guard lock{mutex_};
    const auto after = by_address_.upper_bound(address_of(pointer));
    for (auto known = std::make_reverse_iterator(after); known != by_address_.rend(); ++known) {
      allocation& block = *known->second;
      if (block.home->alive()) {
        return overlap(pointer, 1, block.data, block.bytes) ? &block : nullptr;
      }
    }
    return nullptr;
  }

  /// Whether a registration starts inside the range.
  [[nodiscard]] bool has_registration_in(const void* data, std::size_t bytes) {
    if (registrations_ == 0) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    return by_address_.lower_bound(address_of(data)) !=
           by_address_.lower_bound(address_of(data) + bytes);
  }

 private:
  std::atomic<int> registrations_{0};
  std::mutex mutex_;
  // A device reset frees addresses whose buffers still exist, so keys can repeat.
  std::multimap<std::uintptr_t, std::shared_ptr<allocation>> by_address_;
};

}  // namespace gpuferry::detail
