#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <new>
#include <utility>

#include <gpuferry/options.hpp>

#ifdef GPUFERRY_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace GPUFERRY_NAMESPACE::detail {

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

#ifdef GPUFERRY_NVTX

// Files compiled with and without GPUFERRY_NVTX must not share these symbols.
inline namespace with_nvtx {

/// An NVTX range in the domain "gpuferry", such as "copy by peer, 4096 bytes". Its category is the
/// path and its payload the size. With no profiler attached it formats nothing.
class trace_range {
 public:
  trace_range(const char* operation, path way, std::size_t bytes) noexcept {
    if (domain_ != nullptr) [[unlikely]] {
      push(operation, way, bytes);
    }
  }

  trace_range(const trace_range&) = delete;
  trace_range& operator=(const trace_range&) = delete;

  ~trace_range() {
    if (domain_ != nullptr) [[unlikely]] {
      nvtxDomainRangePop(domain_);
    }
  }

 private:
  static nvtxDomainHandle_t domain() noexcept {
    static const nvtxDomainHandle_t made = nvtxDomainCreateA("gpuferry");
    return made;
  }

  [[gnu::cold, gnu::noinline]] void push(const char* operation, path way,
                                         std::size_t bytes) const noexcept {
    std::array<char, 64> name{};
    static_cast<void>(std::snprintf(name.data(), name.size(), "%s by %s, %zu bytes", operation,
                                    to_string(way), bytes));
    nvtxEventAttributes_t attributes{};
    attributes.version = NVTX_VERSION;
    attributes.size = sizeof attributes;
    attributes.category = static_cast<std::uint32_t>(way);
    attributes.payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT64;
    attributes.payload.ullValue = bytes;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name.data();
    nvtxDomainRangePushEx(domain_, &attributes);
  }

  nvtxDomainHandle_t domain_ = domain();
};

}  // namespace with_nvtx

#else

struct [[maybe_unused]] trace_range {
  trace_range(const char* /*operation*/, path /*way*/, std::size_t /*bytes*/) noexcept {}
};

#endif

}  // namespace GPUFERRY_NAMESPACE::detail
