#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <gpuferry/detail/api/arguments.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Layers of equal blocks: an operand for each layer, or one for all. Sizes are in bytes.
struct blocks_ref {
  std::vector<memory_ref> operands;
  std::size_t element_size = 1;
  std::size_t block_bytes = 0;
  std::size_t stride = 0;
  std::size_t layers = 0;
  std::size_t layer_stride = 0;  ///< Only for several layers in one operand.

  /// Takes the members of a `block_layout`, and checks them.
  [[nodiscard, gnu::noinline]] static blocks_ref of(std::vector<memory_ref> operands,
                                                    std::size_t element_size, std::size_t size,
                                                    std::size_t stride, std::size_t layers,
                                                    std::size_t layer_stride) {
    stride = stride != 0 ? stride : size;
    layers = layers != 0 ? layers : operands.size();
    if (size == 0 || stride < size) {
      throw_invalid_argument(
          "gpuferry: blocks need a size of at least 1 and at most their stride, but have the size "
          "%zu and the stride %zu",
          size, stride);
    }
    if (layers == operands.size()) {
      layer_stride = 0;
    } else {
      layer_stride = checked_layer_stride(operands[0].bytes / element_size, size, stride, layers,
                                          layer_stride);
    }
    return {std::move(operands),
            element_size,
            checked_bytes(size, element_size),
            checked_bytes(stride, element_size),
            layers,
            layer_stride * element_size};
  }

  [[nodiscard]] std::size_t operand_of(std::size_t layer) const noexcept {
    return operands.size() == 1 ? 0 : layer;
  }

  [[nodiscard]] std::byte* start_of(std::size_t layer) const noexcept {
    return operands[operand_of(layer)].data + layer * layer_stride;
  }

  /// How many whole blocks a layer has, without running into the next layer.
  [[nodiscard]] std::size_t blocks_in(std::size_t layer) const noexcept {
    std::size_t room = operands[operand_of(layer)].bytes - (layers - 1) * layer_stride;
    if (layer_stride >= stride) {
      room = std::min(room, layer_stride);
    }
    return room < block_bytes ? 0 : (room - block_bytes) / stride + 1;
  }

  /// Ids must be below the count of this layer, which is the first with the fewest blocks.
  [[nodiscard]] std::size_t shortest_layer() const noexcept {
    std::size_t shortest = 0;
    for (std::size_t layer = 1; layer < operands.size(); ++layer) {
      shortest = operands[layer].bytes < operands[shortest].bytes ? layer : shortest;
    }
    return shortest;
  }

 private:
  [[nodiscard]] static std::size_t checked_layer_stride(std::size_t elements, std::size_t size,
                                                        std::size_t stride, std::size_t layers,
                                                        std::size_t given) {
    if (given == 0 && elements % layers != 0) {
      throw_invalid_argument(
          "gpuferry: %zu elements do not divide into %zu equal layers; set layer_stride", elements,
          layers);
    }
    const std::size_t step = given != 0 ? given : elements / layers;
    if (elements < size || step > (elements - size) / (layers - 1) || (given == 0 && step < size)) {
      throw_invalid_argument(
          "gpuferry: layer %zu has no room for a block of %zu: the layers are %zu apart, in an "
          "operand of %zu elements",
          layers - 1, size, step, elements);
    }
    if (step < size || (step < stride && (layers - 1) * step + size > stride)) {
      throw_invalid_argument(
          "gpuferry: the blocks of %zu layers overlap, with a size of %zu, a stride of %zu and a "
          "layer_stride of %zu",
          layers, size, stride, step);
    }
    return step;
  }
};

/// A list of block ids, in any memory.
struct id_list {
  memory_ref memory;
  std::size_t id_bytes;
  bool is_signed;
  std::size_t counted = 0;  ///< If set, the list counts from 0 to below this, and has no memory.
  /// The list is on the host and ready to be read. A negative id counts from the end.
  bool wraps = false;

  [[nodiscard]] std::size_t size() const noexcept { return counted + memory.bytes / id_bytes; }
};

/// What a copy has found out about its layers. A later copy of the same ones in that context asks
/// CUDA no more about those that were pinned or on a GPU, so they must have stayed so.
struct known_layers {
  const cuda_context* context = nullptr;
  std::vector<operand> dst;
  std::vector<operand> src;
};

/// The operands of the flat `copy_blocks`, with lists of equal length.
struct rows_call {
  endpoints both;
  std::size_t row_bytes;
  id_list dst_ids;
  id_list src_ids;
};

struct blocks_call {
  const blocks_ref& dst;
  const blocks_ref& src;
  id_list dst_ids;
  id_list src_ids;
  known_layers* known = nullptr;  ///< If set, it is used and updated.
};

}  // namespace GPUFERRY_NAMESPACE::detail
