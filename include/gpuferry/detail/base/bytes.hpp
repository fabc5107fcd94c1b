#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <gpuferry/detail/base/errors.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline constexpr std::size_t kib = std::size_t{1} << 10;
inline constexpr std::size_t mib = std::size_t{1} << 20;
inline constexpr std::size_t gib = std::size_t{1} << 30;

[[nodiscard]] constexpr std::size_t ceil_div(std::size_t value, std::size_t divisor) noexcept {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

[[nodiscard]] constexpr std::size_t round_up(std::size_t value, std::size_t unit) noexcept {
  return ceil_div(value, unit) * unit;
}

[[nodiscard]] inline std::uintptr_t address_of(const void* pointer) noexcept {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

[[nodiscard]] inline bool overlap(const void* a, std::size_t a_bytes, const void* b,
                                  std::size_t b_bytes) noexcept {
  return address_of(a) < address_of(b) + b_bytes && address_of(b) < address_of(a) + a_bytes;
}

/// The smallest range of addresses that holds some others.
struct address_range {
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;

  [[nodiscard]] static address_range of(const void* data, std::size_t bytes) noexcept {
    return {address_of(data), address_of(data) + bytes};
  }

  void include(const address_range& other) noexcept {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }

  [[nodiscard]] bool overlaps(const address_range& other) const noexcept {
    return begin < other.end && other.begin < end;
  }
};

/// The size of `count` elements. Results fit `ptrdiff_t`, so rounding them up cannot overflow.
[[nodiscard]] inline std::size_t checked_bytes(std::size_t count, std::size_t element_size) {
  if (count > static_cast<std::size_t>(PTRDIFF_MAX) / element_size) {
    throw_invalid_argument("gpuferry: the size of %zu elements of %zu bytes overflows", count,
                           element_size);
  }
  return count * element_size;
}

/// A transfer cut into equal chunks (the last may be short) that take turns in some slots.
struct chunk_plan {
  static constexpr std::size_t max_slots = 16;

  std::size_t total;
  std::size_t chunk;
  std::size_t slots = 1;

  [[nodiscard]] static chunk_plan whole(std::size_t total) noexcept { return {total, total}; }

  [[nodiscard]] std::size_t count() const noexcept { return ceil_div(total, chunk); }
  [[nodiscard]] std::size_t offset_of(std::size_t index) const noexcept { return index * chunk; }
  [[nodiscard]] std::size_t size_of(std::size_t index) const noexcept {
    return std::min(chunk, total - offset_of(index));
  }
  [[nodiscard]] std::size_t slot_of(std::size_t index) const noexcept { return index % slots; }
  [[nodiscard]] std::size_t slot_offset_of(std::size_t index) const noexcept {
    return slot_of(index) * chunk;
  }

  [[nodiscard]] std::size_t slot_bytes() const noexcept { return std::min(total, slots * chunk); }

  /// The same transfer in `wanted` chunks, or as few as slots of `capacity` bytes in all allow.
  [[nodiscard]] chunk_plan in_fewer_chunks(std::size_t wanted,
                                           std::size_t capacity) const noexcept {
    const std::size_t least_slots = total > 2 * capacity ? 4 : 2;
    const std::size_t larger =
        std::min(round_up(ceil_div(total, wanted), 4 * kib), capacity / least_slots);
    return larger <= chunk ? *this
                           : chunk_plan{total, larger, std::min(capacity / larger, max_slots)};
  }

  /// The same transfer through slots of `capacity` bytes in all.
  [[nodiscard]] chunk_plan within(std::size_t capacity) const noexcept {
    const std::size_t fewer = std::min<std::size_t>(slots, 4);
    return slot_bytes() <= capacity ? *this : chunk_plan{total, capacity / fewer, fewer};
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
