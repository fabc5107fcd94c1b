#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/bytes.hpp>

namespace gpuferry::detail {

/// A transfer cut into equal chunks (the last may be short) that take turns in a ring's slots.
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
  [[nodiscard]] std::size_t ring_offset_of(std::size_t index) const noexcept {
    return slot_of(index) * chunk;
  }

  [[nodiscard]] std::size_t ring_bytes() const noexcept { return std::min(total, slots * chunk); }

  /// The same transfer through a ring of `capacity` bytes.
  [[nodiscard]] chunk_plan within(std::size_t capacity) const noexcept {
    const std::size_t fewer = std::min<std::size_t>(slots, 4);
    return ring_bytes() <= capacity ? *this : chunk_plan{total, capacity / fewer, fewer};
  }
};

}  // namespace gpuferry::detail
