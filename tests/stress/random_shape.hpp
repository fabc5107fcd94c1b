#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "scatter/shape.hpp"
#include "scatter/view_pair.hpp"

namespace gpuferry_test {

/// Pieces within `size` bytes of both sides. Some are empty, some merge and some share a source.
inline shape random_pieces(std::mt19937_64& random, std::size_t size) {
  const std::size_t most = 1 + random() % (random() % 3 == 0 ? 200 : 8);
  const std::size_t longest = std::max<std::size_t>(size / most >> random() % 4, 1);
  shape result;
  gf::piece last{0, 0, 0};
  while (result.pieces.size() < most) {
    const bool follows = random() % 4 == 0;
    const std::size_t count = random() % (longest + 1);
    const gf::piece next{last.dst_offset + last.count + (follows ? 0 : random() % 20),
                         follows ? last.src_offset + last.count : random() % (size - count + 1),
                         count};
    if (std::max(next.dst_offset, next.src_offset) + count > size) break;
    last = result.pieces.emplace_back(next);
  }
  if (random() % 2 == 0) std::shuffle(result.pieces.begin(), result.pieces.end(), random);
  return result;
}

/// A box within `size` bytes of both sides, which must be at least 4 KiB.
inline shape random_box(std::mt19937_64& random, std::size_t size) {
  const std::size_t unit = std::size_t{1} << random() % 5;
  box_copy box{0, 1 + random() % 12, 1 + random() % 3, {}, {}};
  const std::size_t room = size / unit / (box.height * box.depth + 1);
  box.width = unit * (1 + (random() % (room - 4) >> random() % 8));
  for (box_layout* side : {&box.dst, &box.src}) {
    const std::size_t pitch = box.width + unit * (random() % 3);
    *side = {unit * (random() % room), pitch, pitch * box.height + unit * (random() % 3)};
  }
  return rows_of(box);
}

/// Views with their axes in any order and direction, between bytes `first` and `end` of both sides.
/// There must be 512 or more.
inline view_pair random_views(std::mt19937_64& random, std::size_t first, std::size_t end) {
  const std::size_t element = std::array<std::size_t, 6>{1, 2, 3, 4, 8, 16}[random() % 6];
  const std::size_t skipped = (first + element - 1) / element;
  std::size_t room = (end / element - skipped - 2) / 2;  // Padding may double the size.
  std::vector<std::size_t> extents(1 + random() % 4);
  for (std::size_t& extent : extents) {
    extent = 1 + random() % (&extent == &extents.back()
                                 ? room
                                 : std::min<std::size_t>(room, 2U << random() % 7));
    room /= extent;
  }
  const auto arrange = [&] {
    arrangement how{std::vector<std::size_t>(extents.size()),
                    random() % 3 == 0 ? static_cast<unsigned>(random()) : 0, random() % 2,
                    skipped + random() % 3};
    std::iota(how.order.begin(), how.order.end(), std::size_t{0});
    if (random() % 3 != 0) std::shuffle(how.order.begin(), how.order.end(), random);
    return how;
  };
  const arrangement dst = arrange();
  return {element, extents, dst, arrange()};
}

}  // namespace gpuferry_test
