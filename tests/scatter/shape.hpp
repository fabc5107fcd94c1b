#pragma once

// Which bytes a scattered or strided copy moves, and the host model of moving them.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>
#include <ostream>
#include <random>
#include <vector>

#include "support/memory.hpp"

namespace gpuferry_test {

/// Where a box lies in one side's memory, in bytes.
struct box_layout {
  std::size_t offset;
  std::size_t pitch;
  std::size_t slice_pitch;
};

struct box_copy {
  std::size_t width;
  std::size_t height;
  std::size_t depth;
  box_layout dst;
  box_layout src;
};

struct shape {
  std::vector<gf::piece> pieces;  ///< In bytes. For a box, its rows.
  std::optional<box_copy> box{};

  [[nodiscard]] std::size_t payload() const {
    std::size_t sum = 0;
    for (const gf::piece& each : pieces) sum += each.count;
    return sum;
  }

  /// The end of the last piece on one side.
  [[nodiscard]] std::size_t reach(std::size_t gf::piece::*offset) const {
    std::size_t end = 0;
    for (const gf::piece& each : pieces) end = std::max(end, each.*offset + each.count);
    return end;
  }

  void apply(bytes& dst, const bytes& src) const {
    for (const gf::piece& each : pieces) {
      std::memcpy(dst.data() + each.dst_offset, src.data() + each.src_offset, each.count);
    }
  }

  friend std::ostream& operator<<(std::ostream& out, const shape& shown) {
    if (!shown.box) return out << shown.pieces.size() << " pieces, " << shown.payload() << " bytes";
    out << "box " << shown.box->width << 'x' << shown.box->height << 'x' << shown.box->depth;
    for (const box_layout& side : {shown.box->dst, shown.box->src}) {
      out << " (+" << side.offset << ", " << side.pitch << ", " << side.slice_pitch << ')';
    }
    return out;
  }
};

inline shape rows_of(const box_copy& box) {
  shape result{{}, box};
  for (std::size_t z = 0; z < box.depth; ++z) {
    for (std::size_t y = 0; y < box.height; ++y) {
      const auto row = [&](box_layout in) { return in.offset + z * in.slice_pitch + y * in.pitch; };
      result.pieces.push_back({row(box.dst), row(box.src), box.width});
    }
  }
  return result;
}

/// A box with different padding after every row and slice on each side, in multiples of `unit`.
inline shape padded_box(std::size_t width, std::size_t height, std::size_t depth = 1,
                        std::size_t unit = 1) {
  const auto side = [&](std::size_t padding) {
    const std::size_t pitch = width + padding * unit;
    return box_layout{padding * unit, pitch, pitch * (height + padding)};
  };
  return rows_of({width, height, depth, side(3), side(1)});
}

/// Pieces of the given sizes, in unrelated orders on the two sides, with a gap before each.
inline shape scattered(const std::vector<std::size_t>& sizes, std::uint64_t seed = 1) {
  std::mt19937_64 random{seed};
  shape result;
  for (const std::size_t size : sizes) result.pieces.push_back({0, 0, size});
  for (const auto offset : {&gf::piece::dst_offset, &gf::piece::src_offset}) {
    std::size_t end = 0;
    for (gf::piece& each : result.pieces) {
      each.*offset = end + 1 + random() % 7;
      end = each.*offset + each.count;
    }
    std::shuffle(result.pieces.begin(), result.pieces.end(), random);
  }
  return result;
}

/// `count` scattered pieces of `smallest` to `largest` bytes.
inline shape scattered(std::size_t count, std::size_t smallest, std::size_t largest) {
  std::mt19937_64 random{count};
  std::vector<std::size_t> sizes(count);
  for (std::size_t& size : sizes) size = smallest + random() % (largest - smallest + 1);
  return scattered(sizes);
}

}  // namespace gpuferry_test
