#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gpuferry::detail {

/// Data to verify a link with. No byte is 0 or 255, which is what a dead link leaves or returns.
inline void write_sample(std::span<std::byte> sample, std::uint64_t seed) noexcept {
  for (std::byte& next : sample) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    next = static_cast<std::byte>(1 + (seed >> 57));
  }
}

}  // namespace gpuferry::detail
