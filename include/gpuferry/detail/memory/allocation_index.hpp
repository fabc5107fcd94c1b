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

#include <gpuferry/detail/memory/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The blocks from users' resources, by address. A resource may carve them out of any memory, such
/// as another of these blocks, so they lie in layers within which none overlap. Not thread-safe.
class nested_block_index {
 public:
  void add(const std::shared_ptr<allocation>& block) {
    const std::uintptr_t begin = address_of(block->data);
    const auto with_room = find_where(layers_, [&](const layer& blocks) {
      const auto after = blocks.lower_bound(begin + block->bytes);
      return after == blocks.begin() || end_of(*std::prev(after)->second) <= begin;
    });
    (with_room != layers_.end() ? *with_room : layers_.emplace_back()).emplace(begin, block);
  }

  /// Null if the block is not here.
  [[nodiscard]] std::shared_ptr<allocation> remove(const allocation& block) noexcept {
    for (layer& blocks : layers_) {
      const auto found = blocks.find(address_of(block.data));
      if (found != blocks.end() && found->second.get() == &block) {
        return std::move(blocks.extract(found).mapped());
      }
    }
    return nullptr;
  }

  /// The innermost block that holds all the bytes, or null. Narrows `vacant`, which surrounds the
  /// address, until it holds no part of a block.
  [[nodiscard]] allocation* find(std::uintptr_t address, std::size_t bytes,
                                 address_range& vacant) const noexcept {
    allocation* innermost = nullptr;
    for (const layer& blocks : layers_) {
      const auto after = blocks.upper_bound(address);
      if (after != blocks.end()) {
        vacant.end = std::min(vacant.end, after->first);
      }
      if (after == blocks.begin()) {
        continue;
      }
      allocation& block = *std::prev(after)->second;
      vacant.begin = std::max(vacant.begin, end_of(block));
      if (address < end_of(block) && bytes <= end_of(block) - address && block.context->alive() &&
          (innermost == nullptr || block.bytes <= innermost->bytes)) {
        innermost = &block;
      }
    }
    return innermost;
  }

 private:
  using layer = std::map<std::uintptr_t, std::shared_ptr<allocation>>;

  [[nodiscard]] static std::uintptr_t end_of(const allocation& block) noexcept {
    return address_of(block.data) + block.bytes;
  }

  std::vector<layer> layers_;
};

/// Owns the live allocations and finds them by address, so that a raw pointer into a buffer is
/// tracked like the buffer.
class allocation_index {
 public:
  [[gnu::noinline]] allocation* add(const std::shared_ptr<allocation>& block) {
    const std::lock_guard lock{mutex_};
    ++additions_;
    if (block->kind == origin::resource) {
      resource_blocks_.add(block);
      return block.get();
    }
    registrations_ += block->kind == origin::registered ? 1 : 0;
    return by_address_.emplace(address_of(block->data), block)->second.get();
  }

  [[gnu::noinline]] std::shared_ptr<allocation> remove(const allocation& block) noexcept {
    const std::lock_guard lock{mutex_};
    if (block.kind == origin::resource) {
      std::shared_ptr<allocation> block_from_resource = resource_blocks_.remove(block);
      block_from_resource->ended = true;
      return block_from_resource;
    }
    registrations_ -= block.kind == origin::registered ? 1 : 0;
    auto found = by_address_.lower_bound(address_of(block.data));
    while (found->second.get() != &block) {
      ++found;
    }
    found->second->ended = true;
    return std::move(by_address_.extract(found).mapped());
  }

  /// Counts one more `host_registration` of exactly this range, and returns its block; null if the
  /// library has not registered it. A part of a range is not counted, as it would keep the rest
  /// registered after its owner has freed it.
  [[nodiscard, gnu::cold]] allocation* share_registration(const void* data, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    for (auto [known, end] = by_address_.equal_range(address_of(data)); known != end; ++known) {
      if (allocation& block = *known->second;
          block.kind == origin::registered && block.bytes == bytes &&
          block.extra_registrations >= 0 && block.context->alive()) {
        ++block.extra_registrations;
        return &block;
      }
    }
    return nullptr;
  }

  /// Whether the range overlaps a registration that ended in a host callback and is still in force.
  [[nodiscard, gnu::cold, gnu::noinline]] bool has_stale_registration_in(const void* data,
                                                                         std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    return any_where(by_address_, [&](const auto& known) {
      return known.second->deferred_ends != 0 &&
             overlap(known.second->data, known.second->bytes, data, bytes);
    });
  }

  /// Counts one fewer. True if that was the last, so that the block must be unpinned and removed.
  [[nodiscard, gnu::cold]] bool end_registration(allocation& block) noexcept {
    const std::lock_guard lock{mutex_};
    return block.extra_registrations-- == 0;
  }

  /// The allocation that holds `pointer`, or null. A resource's block must hold all the bytes,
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
    std::uint64_t additions = 0;
    address_range vacant;
  };

  /// One for each side of a copy, so that a run of copies of foreign memory takes no lock.
  static std::array<gap, 2>& recent_gaps() noexcept {
    thread_local std::array<gap, 2> gaps{};
    return gaps;
  }

  [[gnu::noinline]] allocation* search(std::uintptr_t address, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    const auto after = by_address_.upper_bound(address);
    address_range vacant{0, after == by_address_.end() ? UINTPTR_MAX : after->first};
    if (allocation* const block_from_resource = resource_blocks_.find(address, bytes, vacant)) {
      return block_from_resource;
    }
    for (auto known = std::make_reverse_iterator(after); known != by_address_.rend(); ++known) {
      if (allocation& block = *known->second; block.context->alive()) {
        if (address < known->first + block.bytes) {
          return &block;
        }
        vacant.begin = std::max(vacant.begin, known->first + block.bytes);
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
  nested_block_index resource_blocks_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
