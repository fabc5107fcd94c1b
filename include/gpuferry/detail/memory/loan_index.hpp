#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/memory/allocation.hpp>

namespace gpuferry::detail {

/// The blocks from users' resources, by address. A resource may carve them out of any memory, such
/// as another of these blocks, so they lie in layers within which none overlap. Not thread-safe.
class nested_block_index {
 public:
  void add(const std::shared_ptr<allocation>& block) {
    const std::uintptr_t begin = address_of(block->data);
    const auto with_room = std::find_if(layers_.begin(), layers_.end(), [&](const layer& blocks) {
      const auto after = blocks.lower_bound(begin + block->bytes);
      return after == blocks.begin() || end_of(*std::prev(after)->second) <= begin;
    });
    (with_room != layers_.end() ? *with_room : layers_.emplace_back()).emplace(begin, block);
  }

  /// Null if the block is not here.
  [[nodiscard]] std::shared_ptr<allocation> remove(const allocation& block) noexcept {
    for (layer& blocks : layers_) {
      const auto found = blocks.find(address_of(block.data));
      if (found != blocks.end() && found->second.get() == &block) {
        return std::move(blocks.extract(found).mapped());
      }
    }
    return nullptr;
  }

  /// The innermost block that holds all the bytes, or null. Narrows `vacant`, which surrounds the
  /// address, until it holds no part of a block.
  [[nodiscard]] allocation* find(std::uintptr_t address, std::size_t bytes,
                                 address_range& vacant) const noexcept {
    allocation* innermost = nullptr;
    for (const layer& blocks : layers_) {
      const auto after = blocks.upper_bound(address);
      if (after != blocks.end()) {
        vacant.end = std::min(vacant.end, after->first);
      }
      if (after == blocks.begin()) {
        continue;
      }
      allocation& block = *std::prev(after)->second;
      vacant.begin = std::max(vacant.begin, end_of(block));
      if (address < end_of(block) && bytes <= end_of(block) - address && block.context->alive() &&
          (innermost == nullptr || block.bytes <= innermost->bytes)) {
        innermost = &block;
      }
    }
    return innermost;
  }

 private:
  using layer = std::map<std::uintptr_t, std::shared_ptr<allocation>>;

  [[nodiscard]] static std::uintptr_t end_of(const allocation& block) noexcept {
    return address_of(block.data) + block.bytes;
  }

  std::vector<layer> layers_;
};

}  // namespace gpuferry::detail
