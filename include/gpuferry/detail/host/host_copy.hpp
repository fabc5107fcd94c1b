#pragma once

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <gpuferry/detail/bytes.hpp>

namespace gpuferry::detail {

inline constexpr std::size_t cache_line = 64;

/// `memcpy` that writes around the cache, which saves reading each destination line first.
inline void copy_non_temporal(std::byte* dst, const std::byte* src, std::size_t bytes) noexcept {
#if defined(__x86_64__)
  // NOLINTBEGIN(portability-simd-intrinsics)
  std::size_t done = std::min(bytes, round_up(address_of(dst), cache_line) - address_of(dst));
  std::memcpy(dst, src, done);
  for (; bytes - done >= cache_line; done += cache_line) {
    // The hardware does not prefetch into the next page.
    _mm_prefetch(reinterpret_cast<const char*>(src + std::min(done + 4 * kib, bytes)), _MM_HINT_T1);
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
  _mm_sfence();  // A release store does not order streaming stores.
  // NOLINTEND(portability-simd-intrinsics)
#else
  std::memcpy(dst, src, bytes);
#endif
}

}  // namespace gpuferry::detail
