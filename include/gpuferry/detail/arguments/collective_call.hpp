#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/arguments/borrowed_stream.hpp>
#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/message.hpp>

namespace gpuferry::detail {

/// The arguments of any collective. A side that has only a root has one entry.
struct collective_call {
  std::vector<memory_ref> dsts;
  std::vector<memory_ref> srcs;
  std::vector<stream_handle> streams;
  std::size_t element_size;
  std::optional<std::span<const std::size_t>> counts{};

  void require_size(const operand& side, const char* role, std::size_t index,
                    std::size_t bytes) const {
    if (side.bytes != bytes) {
      throw_invalid_argument(
          "the counts do not match: %s %zu has %zu elements, but should have %zu", role, index,
          side.bytes / element_size, bytes / element_size);
    }
  }
};

}  // namespace gpuferry::detail
