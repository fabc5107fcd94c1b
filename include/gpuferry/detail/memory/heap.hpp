#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/memory/reclaimer.hpp>

namespace gpuferry::detail {

/// Makes the buffers' memory. An allocation may block, so it is also where retired memory is freed.
class heap : public reclaimer {
 public:
  heap(context_table& contexts, worker_pool& workers, staging_pool& staging) noexcept
      : reclaimer{contexts, staging}, workers_{&workers} {}

  [[gnu::cold, gnu::noinline]] allocation* allocate_device(std::size_t bytes,
                                                           const cuda_context& context,
                                                           may_free policy) {
    if (policy == may_free::yes) {
      release_idle();
    }
    const auto block = std::make_shared<allocation>(origin::device, bytes, context);
    allocate_with_retry(policy, context.device, [&] {
      const context_guard guard{context};
      const relaxed_capture relaxed;
      CUdeviceptr address = 0;
      driver().allocate(&address, bytes);
      block->data = as_pointer(address);
    });
    return index.add(block);
  }

  [[gnu::noinline]] allocation* allocate_pooled(std::size_t bytes, const resolved_stream& caller,
                                                may_free policy) {
    device_pool& pool = pools.of(contexts_->primary(caller.device()));
    // A captured allocation would belong to the graph, and exist only while that runs.
    const resolved_stream stream = caller.capturing ? pool.idle_stream() : caller;
    const stream_key key = stream.key();
    return_to_pool(pool, stream, key, policy);

    const auto block = std::make_shared<allocation>(origin::pool, bytes, pool.context());
    block->allocated = make_event(*stream.context);
    allocate_with_retry(policy, stream.device(),
                        [&] { block->data = pool.allocate(bytes, stream); });
    try {
      stream.record(block->allocated);
      block->allocated_on = stream.owner;
      block->awaited = true;
      record_open_ended_use(stream, block->uses);
    } catch (...) {
      static_cast<void>(pool.free(block->data, stream));
      throw;
    }
    if (caller.capturing) {
      try {
        record_open_ended_use(caller, block->uses);
        block->prepare_use(caller);
      } catch (...) {
        retired_.add(block);  // The graph may hold it already.
        throw;
      }
    } else if (caller.owner == nullptr) {
      block->untracked_stream = key;
    }
    return index.add(block);
  }

  [[gnu::cold, gnu::noinline]] allocation* allocate_pinned(std::size_t bytes,
                                                           const cuda_context& context,
                                                           may_free policy) {
    if (policy == may_free::yes) {
      release_finished([](const allocation& block) { return block.on_host(); });
    }
    pinned_cache::block pages = cache.take(bytes, context);
    if (policy == may_free::yes) {
      release_idle();
    }
    if (!pages) {
      allocate_with_retry(policy, host, [&] {
        pages = std::make_unique<pinned_pages>(bytes, context, any_numa_node, *workers_);
      });
    }
    const auto block = std::make_shared<allocation>(origin::pinned, bytes, pages->context());
    block->data = pages->data();
    block->pages = std::move(pages);
    return index.add(block);
  }

 private:
  worker_pool* workers_;
};

}  // namespace gpuferry::detail
