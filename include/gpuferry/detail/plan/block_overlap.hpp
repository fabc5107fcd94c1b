#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <gpuferry/detail/api/blocks_ref.hpp>
#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// From a layer's first block to the end of its last.
[[nodiscard]] inline address_range range_of_layer(const blocks_ref& side,
                                                  std::size_t layer) noexcept {
  const std::size_t blocks = side.blocks_in(layer);
  return address_range::of(side.start_of(layer),
                           blocks == 0 ? 0 : (blocks - 1) * side.stride + side.block_bytes);
}

[[nodiscard]] inline address_range range_of_layers(const blocks_ref& side) noexcept {
  address_range all;
  for (const memory_ref& each : side.operands) {
    all.include(address_range::of(each.data, each.bytes));
  }
  return all;
}

/// Whether the blocks of two layers that start there fall into each other's gaps.
[[nodiscard]] inline bool interleave(const address_range& a, const address_range& b,
                                     const blocks_ref& shape) noexcept {
  const std::size_t shift =
      (std::max(a.begin, b.begin) - std::min(a.begin, b.begin)) % shape.stride;
  return std::min(shift, shape.stride - shift) >= shape.block_bytes;
}

/// Throws `invalid_argument` if two layers of a destination have a byte in common. Those within one
/// operand never do.
[[gnu::noinline]] inline void require_distinct_layers(const blocks_ref& dst) {
  struct placed {
    address_range range;
    std::size_t layer;
  };
  std::vector<placed> layers;
  for (std::size_t layer = 0; dst.operands.size() > 1 && layer < dst.layers; ++layer) {
    layers.push_back({range_of_layer(dst, layer), layer});
  }
  std::sort(layers.begin(), layers.end(),
            [](const placed& a, const placed& b) { return a.range.begin < b.range.begin; });
  for (auto low = layers.begin(); low != layers.end(); ++low) {
    for (auto high = low + 1; high != layers.end() && high->range.begin < low->range.end; ++high) {
      if (high->range.begin != high->range.end && !interleave(low->range, high->range, dst)) {
        throw_overlap("layer", std::min(low->layer, high->layer), std::max(low->layer, high->layer),
                      true);
      }
    }
  }
}

/// How the blocks of a destination lie among those of a source.
enum class block_sharing {
  apart,
  same,  ///< Each id names the same bytes on both sides.
  mixed,
};

[[nodiscard, gnu::noinline]] inline block_sharing sharing_of(const blocks_ref& dst,
                                                             const blocks_ref& src) {
  bool same = dst.stride == src.stride;
  for (std::size_t layer = 0; same && layer < dst.layers; ++layer) {
    same = dst.start_of(layer) == src.start_of(layer);
  }
  if (same || !range_of_layers(dst).overlaps(range_of_layers(src))) {
    return same ? block_sharing::same : block_sharing::apart;
  }
  std::vector<address_range> sources(src.layers);
  for (std::size_t layer = 0; layer < src.layers; ++layer) {
    sources[layer] = range_of_layer(src, layer);
  }
  for (std::size_t layer = 0; layer < dst.layers; ++layer) {
    const address_range to = range_of_layer(dst, layer);
    if (any_where(sources, [&](const address_range& from) {
          return to.overlaps(from) && (dst.stride != src.stride || !interleave(to, from, dst));
        })) {
      return block_sharing::mixed;
    }
  }
  return block_sharing::apart;
}

[[nodiscard]] inline contiguous_copy block_pair(const blocks_ref& dst, const blocks_ref& src,
                                                std::size_t layer, long long dst_id,
                                                long long src_id) noexcept {
  if (dst_id < 0 || src_id < 0) {
    return {nullptr, nullptr, 0};
  }
  return {dst.start_of(layer) + static_cast<std::size_t>(dst_id) * dst.stride,
          src.start_of(layer) + static_cast<std::size_t>(src_id) * src.stride, dst.block_bytes};
}

/// Throws `invalid_argument`, naming the pairs, if one writes a block that another reads or writes.
/// The ids are in range or negative. With no `src_ids`, only the destinations are checked.
[[gnu::noinline]] inline void require_no_conflict(const blocks_ref& dst, const blocks_ref& src,
                                                  std::span<const long long> dst_ids,
                                                  std::span<const long long> src_ids) {
  const std::size_t pairs = dst_ids.size();
  const std::size_t layers =
      src_ids.empty() || sharing_of(dst, src) != block_sharing::mixed ? 1 : dst.layers;
  const auto at = [&](std::size_t index) {
    if (src_ids.empty()) {
      contiguous_copy written = block_pair(dst, src, 0, dst_ids[index], 0);
      written.src = nullptr;
      return written;
    }
    const std::size_t pair = layers == 1 ? index : index / layers;
    return block_pair(dst, src, index - pair * layers, dst_ids[pair], src_ids[pair]);
  };
  piece_list all = piece_list::of(pairs * layers, at);
  if (all.size() != 0) {
    all.finish();
    require_no_conflict({&all, 1}, pairs * layers, at, "pair", layers);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
