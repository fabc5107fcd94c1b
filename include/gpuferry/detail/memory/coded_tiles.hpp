#pragma once

#include <cstddef>
#include <cstring>

#include <gpuferry/detail/base/bytes.hpp>
#include <gpuferry/detail/cuda/codec_arguments.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The fixed parts of some tiles, end to end in host memory that no GPU is using.
struct coded_tiles {
  kernel::tile_format format;
  std::byte* data;
  std::size_t count;

  [[nodiscard]] std::size_t fixed_bytes() const noexcept { return count * format.fixed_bytes(); }

  /// Makes them safe to decode.
  void clear_headers() const noexcept {
    for (std::size_t tile = 0; tile < count; ++tile) {
      set_header(tile, {});
    }
  }

  [[nodiscard]] std::size_t spilled_bytes() const noexcept {
    std::size_t sum = 0;
    for (std::size_t tile = 0; tile < count; ++tile) {
      sum += header_of(tile).spilled_bytes();
    }
    return sum;
  }

  /// Moves what they have spilled to `to`, end to end, and gives its size. Their addresses count
  /// from `origin`, before and after.
  std::size_t gather_spills(std::byte* to, std::uintptr_t origin) const noexcept {
    std::byte* next = to;
    for (std::size_t tile = 0; tile < count; ++tile) {
      const kernel::tile_header old = header_of(tile);
      if (const kernel::u32 bytes = old.spilled_bytes(); bytes != 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel wrote the address.
        std::memmove(next, reinterpret_cast<const std::byte*>(origin + old.spill()), bytes);
        set_header(
            tile, kernel::tile_header::of(old.lowest_exponent(), bytes, address_of(next) - origin));
        next += bytes;
      }
    }
    return static_cast<std::size_t>(next - to);
  }

 private:
  [[nodiscard]] std::byte* header_at(std::size_t tile) const noexcept {
    return data + tile * format.fixed_bytes() + format.header_offset();
  }

  [[nodiscard]] kernel::tile_header header_of(std::size_t tile) const noexcept {
    kernel::tile_header found{};
    std::memcpy(&found, header_at(tile), sizeof found);
    return found;
  }

  void set_header(std::size_t tile, const kernel::tile_header& header) const noexcept {
    std::memcpy(header_at(tile), &header, sizeof header);
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
