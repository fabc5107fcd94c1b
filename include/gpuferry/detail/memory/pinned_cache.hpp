#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/memory/pinned_memory.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Idle pinned blocks, kept because pinning is slow and unpinning blocks. Each is in two lists,
/// that of its GPU and size class and that of all by age, so no call looks at more than a few.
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
  [[gnu::cold, gnu::noinline]] bool put(block& idle, bool even_if_full) {
    const std::lock_guard lock{mutex_};
    const std::size_t size = idle->size();
    if (!even_if_full && held_ + size > capacity_) {
      return false;
    }
    size_classes& by_size = classes_of(idle->context());
    auto* const added = new node;
    added->pages = std::move(idle);
    by_age_.push(added);
    by_size[class_of(size)].push(added);
    held_ += size;
    return true;
  }

  /// The tightest block that wastes at most an eighth, or null. Only a reset of `context` unpins
  /// it.
  [[nodiscard, gnu::cold, gnu::noinline]] block take(std::size_t bytes, const cuda_context& context,
                                                     int numa_node) {
    constexpr int tries_in_a_class = 64;
    const std::size_t smallest = round_up(bytes, page_size());
    const std::size_t largest = round_up(bytes + bytes / 8, page_size());
    const std::lock_guard lock{mutex_};
    const size_classes& by_size = classes_of(context);
    node* best = nullptr;
    for (std::size_t in = class_of(smallest); in <= class_of(largest) && best == nullptr; ++in) {
      node* known = by_size[in].newest;
      for (int left = tries_in_a_class; known != nullptr && left > 0; --left) {
        const std::size_t size = known->pages->size();
        if (size >= smallest && size <= largest && &known->pages->context() == &context &&
            (numa_node == any_numa_node || known->pages->numa_node() == numa_node) &&
            (best == nullptr || size < best->pages->size())) {
          best = known;
        }
        known = known->in_size_class.older;
      }
    }
    return best == nullptr ? nullptr : remove(best);
  }

  /// These two block: they unpin, oldest first.
  void shrink_to_capacity() { evict(false); }
  void clear() { evict(true); }

 private:
  struct node;

  struct links {
    node* older = nullptr;
    node* newer = nullptr;
  };

  struct node {
    block pages;
    links in_size_class;
    links in_age_order;
  };

  template <links node::*Links>
  struct list {
    node* oldest = nullptr;
    node* newest = nullptr;

    void push(node* added) noexcept {
      (newest != nullptr ? (newest->*Links).newer : oldest) = added;
      (added->*Links).older = std::exchange(newest, added);
    }

    void erase(const node* gone) noexcept {
      const auto [older, newer] = gone->*Links;
      (older != nullptr ? (older->*Links).newer : oldest) = newer;
      (newer != nullptr ? (newer->*Links).older : newest) = older;
    }
  };

  using size_classes = std::array<list<&node::in_size_class>, std::size_t{8} * 64>;

  [[nodiscard, gnu::noinline]] size_classes& classes_of(const cuda_context& context) {
    const auto device = static_cast<std::size_t>(context.device);
    while (by_device_.size() <= device) {
      by_device_.emplace_back();
    }
    return by_device_[device];
  }

  /// Eight classes for each power of two.
  [[nodiscard]] static std::size_t class_of(std::size_t bytes) noexcept {
    const auto shift = static_cast<std::size_t>(std::countr_zero(std::bit_floor(bytes | 8))) - 3;
    return 8 * shift + (bytes >> shift) % 8;
  }

  block remove(node* known) noexcept {
    block taken = std::move(known->pages);
    by_age_.erase(known);
    const auto device = static_cast<std::size_t>(taken->context().device);
    by_device_[device][class_of(taken->size())].erase(known);
    held_ -= taken->size();
    delete known;
    return taken;
  }

  [[gnu::cold, gnu::noinline]] void evict(bool everything) {
    while (true) {
      block oldest;  // Outlives the lock.
      const std::lock_guard lock{mutex_};
      if (held_ <= (everything ? 0 : capacity_)) {
        return;
      }
      oldest = remove(by_age_.oldest);
    }
  }

  std::mutex mutex_;
  list<&node::in_age_order> by_age_;
  std::vector<size_classes> by_device_;
  std::size_t held_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
