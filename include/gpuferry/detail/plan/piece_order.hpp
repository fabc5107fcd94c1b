#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/pieces.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The pieces of a window by the addresses of one side, to within the length of an average piece.
/// It is a radix sort, since std::sort would take a tenth of the time of the copy.
[[nodiscard, gnu::noinline]] inline std::vector<contiguous_copy> in_address_order(
    const piece_list& pieces, const layout_window& part, bool of_dst) {
  constexpr int digit_bits = 8;
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  const std::size_t average = std::max<std::size_t>(pieces.bytes() / pieces.size(), 1);
  std::vector<contiguous_copy> sorted;
  sorted.reserve(part.bytes / average + 2);
  pieces.for_each_in(part, [&](const contiguous_copy& each) { sorted.push_back(each); });

  const address_range& all = of_dst ? pieces.overall().dst : pieces.overall().src;
  const auto bits_of = [](std::size_t value) { return static_cast<int>(std::bit_width(value)); };
  std::vector<contiguous_copy> spare(sorted.size());
  for (int shift = bits_of(average) - 1; shift < bits_of(all.end - all.begin);
       shift += digit_bits) {
    const auto digit_of = [&](const contiguous_copy& each) {
      return ((address_of(of_dst ? each.dst : each.src) - all.begin) >> shift) % digits;
    };
    std::array<std::size_t, digits> next{};
    for (const contiguous_copy& each : sorted) {
      ++next[digit_of(each)];
    }
    std::size_t before = 0;
    for (std::size_t& count : next) {
      before += std::exchange(count, before);
    }
    for (const contiguous_copy& each : sorted) {
      spare[next[digit_of(each)]++] = each;
    }
    sorted.swap(spare);
  }
  return sorted;
}

}  // namespace GPUFERRY_NAMESPACE::detail
