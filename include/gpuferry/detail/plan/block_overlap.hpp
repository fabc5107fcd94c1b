#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <gpuferry/detail/api/blocks_ref.hpp>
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

/// Where one layer of either side lies.
struct placed_layer {
  address_range range;
  std::size_t layer;
  bool is_source;
};

/// The layers that have blocks, by their first addresses. `src` may be null.
[[nodiscard, gnu::noinline]] inline std::vector<placed_layer> in_address_order(
    const blocks_ref& dst, const blocks_ref* src) {
  std::vector<placed_layer> layers;
  layers.reserve(src != nullptr ? 2 * dst.layers : dst.layers);
  for (const bool is_source : {false, true}) {
    const blocks_ref* const side = is_source ? src : &dst;
    for (std::size_t layer = 0; side != nullptr && layer < side->layers; ++layer) {
      if (const address_range range = range_of_layer(*side, layer); range.begin != range.end) {
        layers.push_back({range, layer, is_source});
      }
    }
  }
  std::sort(layers.begin(), layers.end(), [](const placed_layer& a, const placed_layer& b) {
    return a.range.begin < b.range.begin;
  });
  return layers;
}

/// The layers that a sweep from low addresses to high has passed the start of. Layers whose ranges
/// overlap still share no byte if each one's blocks fall into the other's gaps, so they are kept by
/// where in the stride their blocks start, and only the nearest has to be looked at.
class open_layers {
 public:
  open_layers(std::size_t stride, std::size_t block_bytes) noexcept
      : stride_{stride}, block_bytes_{block_bytes} {}

  /// `following` is the next in the sweep. If that starts beyond this layer, all later ones do.
  void add(const placed_layer& opened, const placed_layer& following) {
    if (following.range.begin < opened.range.end) {
      by_phase_.emplace(opened.range.begin % stride_, &opened);
    }
  }

  /// One that shares a byte with the sweep's current layer, or null.
  [[nodiscard, gnu::noinline]] const placed_layer* meeting(const placed_layer& current) {
    const std::size_t reach = block_bytes_ - 1;
    const std::size_t lowest = distance(reach, current.range.begin % stride_);
    while (!by_phase_.empty()) {
      auto nearest = by_phase_.lower_bound(lowest);
      nearest = nearest != by_phase_.end() ? nearest : by_phase_.begin();
      if (nearest->second->range.end > current.range.begin) {
        return distance(lowest, nearest->first) <= 2 * reach ? nearest->second : nullptr;
      }
      by_phase_.erase(nearest);
    }
    return nullptr;
  }

 private:
  /// Upwards from one place in the stride to another, round its end if need be.
  [[nodiscard]] std::size_t distance(std::size_t from, std::size_t to) const noexcept {
    return to >= from ? to - from : stride_ - (from - to);
  }

  std::size_t stride_;
  std::size_t block_bytes_;
  std::multimap<std::size_t, const placed_layer*> by_phase_;
};

/// Throws `invalid_argument` if two layers of a destination have a byte in common. Those within one
/// operand never do.
[[gnu::noinline]] inline void require_distinct_layers(const blocks_ref& dst) {
  if (dst.operands.size() <= 1) {
    return;
  }
  const std::vector<placed_layer> layers = in_address_order(dst, nullptr);
  open_layers open{dst.stride, dst.block_bytes};
  for (std::size_t index = 1; index < layers.size(); ++index) {
    const placed_layer& current = layers[index];
    open.add(layers[index - 1], current);
    if (const placed_layer* const met = open.meeting(current)) {
      throw_overlap("layer", std::min(met->layer, current.layer),
                    std::max(met->layer, current.layer), true);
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
  // With unequal strides, a layer counts as having no gaps.
  open_layers destinations =
      dst.stride == src.stride ? open_layers{dst.stride, dst.block_bytes} : open_layers{1, 1};
  open_layers sources = destinations;
  const std::vector<placed_layer> layers = in_address_order(dst, &src);
  for (std::size_t index = 1; index < layers.size(); ++index) {
    const placed_layer& current = layers[index];
    (layers[index - 1].is_source ? sources : destinations).add(layers[index - 1], current);
    if ((current.is_source ? destinations : sources).meeting(current) != nullptr) {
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
