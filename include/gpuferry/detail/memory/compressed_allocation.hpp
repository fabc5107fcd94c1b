#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/api/compressed_ref.hpp>
#include <gpuferry/detail/memory/coded_tiles.hpp>
#include <gpuferry/detail/memory/origins.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The pinned memory of a compressed buffer. Its own bytes are the tiles' fixed parts. What they
/// spill to goes back with those, so a graph or a queued copy may follow any header.
class compressed_allocation final : public allocation {
 public:
  using part = std::shared_ptr<pinned_allocation>;

  compressed_allocation(kernel::tile_format format, part fixed_parts) noexcept
      : allocation{origin::pinned, fixed_parts->bytes, *fixed_parts->context},
        tiles{format, fixed_parts->data, bytes / format.fixed_bytes()},
        fixed{std::move(fixed_parts)} {
    data = tiles.data;
  }

  [[nodiscard]] bool release_with_buffer(const resolved_stream* /*last*/) override {
    uses.mark();
    return !held() && uses.all_finished() && release(intrusion::none);
  }

  [[nodiscard]] bool release(intrusion allowed) override {
    for (part* each : {&fixed, &room, &gathered}) {
      if (*each && (*each)->release(allowed)) {
        each->reset();
      }
    }
    return !fixed && !room && !gathered;
  }

  void leak() noexcept override {
    for (const part* each : {&fixed, &room, &gathered}) {
      if (*each) {
        (*each)->leak();
      }
    }
  }

  [[nodiscard]] std::size_t first_tile_of(const memory_ref& values) const noexcept {
    return (address_of(values.data) - address_of(compressed_addresses::start_of(data))) /
           tiles.format.value_bytes() / kernel::tile_values;
  }

  [[nodiscard]] coded_tiles tiles_of(const memory_ref& values) const noexcept {
    return {tiles.format, data + first_tile_of(values) * tiles.format.fixed_bytes(),
            ceil_div(values.bytes / tiles.format.value_bytes(), kernel::tile_values)};
  }

  const coded_tiles tiles;
  part fixed;  ///< Its own uses are the writes.

  std::mutex spill_mutex;
  part room;      ///< For the most that each tile can spill. Null from a shrink to the next write.
  part gathered;  ///< What had been spilled at the last shrink.
};

}  // namespace GPUFERRY_NAMESPACE::detail
