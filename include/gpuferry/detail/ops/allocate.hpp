#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/memory/resource_allocation.hpp>
#include <gpuferry/detail/ops/buffer_handle.hpp>
#include <gpuferry/detail/ops/describe.hpp>

namespace GPUFERRY_NAMESPACE::detail {

[[gnu::cold, gnu::noinline]] inline void end_registration(
    allocation& own, const resolved_stream* /*last*/) noexcept {
  if (!may_clean_up()) {
    return;
  }
  allocation_index& index = shared_state().memory.index;
  const std::shared_ptr<allocation> memory = own.shared_from_this();
  const bool in_callback = in_host_callback();
  if (!in_callback) {
    memory->uses.wait();
  }
  if (!index.end_registration(*memory)) {
    return;
  }
  if (in_callback) {
    static_cast<void>(std::fputs(
        "gpuferry: a host_registration was destroyed in a host callback, where CUDA cannot unpin "
        "memory. Later copies at those addresses would use the old pages or fault, so the program "
        "stops here. Destroy it on another thread, or use a pinned_host_buffer.\n",
        stderr));
    std::abort();
  }
  index.remove(*memory);
  memory->uses.wait();  // For what another registration's owner has enqueued meanwhile.
  static_cast<void>(memory->release(intrusion::as_free));
}

GPUFERRY_DETAIL_ENTRY allocation_handle allocate_on_device(std::size_t bytes, int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  const cuda_context& gpu = state.contexts.primary(device);
  heap& memory = state.memory;
  state.releases.prepare(gpu);
  state.releases.before_allocation();
  const auto made =
      memory.allocate_with_retry(device, [&] { return memory.allocate_device(bytes, gpu); });
  try {
    if (bytes >= tuning::large_buffer) {
      state.releases.prepare_for(*made);
    }
    return handle_to(memory.index.add(made));
  } catch (...) {
    memory.retire(made);
    throw;
  }
} catch (const error&) {
  rethrow_from("allocating %zu bytes on device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY allocation_handle allocate_from_pool(std::size_t bytes,
                                                           const stream_handle& stream,
                                                           int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  heap& memory = state.memory;
  const stream_scope caller{stream};
  if (caller->owner == nullptr && !caller->capturing) {
    state.releases.prepare(state.contexts.primary(caller->device()));
  }
  memory.return_to_pool(*caller);
  const auto made = memory.allocate_with_retry(
      caller->device(), [&] { return memory.allocate_pooled(bytes, *caller, true); });
  try {
    if (made->stands_in_for_pool()) [[unlikely]] {
      state.releases.before_allocation();  // Only now, so that it could reuse what this frees.
    }
    return handle_to(memory.index.add(made));
  } catch (...) {
    memory.retire(made);
    throw;
  }
} catch (const error&) {
  rethrow_from("allocating %zu bytes from the pool of device %d", bytes, device);
}

GPUFERRY_DETAIL_ENTRY allocation_handle
allocate_from_resource(std::size_t bytes, std::size_t element_alignment,
                       const stream_handle& stream, opaque_ptr<any_resource> resource) try {
  heap& memory = process().memory;
  if (bytes == 0) {
    return {};
  }
  return handle_to(resource_allocation::make(bytes, element_alignment, *stream_scope{stream},
                                             std::move(resource), memory));
} catch (const error&) {
  rethrow_from("allocating %zu bytes from a memory resource", bytes);
}

[[nodiscard]] inline std::shared_ptr<pinned_allocation> allocate_pinned_in(
    const cuda_context& primary, std::size_t bytes, process_state& state, bool near = true) {
  const pinned_cache::request wanted = heap::pinned_for(bytes, primary, near);
  pinned_cache::pages cached = state.releases.reuse_pinned(wanted);  // Before the cache shrinks.
  state.releases.before_allocation();
  return state.memory.allocate_with_retry(
      heap::host, [&] { return state.memory.allocate_pinned(wanted, std::move(cached)); });
}

GPUFERRY_DETAIL_ENTRY allocation_handle allocate_pinned(std::size_t bytes, int device) try {
  process_state& state = process();
  if (bytes == 0) {
    return {};
  }
  const bool near = device != any_device;
  const auto made = allocate_pinned_in(
      near ? state.contexts.primary(device) : state.contexts.any_primary(), bytes, state, near);
  made->hand_to_program();
  return handle_to(state.memory.index.add(made));
} catch (const error&) {
  rethrow_from("allocating %zu bytes of pinned host memory", bytes);
}

GPUFERRY_DETAIL_ENTRY bool is_pinned_allocation(const void* data) {
  const allocation* const alloc = process().memory.index.pinned_at(data);
  return alloc != nullptr && !alloc->ended;
}

GPUFERRY_DETAIL_ENTRY void retire_pinned_at(void* data) noexcept {
  if (data == nullptr || !may_clean_up()) {
    return;
  }
  outside_callback([data] {
    if (const allocation* alloc = shared_state().memory.index.pinned_at(data)) {
      shared_state().releases.retire(*alloc, nullptr);
    }
  });
}

GPUFERRY_DETAIL_ENTRY void retire_after(const allocation_handle& held,
                                        const stream_handle& stream) {
  require_usable_process();
  try {
    allocation& alloc = *held.alloc;
    const stream_scope last{stream};
    alloc.prepare_use(*last);
    record_open_ended_use(*last, alloc.uses);
    if (!last->capturing && alloc.untracked_stream == key_of(*last)) {
      alloc.untracked_stream.reset();
    }
    held.end(alloc, &*last);
  } catch (const error&) {
    rethrow_from("reset of a buffer of %zu bytes", held.bytes);
  }
}

GPUFERRY_DETAIL_ENTRY void record_stream(allocation& alloc, const stream_handle& stream) {
  require_usable_process();
  try {
    const stream_scope user{stream};
    alloc.prepare_use(*user);
    record_open_ended_use(*user, alloc.uses);
  } catch (const error&) {
    rethrow_from("used_on for a buffer of %zu bytes", alloc.bytes);
  }
}

GPUFERRY_DETAIL_ENTRY void allow_untracked_use(allocation& alloc) {
  // Plain memory needs nothing, since freeing it waits for the whole device.
  if (alloc.allocated) {
    const std::lock_guard lock{alloc.release_mutex};
    alloc.untracked_stream = stream_key{};  // The key of no stream.
  }
}

[[gnu::cold, gnu::noinline]] GPUFERRY_DETAIL_ENTRY allocation_handle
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
    return shared != nullptr ? handle_to(shared, end_registration) : allocation_handle{};
  }
  const cuda_context& context = state.contexts.any_primary();
  const auto alloc = std::make_shared<registration>(memory.bytes, context);
  alloc->data = memory.data;
  state.memory.allocate_with_retry(heap::host, [&] {
    CUresult result = context.lacks_registration ? CUDA_ERROR_NOT_SUPPORTED
                                                 : pin(memory.data, memory.bytes, context);
    // A page of the library's own shows whether it is the platform or this range.
    if (result == CUDA_ERROR_NOT_SUPPORTED && !pin_and_unpin_a_page(context) &&
        context.lacks_registration) {
      alloc->data = nullptr;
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
  return alloc->data != nullptr ? handle_to(state.memory.index.add(alloc), end_registration)
                                : allocation_handle{};
} catch (const error&) {
  rethrow_from("registering %zu bytes of host memory", given.bytes);
}

}  // namespace GPUFERRY_NAMESPACE::detail
