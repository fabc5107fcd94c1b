#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/plan/box.hpp>

// How a box that no kernel moves is arranged to take the fewest copies by the driver.
namespace GPUFERRY_NAMESPACE::detail {

/// The sides whose strides the driver meets. The other, if any, lies packed in staging.
enum class driver_sides { both, dst, src };

/// The same elements, in an order that suits 2D copies.
struct driver_order {
  box shape;
  std::size_t copies = 0;

  /// First come the axes that lengthen the driver's rows, and then the longest run of axes along
  /// which those rows ascend at one pitch.
  [[gnu::noinline]] driver_order(const box& given, driver_sides seen) noexcept {
    const box::side first = seen == driver_sides::src ? box::src_side : box::dst_side;
    const box::side second = seen == driver_sides::dst ? box::dst_side : box::src_side;
    const auto follows = [&](const box::axis& outer, const box::axis& inner) {
      return outer.*first == times(inner.extent, inner.*first) &&
             outer.*second == times(inner.extent, inner.*second);
    };
    shape = given.simplified(first);
    box::axis* rest = shape.storage.data();
    box::axis* const end = rest + shape.rank;

    box::axis row{shape.row_bytes, 1, 1};
    for (box::axis* each = rest; each != end; ++each) {
      if (follows(*each, row)) {
        row.extent *= each->extent;
        std::rotate(rest++, each, each + 1);
      }
    }
    std::span<box::axis> longest{rest, 0};
    std::size_t height = 1;
    for (box::axis* next = rest; next != end;) {
      box::axis* const start = next;
      box::axis joined = *start;
      for (++next; next != end && follows(*next, joined); ++next) {
        joined.extent *= next->extent;
      }
      if (std::min(joined.*first, joined.*second) >= times(row.extent, 1) &&
          joined.extent > height) {
        longest = {start, next};
        height = joined.extent;
      }
    }
    std::rotate(rest, longest.data(), longest.data() + longest.size());
    copies = shape.bytes() / row.extent / height;
  }
};

/// A box in two steps, for when its sides have no long axis in common that suits the driver. What
/// its source reads goes to a buffer in the source's own order, each byte once, and the CPU takes
/// the elements from there. The buffer needs at most as many bytes as the box has.
struct repacked_box {
  box fetch;  ///< From the source to the buffer.
  box place;  ///< From the buffer to the destination.

  [[gnu::noinline]] repacked_box(const box& given, std::byte* buffer) noexcept
      : place{given.simplified(box::src_side)} {
    fetch = {buffer, place.src, place.row_bytes};
    place.src = buffer;
    for (box::axis& each : std::span{place.storage}.first(place.rank)) {
      if (fetch.rank == 0 && magnitude(each.src_stride) <= fetch.row_bytes) {
        fetch.row_bytes += (each.extent - 1) * magnitude(each.src_stride);
      } else {
        const std::ptrdiff_t packed = times(fetch.bytes(), 1);
        fetch.add_outer_axis({each.extent, packed, each.src_stride});
        each.src_stride = packed;
      }
    }
  }
};

/// How many copies by the driver some boxes take, in each way that they could go.
struct driver_copies {
  std::size_t direct = 0;
  std::size_t packed = 0;    ///< With the host's side in staging, if just one side is the host's.
  std::size_t repacked = 0;  ///< As `repacked_box`es, with what their host functions cost.

  void add(const box& shape, bool dst_on_host) noexcept {
    const std::size_t stores = dst_on_host ? 0 : driver_order{shape, driver_sides::dst}.copies;
    direct += driver_order{shape, driver_sides::both}.copies;
    packed += dst_on_host ? driver_order{shape, driver_sides::src}.copies : stores;
    repacked += driver_order{repacked_box{shape, nullptr}.fetch, driver_sides::src}.copies +
                stores + tuning::calls_like_a_host_function;
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
