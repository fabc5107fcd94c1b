#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/lifetime/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The allocations from users' resources, by address. A resource may carve them out of any memory,
/// such as another of these allocations, so they lie in layers within which none overlap. Not
/// thread-safe.
class nested_index {
 public:
  void add(const std::shared_ptr<allocation>& alloc) {
    const std::uintptr_t begin = address_of(alloc->data);
    const auto with_room = find_where(layers_, [&](const layer& allocs) {
      const auto after = allocs.lower_bound(begin + alloc->bytes);
      return after == allocs.begin() || end_of(*std::prev(after)->second) <= begin;
    });
    (with_room != layers_.end() ? *with_room : layers_.emplace_back()).emplace(begin, alloc);
  }

  /// Null if the allocation is not here.
  [[nodiscard]] std::shared_ptr<allocation> remove(const allocation& alloc) noexcept {
    for (layer& allocs : layers_) {
      const auto found = allocs.find(address_of(alloc.data));
      if (found != allocs.end() && found->second.get() == &alloc) {
        return std::move(allocs.extract(found).mapped());
      }
    }
    return nullptr;
  }

  /// The innermost allocation that holds all the bytes, or null. Narrows `vacant`, which surrounds
  /// the address, until it holds no part of an allocation.
  [[nodiscard]] allocation* find(std::uintptr_t address, std::size_t bytes,
                                 address_range& vacant) const noexcept {
    allocation* innermost = nullptr;
    for (const layer& allocs : layers_) {
      const auto after = allocs.upper_bound(address);
      if (after != allocs.end()) {
        vacant.end = std::min(vacant.end, after->first);
      }
      if (after == allocs.begin()) {
        continue;
      }
      allocation& alloc = *std::prev(after)->second;
      vacant.begin = std::max(vacant.begin, end_of(alloc));
      if (address < end_of(alloc) && bytes <= end_of(alloc) - address && alloc.context->alive() &&
          (innermost == nullptr || alloc.bytes <= innermost->bytes)) {
        innermost = &alloc;
      }
    }
    return innermost;
  }

 private:
  using layer = std::map<std::uintptr_t, std::shared_ptr<allocation>>;

  [[nodiscard]] static std::uintptr_t end_of(const allocation& alloc) noexcept {
    return address_of(alloc.data) + alloc.bytes;
  }

  std::vector<layer> layers_;
};

/// Owns the live allocations and finds them by address, so that a raw pointer into a buffer is
/// tracked like the buffer.
class allocation_index {
 public:
  [[gnu::noinline]] allocation* add(const std::shared_ptr<allocation>& alloc) {
    const std::lock_guard lock{mutex_};
    ++additions_;
    if (alloc->kind == origin::resource) {
      from_resources_.add(alloc);
      return alloc.get();
    }
    registrations_ += alloc->kind == origin::registered ? 1 : 0;
    return by_address_.emplace(address_of(alloc->data), alloc)->second.get();
  }

  [[gnu::noinline]] std::shared_ptr<allocation> remove(const allocation& alloc) noexcept {
    const std::lock_guard lock{mutex_};
    if (alloc.kind == origin::resource) {
      std::shared_ptr<allocation> from_resource = from_resources_.remove(alloc);
      from_resource->ended = true;
      return from_resource;
    }
    registrations_ -= alloc.kind == origin::registered ? 1 : 0;
    auto found = by_address_.lower_bound(address_of(alloc.data));
    while (found->second.get() != &alloc) {
      ++found;
    }
    found->second->ended = true;
    return std::move(by_address_.extract(found).mapped());
  }

  /// Counts one more `host_registration` of exactly this range, and returns its allocation; null if
  /// the library has not registered it. A part of a range is not counted, as it would keep the rest
  /// registered after its owner has freed it.
  [[nodiscard, gnu::cold]] allocation* share_registration(const void* data, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    for (auto [known, end] = by_address_.equal_range(address_of(data)); known != end; ++known) {
      if (allocation& alloc = *known->second; alloc.kind == origin::registered &&
                                              alloc.bytes == bytes && owners_of(alloc) != 0 &&
                                              alloc.context->alive()) {
        ++owners_of(alloc);
        return &alloc;
      }
    }
    return nullptr;
  }

  /// Counts one fewer. True if that was the last, so that the allocation must be unpinned and
  /// removed.
  [[nodiscard, gnu::cold]] bool end_registration(allocation& alloc) noexcept {
    const std::lock_guard lock{mutex_};
    return --owners_of(alloc) == 0;
  }

  /// The allocation that holds `pointer`, or null. A resource's allocation must hold all the bytes,
  /// since a longer range may rightly mean the memory that it was carved from.
  [[nodiscard]] allocation* find(const void* pointer, std::size_t bytes) {
    for (const gap& known : recent_gaps()) {
      if (known.additions == additions_.load(std::memory_order_acquire) &&
          known.vacant.begin <= address_of(pointer) && address_of(pointer) < known.vacant.end) {
        return nullptr;
      }
    }
    return search(address_of(pointer), bytes);
  }

  /// The pinned allocation that starts at `data`, even if a reset has ended its context; or null.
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
    std::uint64_t additions = 0;
    address_range vacant;
  };

  static int& owners_of(allocation& registered) noexcept {
    return static_cast<registration&>(registered).owners;
  }

  /// One for each side of a copy, so that a run of copies of foreign memory takes no lock.
  static std::array<gap, 2>& recent_gaps() noexcept {
    thread_local std::array<gap, 2> gaps{};
    return gaps;
  }

  [[gnu::noinline]] allocation* search(std::uintptr_t address, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    const auto after = by_address_.upper_bound(address);
    address_range vacant{0, after == by_address_.end() ? UINTPTR_MAX : after->first};
    if (allocation* const from_resource = from_resources_.find(address, bytes, vacant)) {
      return from_resource;
    }
    for (auto known = std::make_reverse_iterator(after); known != by_address_.rend(); ++known) {
      if (allocation& alloc = *known->second; alloc.context->alive()) {
        if (address < known->first + alloc.bytes) {
          return &alloc;
        }
        vacant.begin = std::max(vacant.begin, known->first + alloc.bytes);
        break;
      }
    }
    recent_gaps() = {gap{additions_, vacant}, recent_gaps()[0]};
    return nullptr;
  }

  std::atomic<std::uint64_t> additions_{0};
  std::atomic<int> registrations_{0};
  std::mutex mutex_;
  // A device reset frees addresses whose buffers still exist, so keys can repeat.
  std::multimap<std::uintptr_t, std::shared_ptr<allocation>> by_address_;
  nested_index from_resources_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
