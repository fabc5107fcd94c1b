#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/arguments.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The most axes that a copy may have once its contiguous ones are merged.
inline constexpr std::size_t max_axes = 32;

[[nodiscard]] constexpr std::size_t magnitude(std::ptrdiff_t stride) noexcept {
  return stride < 0 ? 0 - static_cast<std::size_t>(stride) : static_cast<std::size_t>(stride);
}

/// One side of a strided copy, as the caller gave it.
struct strided_ref {
  struct axis {
    std::size_t extent = 1;
    std::ptrdiff_t stride = 0;  ///< In bytes.
  };

  static constexpr std::size_t inline_axes = 8;  ///< More go on the heap.

  memory_ref memory;       ///< Its `data` is the first element, which need not be the lowest.
  bool flat = false;       ///< It has no shape, and takes the other side's in row-major order.
  bool is_vector = false;  ///< It matches a single row or column alike.
  std::size_t rank = 0;
  std::array<axis, inline_axes> inner_axes{};
  std::vector<axis> outer_axes{};

  /// Takes the axes outermost first, with strides in units of so many bytes. No strides stand for
  /// row-major order.
  template <class Extent, class Stride>
  [[nodiscard]] static strided_ref of(const memory_ref& first, std::span<const Extent> extents,
                                      std::span<const Stride> strides, std::size_t unit,
                                      std::size_t element_size) {
    strided_ref made{first};
    const bool empty = std::count(extents.begin(), extents.end(), Extent{0}) != 0;
    std::size_t packed = element_size;
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      const auto extent = static_cast<std::size_t>(extents[axis]);
      if (empty) {  // Its strides may be anything.
        made.add_outer_axis(extent, 0);
      } else if (strides.empty()) {
        made.add_outer_axis(extent, 1, std::exchange(packed, checked_bytes(extent, packed)));
      } else {
        made.add_outer_axis(extent, strides[axis], unit);
      }
    }
    return made;
  }

  /// The stride is in units of so many bytes. That of an axis of one element may be anything.
  void add_outer_axis(std::size_t extent, std::ptrdiff_t stride, std::size_t unit = 1) {
    const auto step =
        static_cast<std::ptrdiff_t>(extent > 1 ? checked_bytes(magnitude(stride), unit) : 0);
    (rank < inline_axes ? inner_axes[rank] : outer_axes.emplace_back()) = {
        extent, stride < 0 ? -step : step};
    ++rank;
  }

  /// Innermost first, and of one element beyond the rank.
  [[nodiscard]] axis operator[](std::size_t index) const noexcept {
    if (index >= rank) {
      return {};
    }
    return index < inline_axes ? inner_axes[index] : outer_axes[index - inline_axes];
  }

  [[nodiscard]] std::size_t bytes(std::size_t element_size) const {
    for (std::size_t index = 0; index < rank; ++index) {
      if ((*this)[index].extent == 0) {
        return 0;
      }
    }
    std::size_t total = element_size;
    for (std::size_t index = 0; index < rank; ++index) {
      total = checked_bytes((*this)[index].extent, total);
    }
    return total;
  }

  [[nodiscard, gnu::cold]] std::string extents_text() const {
    std::string text = format("%zu", (*this)[rank == 0 ? 0 : rank - 1].extent);
    for (std::size_t index = rank; index > 1; --index) {
      text += format(" x %zu", (*this)[index - 2].extent);
    }
    return text;
  }

  [[nodiscard]] strided_ref without_unit_axes() const {
    strided_ref fewer{memory};
    for (std::size_t index = 0; index < rank; ++index) {
      if ((*this)[index].extent != 1) {
        fewer.add_outer_axis((*this)[index].extent, (*this)[index].stride);
      }
    }
    return fewer;
  }

  void take_shape_of(const strided_ref& other, std::size_t element_size) {
    if (memory.bytes != other.bytes(element_size)) {
      throw_invalid_argument(
          "gpuferry: copy needs equal sizes, but one side has extents %s and the other %zu "
          "elements",
          other.extents_text().c_str(), memory.bytes / element_size);
    }
    flat = false;
    for (std::size_t stride = memory.bytes == 0 ? 0 : element_size; rank < other.rank;
         stride *= other[rank - 1].extent) {
      add_outer_axis(other[rank].extent, 1, stride == 0 ? 1 : stride);
    }
  }

  /// The memory from the lowest element to the end of the highest. There must be some.
  [[nodiscard]] memory_ref footprint(std::size_t element_size) const {
    memory_ref all = memory;
    all.bytes = element_size;
    for (std::size_t index = 0; index < rank; ++index) {
      const auto [extent, stride] = (*this)[index];
      const std::size_t more = stride == 0 ? 0 : checked_bytes(extent - 1, magnitude(stride));
      all.bytes = checked_bytes(all.bytes + more, 1);
      if (stride < 0 && all.data != nullptr) {
        if (more >= address_of(all.data)) {
          throw_invalid_argument("gpuferry: the negative stride of %td bytes runs below address 0",
                                 stride);
        }
        all.data -= more;
        all.descends = true;
      }
    }
    return all;
  }
};

/// The two sides of a strided copy.
struct strided_endpoints {
  strided_ref dst;
  strided_ref src;
  std::size_t element_size;
};

struct batch;
struct call_context;

/// Runs a batch that has pairs with a compressed side. Only such a pair brings it, so that other
/// batches compile none of the codec.
using compressed_batch_runner = void (*)(const batch& pieces, const call_context& call);

/// What a `copy_pair` holds.
struct pair_ref {
  endpoints both;
  std::vector<strided_endpoints> views{};  ///< None, or one that takes the place of `both`.
  compressed_batch_runner compressed = nullptr;
};

/// Borrows an array of objects that each are a `pair_ref` and no more, as a `copy_pair` is.
struct pair_list {
  const void* pairs;
  std::size_t count;

  [[nodiscard]] const pair_ref& operator[](std::size_t index) const noexcept {
    return *reinterpret_cast<const pair_ref*>(static_cast<const std::byte*>(pairs) +
                                              index * sizeof(pair_ref));
  }

  [[nodiscard]] bool has_views() const noexcept {
    std::size_t index = 0;
    while (index < count && (*this)[index].views.empty()) {
      ++index;
    }
    return index < count;
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
