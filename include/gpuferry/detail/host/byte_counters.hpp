#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include <gpuferry/options.hpp>

namespace gpuferry::detail {

/// Bytes by path. Each thread counts in a cache line of its own, with no atomic read-modify-write;
/// when it ends, another carries on from its counts.
class byte_counters {
 public:
  /// No copy takes this path, so its place holds the bytes that graphs captured.
  static constexpr path captured = path::automatic;

  byte_counters() noexcept : has_key_{pthread_key_create(&key_, release_slot) == 0} {}

  byte_counters(const byte_counters&) = delete;
  byte_counters& operator=(const byte_counters&) = delete;

  ~byte_counters() {
    if (has_key_) {
      pthread_key_delete(key_);
    }
    for (const thread_counts* each = newest_; each != &shared_;) {
      delete std::exchange(each, each->older);
    }
  }

  void add(path way, bool capturing, std::size_t bytes) noexcept {
    const auto index = static_cast<std::size_t>(capturing ? captured : way);
    thread_counts* own =
        has_key_ ? static_cast<thread_counts*>(pthread_getspecific(key_)) : nullptr;
    if (own == nullptr && (own = acquire_slot()) == nullptr) [[unlikely]] {
      shared_.bytes[index] += bytes;
      return;
    }
    std::atomic<std::uint64_t>& count = own->bytes[index];
    count.store(count.load(std::memory_order_relaxed) + bytes, std::memory_order_relaxed);
  }

  [[nodiscard]] std::uint64_t total(path way) const noexcept {
    std::uint64_t sum = 0;
    for (const thread_counts* each = newest_; each != nullptr; each = each->older) {
      sum += each->bytes[static_cast<std::size_t>(way)].load(std::memory_order_relaxed);
    }
    return sum;
  }

 private:
  /// Aligned to two cache lines, because prefetchers fetch them in pairs.
  struct alignas(128) thread_counts {
    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(path::multipath) + 1> bytes{};
    std::atomic<bool> occupied{true};
    thread_counts* older = nullptr;
  };

  static void release_slot(void* own) noexcept {
    static_cast<thread_counts*>(own)->occupied = false;
  }

  /// Null if the system has no key or memory to spare.
  [[gnu::cold, gnu::noinline]] thread_counts* acquire_slot() noexcept {
    if (!has_key_) {
      return nullptr;
    }
    thread_counts* own = newest_;
    while (own != nullptr && own->occupied.exchange(true)) {
      own = own->older;
    }
    if (own == nullptr && (own = new (std::nothrow) thread_counts) != nullptr) {
      own->older = newest_;
      while (!newest_.compare_exchange_weak(own->older, own)) {
      }
    }
    if (own != nullptr && pthread_setspecific(key_, own) != 0) {
      release_slot(own);
      return nullptr;
    }
    return own;
  }

  thread_counts shared_;  ///< For threads that could not get their own.
  std::atomic<thread_counts*> newest_{&shared_};
  pthread_key_t key_{};
  const bool has_key_;
};

}  // namespace gpuferry::detail
