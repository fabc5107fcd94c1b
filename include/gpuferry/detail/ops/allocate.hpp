#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/memory/resource_deallocator.hpp>
#include <gpuferry/detail/ops/describe.hpp>

namespace GPUFERRY_NAMESPACE::detail {

[[nodiscard]] inline block_handle handle_to(allocation* block, heap& source) noexcept {
  return {block, &source, block->data, block->bytes};
}

/// Adds a new block to the index, which then owns it.
[[nodiscard]] inline block_handle add_to_index(const std::shared_ptr<allocation>& block,
                                               heap& source) {
  return handle_to(source.index.add(block), source);
}

GPUFERRY_DETAIL_ENTRY block_handle allocate_on_device(std::size_t bytes, int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  const cuda_context& context = state.contexts.primary(device);
  heap& memory = state.memory;
  memory.release_retired_staging();
  memory.release_idle();
  return add_to_index(
      memory.allocate_with_retry(device, [&] { return heap::allocate_device(bytes, context); }),
      memory);
} catch (const error&) {
  rethrow_from("allocating %zu bytes on device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY block_handle allocate_from_pool(std::size_t bytes,
                                                      const stream_handle& stream, int device) try {
  heap& memory = process().memory;
  if (bytes == 0) {
    return {};
  }
  const stream_scope caller{stream};
  memory.return_to_pool(*caller);
  const auto block = memory.allocate_with_retry(
      caller->device(),
      [&] { return memory.allocate_pooled(bytes, *caller, heap::reuse_plain_block); },
      caller->capturing);
  const block_handle made = add_to_index(block, memory);
  if (block->stands_in_for_pool) [[unlikely]] {
    try {
      memory.release_idle();  // Only now, so that the block could be one of those.
    } catch (...) {
      memory.retire(*block);
      throw;
    }
  }
  return made;
} catch (const error&) {
  rethrow_from("allocating %zu bytes from the pool of device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY block_handle allocate_from_resource(std::size_t bytes,
                                                          std::size_t element_alignment,
                                                          const stream_handle& stream,
                                                          opaque_ptr<any_resource> resource) try {
  heap& memory = process().memory;
  if (bytes == 0) {
    return {};
  }
  return handle_to(
      resource_deallocator::allocate_block(bytes, element_alignment, *stream_scope{stream},
                                           std::move(resource), memory),
      memory);
} catch (const error&) {
  rethrow_from("allocating %zu bytes from a memory resource", bytes);
}

[[nodiscard]] inline block_handle allocate_pinned_in(const cuda_context& primary, std::size_t bytes,
                                                     heap& memory, bool near = true) {
  memory.release_finished_pinned();
  // Before the cache shrinks.
  pinned_cache::block cached =
      memory.cache.take(bytes, primary, near ? numa_node_of(primary.device) : any_numa_node);
  memory.release_retired_staging();
  memory.release_idle();
  return add_to_index(
      memory.allocate_with_retry(
          heap::host,
          [&] { return memory.allocate_pinned(bytes, primary.device, near, std::move(cached)); }),
      memory);
}

GPUFERRY_DETAIL_ENTRY block_handle allocate_pinned(std::size_t bytes, int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  const block_handle made = allocate_pinned_in(
      device != any_device ? state.contexts.primary(device) : state.contexts.any_primary(), bytes,
      state.memory, device != any_device);
  made.block->pages->set_inherited_by_fork(state.current_settings().fork_pinned_buffers);
  return made;
} catch (const error&) {
  rethrow_from("allocating %zu bytes of pinned host memory", bytes);
}

GPUFERRY_DETAIL_ENTRY void retire(const block_handle& held) noexcept {
  held.source->retire_from_destructor(*held.block);
}

GPUFERRY_DETAIL_ENTRY bool is_pinned_allocation(const void* data) {
  const allocation* const block = process().memory.index.pinned_at(data);
  return block != nullptr && !block->ended;
}

GPUFERRY_DETAIL_ENTRY void retire_pinned_at(void* data) noexcept {
  if (data == nullptr || !may_clean_up()) {
    return;
  }
  outside_callback([data] {
    heap& memory = shared_state().memory;
    if (const allocation* block = memory.index.pinned_at(data)) {
      memory.retire(*block);
    }
  });
}

GPUFERRY_DETAIL_ENTRY void retire_after(const block_handle& held, const stream_handle& stream) {
  require_usable_process();
  try {
    allocation& block = *held.block;
    const stream_scope last{stream};
    block.prepare_use(*last);
    record_open_ended_use(*last, block.uses);
    if (!last->capturing && block.untracked_stream == key_of(*last)) {
      block.untracked_stream.reset();
    }
    held.source->retire_within_threshold(block, &*last);
  } catch (const error&) {
    rethrow_from("reset of a buffer of %zu bytes", held.bytes);
  }
}

GPUFERRY_DETAIL_ENTRY void record_stream(allocation& block, const stream_handle& stream) {
  require_usable_process();
  try {
    const stream_scope user{stream};
    block.prepare_use(*user);
    record_open_ended_use(*user, block.uses);
  } catch (const error&) {
    rethrow_from("used_on for a buffer of %zu bytes", block.bytes);
  }
}

GPUFERRY_DETAIL_ENTRY void allow_untracked_use(allocation& block) {
  // Plain memory needs nothing, since freeing it waits for the whole device.
  if (block.kind == origin::pool || block.stands_in_for_pool || block.kind == origin::resource) {
    const std::lock_guard lock{block.release_mutex};
    block.untracked_stream = stream_key{};  // The key of no stream.
  }
}

[[gnu::cold, gnu::noinline]] GPUFERRY_DETAIL_ENTRY block_handle
register_host(const memory_ref& given, bool may_be_read_only) try {
  if (given.bytes == 0) {
    return {};
  }
  process_state& state = process();
  const operand memory = describe(given, "range", nullptr, state);
  if (!memory.on_host()) {
    throw_invalid_argument("it is not host memory, but in %s", location_of(memory).c_str());
  }
  if (memory.kind == memory_kind::pinned) {
    allocation* const shared = state.memory.index.share_registration(memory.data, memory.bytes);
    return shared != nullptr ? handle_to(shared, state.memory) : block_handle{};
  }
  const cuda_context& context = state.contexts.any_primary();
  const auto block = make_allocation(origin::registered, memory.bytes, context);
  block->data = memory.data;
  state.memory.allocate_with_retry(heap::host, [&] {
    CUresult result = context.lacks_registration ? CUDA_ERROR_NOT_SUPPORTED
                                                 : pin(memory.data, memory.bytes, context);
    // A page of the library's own shows whether it is the platform or this range.
    if (result == CUDA_ERROR_NOT_SUPPORTED && !pin_and_unpin_a_page(context) &&
        context.lacks_registration) {
      block->data = nullptr;
      return;
    }
    if (result == CUDA_ERROR_INVALID_VALUE && may_be_read_only) {
      result = pin(memory.data, memory.bytes, context, CU_MEMHOSTREGISTER_READ_ONLY);
    }
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {
      throw_invalid_argument(
          "part of the range is already registered; copy it as it is, or register the rest");
    }
    check(result, "cuMemHostRegister");
  });
  // Where nothing can be registered, the memory stays pageable and its copies are staged.
  return block->data != nullptr ? add_to_index(block, state.memory) : block_handle{};
} catch (const error&) {
  rethrow_from("registering %zu bytes of host memory", given.bytes);
}

[[gnu::cold, gnu::noinline]] GPUFERRY_DETAIL_ENTRY void unregister_host(
    const block_handle& held) noexcept {
  if (!may_clean_up()) {
    return;
  }
  const int stale = in_host_callback() ? 1 : 0;
  held.block->deferred_ends += stale;
  stale_registrations += stale;
  outside_callback([held, stale] {
    const std::shared_ptr<allocation> block = held.block->shared_from_this();
    block->uses.wait();
    if (held.source->index.end_registration(*block)) {
      // A stale one stays in the index until it is unpinned, so that copies find it and wait.
      if (stale == 0) {
        held.source->index.remove(*block);
      }
      block->uses.wait();  // For what another registration's owner has enqueued meanwhile.
      unpin(block->data, *block->context);
      if (stale != 0) {
        held.source->index.remove(*block);
      }
    }
    block->deferred_ends -= stale;
    stale_registrations -= stale;
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
