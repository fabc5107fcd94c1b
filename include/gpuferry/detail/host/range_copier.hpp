#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>

#include <gpuferry/detail/host/host_copy.hpp>

namespace gpuferry::detail {

/// Copies the slices of one transfer, on any number of threads. Once it sees that the memory is
/// not mapped yet, as with a fresh file mapping or allocation, it maps each slice in one call.
class range_copier {
 public:
  struct pageable_sides {
    bool dst;
    bool src;
  };

  range_copier(pageable_sides sides, bool past_cache) noexcept
      : sides_{sides}, past_cache_{past_cache} {}

  void operator()(std::byte* dst, const std::byte* src, std::size_t bytes) noexcept {
    if (unmapped_.load(std::memory_order_relaxed)) {
      if (sides_.dst) {
        populate(dst, bytes, page_access::write);
      }
      if (sides_.src) {
        populate(src, bytes, page_access::read);
      }
      move(dst, src, bytes);
    } else if (bytes >= smallest_watched) {
      const long faults = page_faults_of_this_thread();
      move(dst, src, bytes);
      if (page_faults_of_this_thread() - faults >= telling_faults) {
        unmapped_.store(true, std::memory_order_relaxed);
      }
    } else {
      move(dst, src, bytes);
    }
  }

 private:
  static constexpr std::size_t smallest_watched = 256 * kib;
  static constexpr long telling_faults = 4;

  void move(std::byte* dst, const std::byte* src, std::size_t bytes) const noexcept {
    if (past_cache_) {
      copy_past_cache(dst, src, bytes);
    } else {
      std::memcpy(dst, src, bytes);
    }
  }

  pageable_sides sides_;
  bool past_cache_;
  std::atomic<bool> unmapped_{false};
};

}  // namespace gpuferry::detail
