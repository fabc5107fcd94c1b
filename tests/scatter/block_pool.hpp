#pragma once

#include <cstdint>
#include <list>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {

using id_values = std::vector<std::int64_t>;

enum class pool_form { operand_each, layer_first, block_first };

/// Some layers of blocks, with a model of them.
class block_pool {
 public:
  block_pool(place where, pool_form form, std::size_t layers, std::size_t count, std::size_t size,
             std::uint64_t seed)
      : form_{form}, layers_{layers}, count_{count}, size_{size} {
    const std::size_t operands = form == pool_form::operand_each ? layers : 1;
    for (std::size_t nth = 0; nth < operands; ++nth) {
      regions_.emplace_back(where, models_.emplace_back(pattern(layers * count * size / operands,
                                                                seed * 1000 + nth)));
    }
  }

  [[nodiscard]] gf::block_span<byte> blocks() const {
    std::vector<std::span<byte>> each;
    for (const region& memory : regions_) each.emplace_back(memory.data(), memory.size());
    if (form_ == pool_form::operand_each) return gf::blocks(each, {.size = size_});
    if (form_ == pool_form::layer_first)
      return gf::blocks(each[0], {.size = size_, .layers = layers_});
    return gf::blocks(
        each[0],
        {.size = size_, .stride = layers_ * size_, .layers = layers_, .layer_stride = size_});
  }

  /// Notes in the model what a copy should do.
  void expect(block_pool& src, const id_values& to, const id_values& from) {
    for (std::size_t pair = 0; pair < to.size(); ++pair) {
      for (std::size_t layer = 0; to[pair] >= 0 && from[pair] >= 0 && layer < layers_; ++layer) {
        std::copy_n(src.block(layer, from[pair]), size_, block(layer, to[pair]));
      }
    }
  }

  void check() const {
    auto model = models_.begin();
    for (const region& memory : regions_) CHECK_BYTES(memory.read(), *model++);
  }

 private:
  byte* block(std::size_t layer, std::int64_t id) {
    const auto nth = static_cast<std::size_t>(id);
    if (form_ == pool_form::operand_each) return &models_[layer][nth * size_];
    return &models_[0][(form_ == pool_form::layer_first ? layer * count_ + nth
                                                        : nth * layers_ + layer) *
                       size_];
  }

  pool_form form_;
  std::size_t layers_, count_, size_;
  std::vector<bytes> models_;
  std::list<region> regions_;
};

template <class Id>
gf::device_buffer<Id> ids_on_gpu(const id_values& ids, gf::stream_ref stream, int device = 0) {
  gf::device_buffer<Id> buffer(ids.size(), gf::device{device});
  gf::copy(buffer, std::vector<Id>(ids.begin(), ids.end()), stream);
  return buffer;
}

/// Distinct ids below `count`, which must not be a multiple of 7.
inline id_values spread_ids(std::size_t pairs, std::size_t count, std::size_t first) {
  id_values ids(pairs);
  for (std::size_t pair = 0; pair < pairs; ++pair)
    ids[pair] = static_cast<std::int64_t>((first + 7 * pair) % count);
  return ids;
}

/// The bits of `on_gpu` put the destination's and the source's ids there.
inline gf::route copy_with_ids(const block_pool& dst, const block_pool& src, const id_values& to,
                               const id_values& from, unsigned on_gpu, gf::stream_ref stream,
                               const gf::copy_options& options = {}) {
  const auto to_gpu = ids_on_gpu<std::int32_t>(to, stream);
  const auto from_gpu = ids_on_gpu<std::int64_t>(from, stream);
  const auto run = [&](const auto& dst_ids, const auto& src_ids) {
    gf::route route =
        gf::explain_blocks(dst.blocks(), src.blocks(), dst_ids, src_ids, stream, options);
    gf::copy_blocks(dst.blocks(), src.blocks(), dst_ids, src_ids, stream, options);
    return route;
  };
  if (on_gpu % 2 == 0) return on_gpu == 0 ? run(to, from) : run(to, from_gpu);
  return on_gpu == 1 ? run(to_gpu, from) : run(to_gpu, from_gpu);
}

struct two_pools {
  gf::stream stream{gf::device{0}};
  block_pool dst{{kind::pinned}, pool_form::block_first, 4, 8, 32, 1};
  block_pool src{{kind::device}, pool_form::operand_each, 4, 10, 32, 2};
};

}  // namespace gpuferry_test
