#pragma once

#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/lifetime/reclaimer.hpp>
#include <gpuferry/detail/memory/origins.hpp>
#include <gpuferry/detail/memory/resource_streams.hpp>
#include <gpuferry/detail/staging/workspace.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Memory that the MPI layer keeps between messages.
class message_caches {
 public:
  virtual ~message_caches() = default;

  /// Retires the imports whose exporters have destroyed them, or with `all` every idle allocation.
  virtual void retire_device_memory(bool all) noexcept = 0;
  /// Retires the staging memory that it shares with other processes.
  virtual void retire_staging() noexcept = 0;
};

/// Allocates the memory that the library tracks, and reclaims it when there is too little. The
/// `allocate_` functions never free other memory, because a free blocks behind queued work; a
/// caller that may block wraps them in `allocate_with_retry`. Memory that the program can see must
/// then be added to the `index`.
class heap : public reclaimer {
 public:
  static constexpr int host = -1;  ///< A place, beside the device ordinals.

  heap(context_table& contexts, worker_pool& workers, staging_pool& staging) noexcept
      : reclaimer{contexts}, contexts_{&contexts}, workers_{&workers}, staging_{&staging} {}

  device_pools pools;
  pinned_cache cache;
  deallocation_streams deallocation;
  retained_streams retained;
  std::atomic<message_caches*> messages{nullptr};
  std::atomic<std::size_t> ipc_bytes{0};  ///< Of bounce buffers, and of probes for importers.

  [[gnu::cold, gnu::noinline]] std::shared_ptr<allocation> allocate_device(
      std::size_t bytes, const cuda_context& primary) {
    const std::shared_ptr<allocation> made = make_on_device(origin::device, bytes, primary);
    made->data = allocate_plain(bytes, primary);
    return made;
  }

  /// On a GPU without pools it is plain memory: that of a retired buffer like it, if it `reuses`.
  [[gnu::noinline]] std::shared_ptr<allocation> allocate_pooled(std::size_t bytes,
                                                                const resolved_stream& caller,
                                                                bool reuses = false) {
    device_pool& pool = pool_of(caller);
    const resolved_stream stream = allocating_stream(pool, caller);
    const stream_key key = key_of(stream);
    auto made = make_on_device(origin::pool, bytes, pool.context());
    owned_event allocated = make_event(*stream.context);
    made->data = pool.allocate(bytes, stream);
    if (made->data == nullptr) [[unlikely]] {
      made = make_on_device(origin::device, bytes, pool.context());
      if (!reuses || !take_over_retired(*made, key)) {
        made->data = allocate_plain(bytes, pool.context());
      }
    }
    try {
      made->allocated = std::move(allocated);
      made->mark_allocated(stream);
      record_open_ended_use(stream, made->uses);
    } catch (...) {
      if (made->stands_in_for_pool()) {
        made->ended = true;  // Its last owner's work may not be over.
        made->untracked_stream = key;
        retire(made);
      } else {
        static_cast<void>(pool.free(made->data, stream));
      }
      throw;
    }
    if (caller.capturing) {
      try {
        record_open_ended_use(caller, made->uses);
        made->prepare_use(caller);
        if (caller.owner != nullptr) {
          made->capture_id = capture_of(caller.handle).id;
          made->captured_on = caller.owner->shared_from_this();
        }
      } catch (...) {
        retire(made);  // The graph may hold it already.
        throw;
      }
    } else if (caller.owner == nullptr) {
      made->untracked_stream = key;
    }
    return made;
  }

  /// What to ask the cache for: memory on the GPU's NUMA node if it is to be `near`.
  [[nodiscard]] static pinned_cache::request pinned_for(std::size_t bytes,
                                                        const cuda_context& primary, bool near) {
    return {bytes, &primary, near ? numa_node_of(primary.device) : any_numa_node};
  }

  /// Pages from the cache that no work can still be using, or null.
  [[nodiscard]] pinned_cache::pages take_cached(const pinned_cache::request& wanted) {
    return cache.take(wanted, barriers.all_passed());
  }

  /// Uses `pages` if they are given, else some from the cache, and else pins new memory.
  [[gnu::cold, gnu::noinline]] std::shared_ptr<pinned_allocation> allocate_pinned(
      const pinned_cache::request& wanted, pinned_cache::pages pages = nullptr) {
    if (!pages && !(pages = take_cached(wanted))) {
      pages = std::make_unique<pinned_pages>(wanted.bytes, *wanted.context, wanted.numa_node,
                                             *workers_, sharing::with_children);
    }
    return std::make_shared<pinned_allocation>(wanted.bytes, std::move(pages), cache);
  }

  /// Runs `allocate`, and once more after reclaiming, if it runs out of memory at `place`.
  template <class Allocate>
  auto allocate_with_retry(int place, Allocate allocate) {
    try {
      return allocate();
    } catch (const out_of_memory&) {
      cleanup().finish_tasks();
      const std::size_t open_elsewhere = await_importers(place);
      place == host ? trim_host() : trim_devices(place);
      try {
        return allocate();
      } catch (const out_of_memory& cause) {
        throw_naming_importers(cause, open_elsewhere);
      }
    }
  }

  /// Lets a stream's next allocation reuse the retired memory of its pool. What no other stream
  /// still uses goes back in this one's order. What was made on a raw stream waits for that
  /// stream's next allocation; if the stream has gone quiet, or is always found capturing, it needs
  /// a wait for the device.
  [[gnu::noinline]] void return_to_pool(const resolved_stream& caller) {
    constexpr std::size_t stuck_bytes_worth_a_wait = 256 * mib;
    constexpr unsigned allocations_until_quiet = 16;
    if (!retired.is_sweep_due(origin::pool)) {
      return;
    }
    device_pool& pool = pool_of(caller);
    const resolved_stream stream = allocating_stream(pool, caller);
    const stream_key key = key_of(stream);
    retired_list::totals stuck;
    for_each_retired({origin::pool}, [&](allocation& memory) {
      if (memory.context != &pool.context()) {
        return false;
      }
      const bool marked = memory.uses.mark();
      const bool finished = memory.uses.all_finished();
      if (memory.untracked_stream.value_or(key) == key && (finished || memory.uses.only_on(key))) {
        return pool.free(memory.data, stream);
      }
      if ((finished || !marked) &&
          ++static_cast<device_allocation&>(memory).passed_over >= allocations_until_quiet) {
        stuck = {stuck.bytes + memory.bytes, stuck.count + 1};
      }
      return false;
    });
    if (stuck.bytes >= stuck_bytes_worth_a_wait || stuck.count >= tuning::buffers_worth_freeing) {
      for_each_retired({origin::pool}, [&](allocation& memory) {
        return memory.context == &pool.context() && pass_unmarked_uses(memory) &&
               memory.release(intrusion::as_free);
      });
    }
  }

  /// Closes the mappings that are no longer used, so that their owners can free the memory.
  [[gnu::cold, gnu::noinline]] void close_imports(bool cached_too) {
    if (message_caches* const mpi = messages) {
      mpi->retire_device_memory(cached_too);
    }
    sweep({origin::ipc_memory, origin::ipc_event});
  }

  /// Unpins what the cache holds over its capacity, or all of it. Blocks behind queued work.
  [[gnu::noinline]] void shrink_cache(bool everything = false) {
    if (everything ? cache.size_bytes() != 0 : cache.is_over_capacity()) {
      const auto began = steady_clock::now();
      barriers.pass_all(intrusion::as_free);  // On some platforms, unpinning waits for nothing.
      cache.evict(everything, began);
    }
  }

  // These wait for and free what is idle or retired, unless something holds it.

  [[gnu::cold, gnu::noinline]] void trim_staging() {
    if (message_caches* const mpi = messages) {
      mpi->retire_staging();
      sweep({origin::registered});
    }
    staging_->trim_pinned();
  }

  [[gnu::cold, gnu::noinline]] void trim_host() {
    sweep(on_the_host, intrusion::as_free, true, [](const allocation&) { return true; });
    shrink_cache(true);
    trim_staging();
  }

  /// On one device, or on all.
  [[gnu::cold, gnu::noinline]] void trim_devices(int only = host) {
    const auto includes = [&](const cuda_context& gpu) {
      return only == host || only == gpu.device;
    };
    sweep(on_devices, intrusion::as_free, true,
          [&](const allocation& memory) { return includes(*memory.context); });
    pools.trim(includes);
    staging_->trim_scratch(only);
  }

  [[gnu::cold, gnu::noinline]] void trim() {
    cleanup().finish_tasks();
    close_imports(true);
    trim_host();
    trim_devices();
    retained.sweep(true);
  }

 private:
  [[nodiscard, gnu::noinline]] std::shared_ptr<device_allocation> make_on_device(
      origin kind, std::size_t bytes, const cuda_context& primary) {
    return std::make_shared<device_allocation>(kind, bytes, primary, *contexts_, pools, barriers);
  }

  /// Gives `made` the memory of a retired buffer like it, which only `stream` may still be using.
  [[gnu::cold, gnu::noinline]] bool take_over_retired(allocation& made, const stream_key& stream) {
    if (retired.is_sweep_due(origin::device)) {
      for_each_retired({origin::device}, [&](allocation& old) {
        if (made.data != nullptr || !old.stands_in_for_pool() || old.bytes != made.bytes ||
            old.context != made.context || old.exported_to ||
            old.untracked_stream.value_or(stream) != stream) {
          return false;
        }
        old.uses.mark();
        made.data = old.uses.all_finished() || old.uses.only_on(stream) ? old.data : nullptr;
        return made.data != nullptr;
      });
    }
    return made.data != nullptr;
  }

  device_pool& pool_of(const resolved_stream& stream) {
    return pools.of(contexts_->primary(stream.device()));
  }

  /// A captured allocation would belong to the graph, and exist only while that runs.
  static resolved_stream allocating_stream(const device_pool& pool,
                                           const resolved_stream& caller) noexcept {
    return caller.capturing ? pool.idle_stream() : caller;
  }

  /// Gives other processes a moment to close what this one has destroyed, and returns the bytes
  /// that stay open.
  [[gnu::cold, gnu::noinline]] std::size_t await_importers(int place) {
    constexpr int timeout_ms = 1000;
    for (int waited_ms = 0;; ++waited_ms) {
      close_imports(false);
      std::size_t open = 0;
      for (const auto& memory : retired.snapshot({origin::device})) {
        if (memory->context->device == place && memory->open_elsewhere()) {
          memory->exported_to->request_close();
          open += memory->bytes;
        }
      }
      if (open == 0 || waited_ms == timeout_ms) {
        return open;
      }
      usleep(1000);
    }
  }

  [[noreturn, gnu::cold, gnu::noinline]] static void throw_naming_importers(
      const out_of_memory& cause, std::size_t bytes) {
    if (bytes == 0) {
      throw cause;
    }
    throw out_of_memory{
        format("%s; other processes still have %zu bytes of destroyed buffers open through CUDA "
               "IPC; gpuferry::trim() there closes those no longer used",
               cause.what(), bytes)};
  }

  context_table* contexts_;
  worker_pool* workers_;
  staging_pool* staging_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
