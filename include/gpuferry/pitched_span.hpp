#pragma once

/// \file
/// Views of 2D and 3D arrays with padded rows, and of boxes within them.

#include <gpuferry/version.hpp>

#include <cstddef>

#include <gpuferry/operand.hpp>

namespace GPUFERRY_NAMESPACE {

/// The size of a 2D or 3D array in elements, and its spacing in bytes, where 0 means no padding.
struct pitched_layout {
  std::size_t width = 0;              ///< The elements in a row.
  std::size_t height = 1;             ///< The rows in a slice.
  std::size_t depth = 1;              ///< The number of slices.
  std::size_t pitch_bytes = 0;        ///< From one row to the next, as from `cudaMallocPitch`.
  std::size_t slice_pitch_bytes = 0;  ///< From one slice of `height` rows to the next.
};

/// The first element of a box within a `pitched_span`.
struct box_origin {
  std::size_t x = 0;  ///< The element within its row.
  std::size_t y = 0;  ///< The row within its slice.
  std::size_t z = 0;  ///< The slice.
};

/// The size of a box, in elements.
struct box_extent {
  std::size_t width = 0;   ///< The elements in a row.
  std::size_t height = 1;  ///< The rows in a slice.
  std::size_t depth = 1;   ///< The number of slices.
};

namespace detail {

/// The bytes that `count` things of `size` bytes cover at that pitch, which 0 sets to `size`.
[[nodiscard]] inline std::size_t spaced(std::size_t count, std::size_t size, std::size_t& pitch,
                                        const char* what) {
  pitch = pitch == 0 ? size : pitch;
  if (pitch < size) {
    throw_invalid_argument("gpuferry: a %s pitch of %zu bytes is under the %s width of %zu bytes",
                           what, pitch, what, size);
  }
  return count == 0 || size == 0 ? 0 : checked_bytes(checked_bytes(count - 1, pitch) + size, 1);
}

}  // namespace detail

/// Borrows a 2D or 3D array in any kind of memory, as returned by `pitched`.
///
/// Its extents, outermost first, are depth × height × width. Copies never write its padding.
template <class T>
class pitched_span {
 public:
  using element_type = T;  ///< The type of the elements, which may be const.

  /// An empty view.
  pitched_span() = default;

  /// Converts a writable view to a const one.
  template <detail::adds_const<T> U>
  // NOLINTNEXTLINE(google-explicit-constructor)
  pitched_span(const pitched_span<U>& other) noexcept
      : memory_{detail::access::contents(other)}, layout_{other.layout()} {}

  /// The first element.
  [[nodiscard]] T* data() const noexcept { return reinterpret_cast<T*>(memory_.data); }
  /// The elements in a row.
  [[nodiscard]] std::size_t width() const noexcept { return layout_.width; }
  /// The rows in a slice.
  [[nodiscard]] std::size_t height() const noexcept { return layout_.height; }
  /// The number of slices.
  [[nodiscard]] std::size_t depth() const noexcept { return layout_.depth; }

  /// The layout, with both pitches filled in.
  [[nodiscard]] const pitched_layout& layout() const noexcept { return layout_; }

  /// Views the box of size `extent` at `origin`. Throws `invalid_argument` unless it is all inside.
  [[nodiscard]] pitched_span box(const box_origin& origin, const box_extent& extent) const {
    const auto require_inside = [](std::size_t start, std::size_t count, std::size_t size,
                                   const char* axis) {
      if (start > size || count > size - start) {
        detail::throw_invalid_argument(
            "gpuferry: a box of %s %zu at offset %zu is out of range of a %s of %zu", axis, count,
            start, axis, size);
      }
    };
    require_inside(origin.x, extent.width, width(), "width");
    require_inside(origin.y, extent.height, height(), "height");
    require_inside(origin.z, extent.depth, depth(), "depth");
    pitched_span part = *this;
    part.layout_ = {extent.width, extent.height, extent.depth, layout_.pitch_bytes,
                    layout_.slice_pitch_bytes};
    if (extent.width != 0 && extent.height != 0 && extent.depth != 0) {
      const std::size_t skipped = origin.x * sizeof(T) + origin.y * layout_.pitch_bytes +
                                  origin.z * layout_.slice_pitch_bytes;
      part.memory_.data += skipped;
      part.memory_.bytes -= skipped;
    }
    return part;
  }

 private:
  friend detail::access;

  pitched_span(const detail::memory_ref& memory, const pitched_layout& layout)
      : memory_{memory}, layout_{layout} {
    const std::size_t row = detail::checked_bytes(layout.width, sizeof(T));
    const std::size_t slice = detail::spaced(layout.height, row, layout_.pitch_bytes, "row");
    if (layout.slice_pitch_bytes == 0 && slice != 0) {
      layout_.slice_pitch_bytes = detail::checked_bytes(layout.height, layout_.pitch_bytes);
    }
    const std::size_t all = detail::spaced(layout.depth, slice, layout_.slice_pitch_bytes, "slice");
    if (all > memory.bytes) {
      detail::throw_invalid_argument(
          "gpuferry: a pitched view of %zu bytes is out of range of its %zu bytes", all,
          memory.bytes);
    }
  }

  [[nodiscard]] const detail::memory_ref& contents() const noexcept { return memory_; }

  detail::memory_ref memory_;
  pitched_layout layout_;
};

/// Views any operand as a 2D or 3D array. Throws `invalid_argument` if the layout does not fit it.
template <copy_operand R>
[[nodiscard]] pitched_span<detail::element_t<R>> pitched(R&& memory, const pitched_layout& layout) {
  static_assert(!detail::temporary_owner<R>, "gpuferry: a view of a temporary would dangle");
  return detail::access::make<pitched_span<detail::element_t<R>>>(detail::refer_to<R>(memory),
                                                                  layout);
}

GPUFERRY_DETAIL_HINT(pitched, pass_the_memory_then_a_pitched_layout, detail::hint::anything,
                     const pitched_layout&);

}  // namespace GPUFERRY_NAMESPACE
