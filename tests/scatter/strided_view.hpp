#pragma once

#include <array>
#include <cstddef>

namespace gpuferry_test {

/// The least that counts as shaped like mdspan. Strides are in elements.
template <class T, std::size_t Rank>
struct strided_view {
  T* first;
  std::array<std::size_t, Rank> extents;
  std::array<std::size_t, Rank> strides;

  [[nodiscard]] T* data_handle() const { return first; }
  [[nodiscard]] static constexpr std::size_t rank() { return Rank; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return extents[axis]; }
  [[nodiscard]] std::size_t stride(std::size_t axis) const { return strides[axis]; }

  /// The offset of the element that comes `index`th in row-major order.
  [[nodiscard]] std::size_t offset_of(std::size_t index) const {
    std::size_t offset = 0;
    for (std::size_t axis = Rank; axis-- > 0; index /= extents[axis]) {
      offset += index % extents[axis] * strides[axis];
    }
    return offset;
  }
};

}  // namespace gpuferry_test
