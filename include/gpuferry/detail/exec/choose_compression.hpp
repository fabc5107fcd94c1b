#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/cuda/codec_arguments.hpp>
#include <gpuferry/detail/plan/choose_path.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What rules compression out before the route is looked at, or null.
[[nodiscard]] inline sentence why_not_compressed(const memory_ref& dst, const memory_ref& src,
                                                 float_format type, const copy_options& options,
                                                 std::size_t worthwhile_from) noexcept {
  if (type == float_format::none) {
    return declined::type;
  }
  if ((address_of(dst.data) | address_of(src.data)) % kernel::tile_format{type}.value_bytes() !=
      0) {
    return declined::unaligned;
  }
  if (src.bytes < worthwhile_from) {
    return declined::small;
  }
  if (options.priority == priority::urgent) {
    return declined::urgent;
  }
  return options.kernels == kernels::never ? declined::no_kernels : nullptr;
}

/// Cuts the fixed parts of some tiles evenly, for slots that hold at most `capacity` tiles in all.
[[nodiscard]] inline chunk_plan chunking_of_tiles(const tuning::pipeline& tuned,
                                                  kernel::tile_format format, std::size_t tiles,
                                                  std::size_t capacity, priority level) noexcept {
  constexpr std::size_t aligned_tiles = 16;
  constexpr std::size_t fewest_slots = 4;
  const std::size_t pitch = format.fixed_bytes();
  const std::size_t largest = level == priority::background
                                  ? std::min(tuning::background_chunk, tuned.largest_chunk)
                                  : tuned.largest_chunk;
  const std::size_t most = std::min(
      std::clamp(tiles * pitch / tuned.chunks, std::min(tuned.smallest_chunk, largest), largest) /
          pitch,
      tiles <= capacity ? tiles : capacity / fewest_slots - aligned_tiles);
  const std::size_t chunk = round_up(ceil_div(tiles, ceil_div(tiles, most)), aligned_tiles);
  const std::size_t slots = tiles <= capacity ? tuned.max_slots : capacity / chunk;
  return {tiles * pitch, chunk * pitch, std::min(slots, tuned.max_slots)};
}

/// The SMs that keep up with a link, when it carries the smallest tiles.
[[nodiscard]] inline unsigned sms_for_codec(double link_rate) noexcept {
  return static_cast<unsigned>(ceil_div(static_cast<std::size_t>(link_rate),
                                        static_cast<std::size_t>(tuning::link_rate_per_coding_sm)));
}

}  // namespace GPUFERRY_NAMESPACE::detail
