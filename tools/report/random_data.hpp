#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>

namespace machine_report {

/// Each end's data starts this much further into one random sequence.
inline constexpr std::size_t data_stride = 4096;

inline void randomise(std::span<unsigned char> bytes) {
  std::mt19937_64 random{std::random_device{}()};
  for (std::size_t done = 0; done < bytes.size(); done += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[done], &word, std::min(sizeof word, bytes.size() - done));
  }
}

}  // namespace machine_report
