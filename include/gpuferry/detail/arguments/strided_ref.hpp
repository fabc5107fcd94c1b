#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/bytes.hpp>

namespace gpuferry::detail {

inline constexpr std::size_t max_axes = 8;

/// One side of a strided copy, as the caller gave it.
struct strided_ref {
  memory_ref memory;
  bool flat = false;  ///< It has no shape, and takes the other side's in row-major order.
  std::size_t rank = 0;
  std::array<std::size_t, max_axes> extents{};  ///< Innermost first; 1 beyond the rank.
  std::array<std::size_t, max_axes> strides{};  ///< In bytes.

  void add_outer_axis(std::size_t extent, std::size_t stride) noexcept {
    extents[rank] = extent;
    strides[rank++] = stride;
  }

  [[nodiscard]] std::size_t extent(std::size_t axis) const noexcept {
    return axis < rank ? extents[axis] : 1;
  }

  [[nodiscard]] std::size_t bytes(std::size_t element_size) const {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (extents[axis] == 0) {
        return 0;
      }
    }
    std::size_t total = element_size;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      total = checked_bytes(extents[axis], total);
    }
    return total;
  }

  [[nodiscard, gnu::cold]] std::string extents_text() const {
    std::string text = format("%zu", extent(rank == 0 ? 0 : rank - 1));
    for (std::size_t axis = rank; axis > 1; --axis) {
      text += format(" x %zu", extents[axis - 2]);
    }
    return text;
  }

  void take_shape_of(const strided_ref& other, std::size_t element_size) {
    if (memory.bytes != other.bytes(element_size)) {
      throw_invalid_argument(
          "gpuferry: copy needs equal sizes, but one side has extents %s and the other %zu "
          "elements",
          other.extents_text().c_str(), memory.bytes / element_size);
    }
    for (std::size_t stride = element_size; rank < other.rank; stride *= extents[rank - 1]) {
      add_outer_axis(other.extents[rank], stride);
    }
  }

  /// Sets `memory.bytes` to what the elements span. There must be some.
  void measure(std::size_t element_size) {
    memory.bytes = element_size;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      const std::size_t more =
          strides[axis] == 0 ? 0 : checked_bytes(extents[axis] - 1, strides[axis]);
      memory.bytes = checked_bytes(memory.bytes + more, 1);
    }
  }
};

}  // namespace gpuferry::detail
