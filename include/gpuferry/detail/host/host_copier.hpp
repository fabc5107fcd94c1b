#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/host/host_memory.hpp>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace GPUFERRY_NAMESPACE::detail {

// NOLINTBEGIN(portability-simd-intrinsics)

/// Copies pieces with the CPU. If it is `non_temporal`, long pieces are written around the cache,
/// which saves reading each destination line first. They are complete once it has been destroyed.
class host_copier {
 public:
  explicit host_copier(bool non_temporal) noexcept : non_temporal_{non_temporal} {}

  host_copier(const host_copier&) = delete;
  host_copier& operator=(const host_copier&) = delete;

  ~host_copier() {
    if (non_temporal_) {
      fence();
    }
  }

  void copy(std::byte* dst, const std::byte* src, std::size_t bytes) const noexcept {
    if (non_temporal_ && bytes >= tuning::uncached_piece_from) {
      copy_non_temporal(dst, src, bytes);
    } else {
      std::memcpy(dst, src, bytes);
    }
  }

 private:
  /// A release store does not order non-temporal stores.
  static void fence() noexcept {
#if defined(__x86_64__)
    _mm_sfence();
#endif
  }

  [[gnu::noinline]] static void copy_non_temporal(std::byte* dst, const std::byte* src,
                                                  std::size_t bytes) noexcept {
#if defined(__x86_64__)
    std::size_t done = std::min(bytes, round_up(address_of(dst), cache_line) - address_of(dst));
    std::memcpy(dst, src, done);
    for (; bytes - done >= cache_line; done += cache_line) {
      // The hardware does not prefetch into the next page.
      _mm_prefetch(reinterpret_cast<const char*>(src + std::min(done + 4 * kib, bytes)),
                   _MM_HINT_T1);
      const auto* from = reinterpret_cast<const __m128i*>(src + done);
      auto* to = reinterpret_cast<__m128i*>(dst + done);
      const __m128i a = _mm_loadu_si128(from);
      const __m128i b = _mm_loadu_si128(from + 1);
      const __m128i c = _mm_loadu_si128(from + 2);
      const __m128i d = _mm_loadu_si128(from + 3);
      _mm_stream_si128(to, a);
      _mm_stream_si128(to + 1, b);
      _mm_stream_si128(to + 2, c);
      _mm_stream_si128(to + 3, d);
    }
    std::memcpy(dst + done, src + done, bytes - done);
#else
    std::memcpy(dst, src, bytes);
#endif
  }

  bool non_temporal_;
};

// NOLINTEND(portability-simd-intrinsics)

}  // namespace GPUFERRY_NAMESPACE::detail
