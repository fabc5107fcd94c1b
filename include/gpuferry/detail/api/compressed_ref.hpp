#pragma once

#include <cstddef>
#include <cstdint>

#include <gpuferry/detail/api/arguments.hpp>
#include <gpuferry/detail/base/float_format.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Compressed values have no addresses. A `memory_ref` gives them ones that no memory has, as if
/// they lay there uncompressed, so that sizes and overlaps are checked as for any operand.
struct compressed_addresses {
  static constexpr std::uintptr_t mark = std::uintptr_t{1} << 60;

  /// Of the first value of an allocation. Values take less than twice its size.
  [[nodiscard]] static std::byte* start_of(const std::byte* allocated) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never dereferenced.
    return reinterpret_cast<std::byte*>(mark + 2 * address_of(allocated));
  }

  [[nodiscard]] static bool include(const memory_ref& side) noexcept {
    return side.owner != nullptr && address_of(side.data) >= mark;
  }
};

/// The parts of a compressed buffer start at multiples of this many values.
inline constexpr std::size_t compression_granularity = 1024;

/// What a caller counts a compressed buffer in.
struct part_unit {
  std::size_t bytes;
  std::size_t granularity = compression_granularity;
  const char* name = "elements";
};

/// Throws `invalid_argument` unless `count` units from `offset` are a part of `whole` that can be
/// copied.
[[nodiscard]] inline memory_ref compressed_part(memory_ref whole, std::size_t offset,
                                                std::size_t count, const part_unit& unit) {
  const std::size_t size = whole.bytes / unit.bytes;
  if (offset > size || count > size - offset) {
    throw_invalid_argument("gpuferry: a part of %zu %s at offset %zu is out of range of %zu %s",
                           count, unit.name, offset, size, unit.name);
  }
  if (count != 0 && (offset % unit.granularity != 0 ||
                     (count % unit.granularity != 0 && offset + count != size))) {
    throw_invalid_argument(
        "gpuferry: a part of a compressed buffer must start at a multiple of %zu %s, and end "
        "at one or at the end, but this has %zu %s at offset %zu",
        unit.granularity, unit.name, count, unit.name, offset);
  }
  whole.data += offset * unit.bytes;
  whole.bytes = count * unit.bytes;
  return whole;
}

}  // namespace GPUFERRY_NAMESPACE::detail
