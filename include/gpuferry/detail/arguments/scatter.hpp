#pragma once

#include <cstddef>

namespace gpuferry::detail {

/// What the planner needs to know of a transfer that is not one contiguous range.
struct layout_stats {
  std::size_t pieces = 0;
  std::size_t driver_copies = 0;  ///< Fewer than the pieces where rows go in 2D copies.
  std::size_t word = 1;           ///< The widest access, up to 16 bytes, that every piece allows.
  bool rows = false;
  bool dst_contiguous = false;
  bool src_contiguous = false;
};

/// The widest access that suits all the addresses and sizes whose bits are gathered in `bits`.
[[nodiscard]] constexpr std::size_t widest_word(std::size_t bits) noexcept {
  bits |= 16;
  return bits & (~bits + 1);
}

/// Part of a transfer, counted as if its pieces lay end to end. Where `dst` or `src` is set, it
/// takes the place of that side, and holds just these bytes, packed.
struct layout_window {
  std::size_t offset;
  std::size_t bytes;
  std::byte* dst = nullptr;
  const std::byte* src = nullptr;
};

}  // namespace gpuferry::detail
