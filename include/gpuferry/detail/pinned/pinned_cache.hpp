#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/pinned/pinned_pages.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The pages of destroyed pinned buffers, kept because pinning is slow and unpinning blocks. Each
/// buffer's are in two lists, that of its GPU and size class and that of all by age, so no call
/// looks at more than a few.
class pinned_cache {
 public:
  using pages = std::unique_ptr<pinned_pages>;
  using time_point = steady_clock::time_point;

  /// The release time of pages that a child of fork() may be reading, and that are only kept to be
  /// unpinned.
  static constexpr time_point shared_with_child = time_point::min();

  /// What a buffer needs of its pages.
  struct request {
    std::size_t bytes;
    const cuda_context* context;  ///< Only a reset of this one unpins them.
    int numa_node;
  };

  void set_capacity(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    capacity_ = bytes;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  /// Whether so much is here that one wait for the GPUs is better than pinning more.
  [[nodiscard]] bool is_worth_a_wait() {
    const std::lock_guard lock{mutex_};
    return held_ >= tuning::bytes_worth_freeing || count_ >= tuning::buffers_worth_freeing;
  }

  [[nodiscard]] bool is_over_capacity() {
    const std::lock_guard lock{mutex_};
    return held_ > capacity_;
  }

  /// Takes the pages unless that would exceed the capacity and `even_if_full` is off. Work that was
  /// queued before they were `released` may still be using them.
  [[gnu::cold, gnu::noinline]] bool put(pages& idle, time_point released, bool even_if_full) {
    const std::lock_guard lock{mutex_};
    const std::size_t size = idle->size();
    if (!even_if_full && held_ + size > capacity_) {
      return false;
    }
    auto& alike = classes_of(idle->context())[released == shared_with_child ? 0 : class_of(size)];
    auto* const added = new node{std::move(idle), released};
    by_age_.push(added);
    alike.push(added);
    held_ += size;
    ++count_;
    return true;
  }

  /// The tightest pages that waste at most an eighth and were released by that time, or null.
  [[nodiscard, gnu::cold, gnu::noinline]] pages take(const request& wanted,
                                                     time_point released_by) {
    const std::lock_guard lock{mutex_};
    node* const best = find(wanted, released_by);
    return best == nullptr ? nullptr : remove(best);
  }

  [[nodiscard]] bool has(const request& wanted) {
    const std::lock_guard lock{mutex_};
    return find(wanted, time_point::max()) != nullptr;
  }

  /// Unpins pages that were released by that time, oldest first: all, or those over the capacity.
  /// It blocks.
  [[gnu::cold, gnu::noinline]] void evict(bool everything, time_point released_by) {
    while (true) {
      pages oldest;  // Outlives the lock.
      const std::lock_guard lock{mutex_};
      if (held_ <= (everything ? 0 : capacity_) || by_age_.oldest->released > released_by) {
        return;
      }
      oldest = remove(by_age_.oldest);
    }
  }

 private:
  struct node;

  struct links {
    node* older = nullptr;
    node* newer = nullptr;
  };

  struct node {
    pages memory;
    time_point released;
    links in_size_class{};
    links in_age_order{};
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

  [[nodiscard, gnu::noinline]] node* find(const request& wanted, time_point released_by) {
    constexpr int tries_in_a_class = 64;
    const std::size_t smallest = round_up(wanted.bytes, page_size());
    const std::size_t largest = round_up(wanted.bytes + wanted.bytes / 8, page_size());
    const size_classes& by_size = classes_of(*wanted.context);
    node* best = nullptr;
    for (std::size_t in = class_of(smallest); in <= class_of(largest) && best == nullptr; ++in) {
      node* known = by_size[in].oldest;
      for (int left = tries_in_a_class; known != nullptr && left > 0; --left) {
        const pinned_pages& own = *known->memory;
        if (own.size() >= smallest && own.size() <= largest && &own.context() == wanted.context &&
            (wanted.numa_node == any_numa_node || own.numa_node() == wanted.numa_node) &&
            known->released <= released_by &&
            (best == nullptr || own.size() < best->memory->size())) {
          best = known;
          if (own.size() == smallest) {
            break;
          }
        }
        known = known->in_size_class.newer;
      }
    }
    return best;
  }

  pages remove(node* known) noexcept {
    pages taken = std::move(known->memory);
    by_age_.erase(known);
    size_classes& by_size = by_device_[static_cast<std::size_t>(taken->context().device)];
    by_size[known->released == shared_with_child ? 0 : class_of(taken->size())].erase(known);
    held_ -= taken->size();
    --count_;
    delete known;
    return taken;
  }

  std::mutex mutex_;
  list<&node::in_age_order> by_age_;
  std::vector<size_classes> by_device_;
  std::size_t held_ = 0;
  std::size_t count_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
