#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/memory/reclaimer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Allocates the memory that the library tracks. These calls never free other memory, because a
/// free blocks behind queued work; a caller that may block reclaims first, and wraps them in
/// `allocate_with_retry`. A block that the program can see must then be added to the `index`.
class heap : public reclaimer {
 public:
  heap(context_table& contexts, worker_pool& workers, staging_pool& staging) noexcept
      : reclaimer{contexts, staging}, workers_{&workers} {}

  [[gnu::cold, gnu::noinline]] static std::shared_ptr<allocation> allocate_device(
      std::size_t bytes, const cuda_context& context) {
    auto block = make_allocation(origin::device, bytes, context);
    {
      const context_guard guard{context};
      const relaxed_capture relaxed;
      CUdeviceptr address = 0;
      driver().allocate(&address, bytes);
      block->data = as_pointer(address);
    }
    return block;
  }

  /// Gives `block` the memory of a retired one like it, which only `stream` may still be using.
  [[gnu::cold, gnu::noinline]] static bool reuse_plain_block(heap& self, allocation& block,
                                                             const stream_key& stream) {
    if (self.retired_.is_sweep_due()) {
      self.retired_.sweep(
          false,
          [&](const allocation& old) {
            return block.data == nullptr && old.stands_in_for_pool && old.bytes == block.bytes &&
                   old.context == block.context;
          },
          [&](allocation& old) {
            old.uses.mark();
            if (!old.exported_to && old.untracked_stream.value_or(stream) == stream &&
                (old.uses.all_finished() || old.uses.only_on(stream))) {
              block.data = old.data;
            }
            return block.data != nullptr;
          });
    }
    return block.data != nullptr;
  }

  using reuse_function = decltype(&reuse_plain_block);

  /// Lets a stream's next allocation reuse the retired blocks of its pool.
  void return_to_pool(const resolved_stream& caller) {
    device_pool& pool = pool_of(caller);
    reclaimer::return_to_pool(pool, allocating_stream(pool, caller), caller.capturing);
  }

  /// On a GPU without pools the block is plain memory, which `reuse` may find among retired blocks.
  [[gnu::noinline]] std::shared_ptr<allocation> allocate_pooled(std::size_t bytes,
                                                                const resolved_stream& caller,
                                                                reuse_function reuse = nullptr) {
    device_pool& pool = pool_of(caller);
    const resolved_stream stream = allocating_stream(pool, caller);
    const stream_key key = key_of(stream);
    auto block = make_allocation(origin::pool, bytes, pool.context());
    owned_event allocated = make_event(*stream.context);
    block->data = pool.allocate(bytes, stream);
    if (block->data == nullptr) [[unlikely]] {
      block = make_allocation(origin::device, bytes, pool.context());
      if (reuse == nullptr || !reuse(*this, *block, key)) {
        block = allocate_device(bytes, pool.context());
      }
      block->stands_in_for_pool = true;
    }
    try {
      block->allocated = std::move(allocated);
      stream.record(block->allocated);
      block->allocated_on = stream.owner;
      block->awaited = true;
      record_open_ended_use(stream, block->uses);
    } catch (...) {
      if (block->stands_in_for_pool) {
        block->untracked_stream = key;  // Its last owner's work there may not be over.
        retired_.add(block);
      } else {
        static_cast<void>(pool.free(block->data, stream));
      }
      throw;
    }
    if (caller.capturing) {
      try {
        record_open_ended_use(caller, block->uses);
        block->prepare_use(caller);
        if (caller.owner != nullptr) {
          block->capture_id = capture_of(caller.handle).id;
          block->captured_on = caller.owner->shared_from_this();
        }
      } catch (...) {
        retired_.add(block);  // The graph may hold it already.
        throw;
      }
    } else if (caller.owner == nullptr) {
      block->untracked_stream = key;
    }
    return block;
  }

  /// Uses `pages` if they are given, else a block from the cache, and else pins new memory,
  /// on the GPU's NUMA node if it is to be `near`.
  [[gnu::cold, gnu::noinline]] std::shared_ptr<allocation> allocate_pinned(
      std::size_t bytes, int device, bool near = false, pinned_cache::block pages = nullptr) {
    const int node = near ? numa_node_of(device) : any_numa_node;
    const cuda_context& context = contexts_->primary(device);
    if (!pages && !(pages = cache.take(bytes, context, node))) {
      pages = std::make_unique<pinned_pages>(bytes, context, node, *workers_);
    }
    auto block = make_allocation(origin::pinned, bytes, pages->context());
    block->data = pages->data();
    block->pages = std::move(pages);
    return block;
  }

 private:
  device_pool& pool_of(const resolved_stream& stream) {
    return pools.of(contexts_->primary(stream.device()));
  }

  /// A captured allocation would belong to the graph, and exist only while that runs.
  static resolved_stream allocating_stream(const device_pool& pool,
                                           const resolved_stream& caller) noexcept {
    return caller.capturing ? pool.idle_stream() : caller;
  }

  worker_pool* workers_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
