#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/codec_module.hpp>
#include <gpuferry/detail/memory/compressed_allocation.hpp>
#include <gpuferry/detail/ops/allocate.hpp>

// A compressed buffer's memory: allocating, measuring and shrinking it.
namespace GPUFERRY_NAMESPACE::detail {

static_assert(compression_granularity == kernel::tile_values);

/// Where the first tile may spill to. A buffer that has been shrunk gets its room back.
[[nodiscard]] inline std::byte* room_to_spill(compressed_allocation& buffer) {
  const std::lock_guard lock{buffer.spill_mutex};
  if (!buffer.room) {
    buffer.room = allocate_pinned_in(
        *buffer.context, buffer.tiles.count * buffer.tiles.format.spill_pitch(), process());
  }
  return buffer.room->data;
}

inline void await_copies(const allocation& buffer, use_list& copies) {
  if (!buffer.context->alive()) {
    throw_invalid_argument("the buffer was allocated before device %d was reset; allocate it again",
                           buffer.context->device);
  }
  if (!copies.wait()) {
    throw_invalid_argument(
        "its copies cannot be waited for: one of their streams is capturing, or has failed");
  }
}

GPUFERRY_DETAIL_ENTRY allocation_handle allocate_compressed(std::size_t values, float_format type,
                                                            int device) {
  const kernel::tile_format format{type};
  const std::size_t bytes = checked_bytes(values, format.value_bytes());
  if (values == 0) {
    return {};
  }
  try {
    process_state& state = process();
    const bool near = device != any_device;
    const cuda_context& gpu = near ? state.contexts.primary(device) : state.contexts.any_primary();
    const auto made = std::make_shared<compressed_allocation>(
        format,
        allocate_pinned_in(gpu, ceil_div(values, kernel::tile_values) * format.fixed_bytes(), state,
                           near));
    made->tiles.clear_headers();
    static_cast<void>(room_to_spill(*made));
    if (state.kernel_use !=
        kernels::never) {  // Loading may wait for the GPU, which a copy should not.
      static_cast<void>(host_link_rate(gpu));
      static_cast<void>(codec_modules().of(gpu).load(true));
    }
    return {state.memory.index.add(made), compressed_addresses::start_of(made->data), bytes,
            end_buffer};
  } catch (const error&) {
    rethrow_from("allocating a compressed buffer of %zu elements", values);
  }
}

GPUFERRY_DETAIL_ENTRY std::size_t stored_bytes_of(const memory_ref& compressed) try {
  if (compressed.bytes == 0) {
    return 0;
  }
  require_usable_process();
  const auto& buffer = static_cast<compressed_allocation&>(*compressed.owner);
  await_copies(buffer, buffer.fixed->uses);
  const coded_tiles tiles = buffer.tiles_of(compressed);
  return tiles.fixed_bytes() + tiles.spilled_bytes();
} catch (const error&) {
  rethrow_from("stored_bytes");
}

GPUFERRY_DETAIL_ENTRY std::size_t capacity_of(allocation& compressed) {
  auto& buffer = static_cast<compressed_allocation&>(compressed);
  const std::lock_guard lock{buffer.spill_mutex};
  return buffer.bytes + (buffer.room ? buffer.room->bytes : 0) +
         (buffer.gathered ? buffer.gathered->bytes : 0);
}

GPUFERRY_DETAIL_ENTRY void shrink_compressed(allocation& compressed) try {
  process_state& state = process();
  auto& buffer = static_cast<compressed_allocation&>(compressed);
  if (!buffer.room || buffer.graphs.any()) {
    return;
  }
  await_copies(buffer, buffer.uses);
  const std::size_t spilled = buffer.tiles.spilled_bytes();
  compressed_allocation::part gathered;
  if (spilled != 0) {
    gathered = allocate_pinned_in(*buffer.context, spilled, state);
    buffer.tiles.gather_spills(gathered->data, 0);
  }
  compressed_allocation::part room;  // Both are unpinned after the lock, and not cached.
  const std::lock_guard lock{buffer.spill_mutex};
  room.swap(buffer.room);
  gathered.swap(buffer.gathered);
} catch (const error&) {
  rethrow_from("shrink_to_fit");
}

}  // namespace GPUFERRY_NAMESPACE::detail
