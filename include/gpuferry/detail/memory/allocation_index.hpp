#pragma once

#include <array>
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
    ++additions_;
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
    found->second->ended = true;
    return std::move(by_address_.extract(found).mapped());
  }

  /// The allocation that holds `pointer`, or null.
  [[nodiscard]] allocation* find(const void* pointer) {
    for (const gap& known : recent_gaps()) {
      if (known.additions == additions_.load(std::memory_order_acquire) &&
          known.begin <= address_of(pointer) && address_of(pointer) < known.end) {
        return nullptr;
      }
    }
    return search(address_of(pointer));
  }

  /// The pinned block that starts at `data`, even if a reset has ended its context; or null.
  [[nodiscard]] allocation* pinned_at(const void* data) {
    const std::lock_guard lock{mutex_};
    for (auto [known, end] = by_address_.equal_range(address_of(data)); known != end; ++known) {
      if (known->second->kind == origin::pinned) {
        return known->second.get();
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
  /// Addresses that held no allocation as of some count of additions.
  struct gap {
    std::uint64_t additions;
    std::uintptr_t begin;
    std::uintptr_t end;
  };

  /// One for each side of a copy, so that a run of copies of foreign memory takes no lock.
  static std::array<gap, 2>& recent_gaps() noexcept {
    thread_local std::array<gap, 2> gaps{};
    return gaps;
  }

  [[gnu::noinline]] allocation* search(std::uintptr_t address) {
    const std::lock_guard lock{mutex_};
    const auto after = by_address_.upper_bound(address);
    gap found{additions_, 0, after == by_address_.end() ? UINTPTR_MAX : after->first};
    for (auto known = std::make_reverse_iterator(after); known != by_address_.rend(); ++known) {
      if (allocation& block = *known->second; block.home->alive()) {
        found.begin = known->first + block.bytes;
        if (address < found.begin) {
          return &block;
        }
        break;
      }
    }
    recent_gaps() = {found, recent_gaps()[0]};
    return nullptr;
  }

  std::atomic<std::uint64_t> additions_{0};
  std::atomic<int> registrations_{0};
  std::mutex mutex_;
  // A device reset frees addresses whose buffers still exist, so keys can repeat.
  std::multimap<std::uintptr_t, std::shared_ptr<allocation>> by_address_;
};

}  // namespace gpuferry::detail
