#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/paths/box_cargo.hpp>
#include <gpuferry/detail/planning/box_conflicts.hpp>
#include <gpuferry/detail/request.hpp>

namespace gpuferry::detail {

/// One side of a strided copy, as the caller gave it.
struct strided_ref {
  memory_ref memory;
  bool flat = false;  ///< It has no shape, and takes the other side's in row-major order.
  std::size_t rank = 0;
  std::array<std::size_t, most_axes> extents{};  ///< Innermost first; 1 beyond the rank.
  std::array<std::size_t, most_axes> strides{};  ///< In bytes.

  void add_outer_axis(std::size_t extent, std::size_t stride) noexcept {
    extents[rank] = extent;
    strides[rank++] = stride;
  }

  [[nodiscard]] std::size_t extent(std::size_t axis) const noexcept {
    return axis < rank ? extents[axis] : 1;
  }

  [[nodiscard]] std::size_t bytes(std::size_t element_size) const {
    if (std::find(extents.begin(), extents.begin() + rank, 0) != extents.begin() + rank) {
      return 0;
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
      refuse(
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

/// The elements of two sides with equal extents, as one box.
[[nodiscard]] inline box box_of(const strided_ref& dst, const strided_ref& src,
                                std::size_t element_size) {
  box shape{dst.memory.data, src.memory.data, element_size, std::max(dst.rank, src.rank)};
  for (std::size_t axis = 0; axis < shape.rank; ++axis) {
    if (dst.extent(axis) != src.extent(axis)) {
      refuse("gpuferry: copy needs equal extents, but the destination has %s and the source %s",
             dst.extents_text().c_str(), src.extents_text().c_str());
    }
    shape.storage[axis] = {dst.extent(axis), dst.strides[axis], src.strides[axis]};
  }
  return shape;
}

[[gnu::noinline]] inline void copy_strided(strided_ref dst, strided_ref src,
                                           std::size_t element_size, const request& asked) {
  if (dst.flat) {
    dst.take_shape_of(src, element_size);
  } else if (src.flat) {
    src.take_shape_of(dst, element_size);
  }
  const box given = box_of(dst, src, element_size);
  const std::size_t bytes = src.bytes(element_size);
  if (bytes == 0) {
    return;
  }
  dst.measure(element_size);
  src.measure(element_size);
  box shape = given.simplified(&box::axis::dst_stride);
  if (shape.rank == 0) {
    return copy_flat({dst.memory, src.memory}, asked);
  }
  places found;
  serve(
      asked,
      [&](const queue* stream, process_state& state) {
        operand& to =
            found.dst.emplace(describe_scattered(dst.memory, "destination", stream, state));
        operand& from = found.src.emplace(describe_scattered(src.memory, "source", stream, state));
        require_no_conflict(shape);
        if (from.on_host() && !to.on_host()) {  // The host's side is the one to visit in order.
          shape = shape.simplified(&box::axis::src_stride);
        }
        to.bytes = from.bytes = bytes;
        transfer planned{to, from, stream, asked.options, state, make_recycled<box_cargo>(shape)};
        asked.carry_out(planned);
      },
      [&] { found.rethrow("strided copy", bytes, "bytes"); });
}

}  // namespace gpuferry::detail
