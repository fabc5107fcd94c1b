#pragma once

#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/memory/allocation_index.hpp>
#include <gpuferry/detail/memory/device_barrier.hpp>
#include <gpuferry/detail/memory/device_pools.hpp>
#include <gpuferry/detail/memory/pinned_cache.hpp>
#include <gpuferry/detail/memory/release_thread.hpp>
#include <gpuferry/detail/memory/resource_streams.hpp>
#include <gpuferry/detail/memory/retired_list.hpp>
#include <gpuferry/detail/memory/staging_pool.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Frees the memory of destroyed buffers once its last use is over. A block is retired from the
/// destruction of its buffer until then.
class reclaimer {
 public:
  reclaimer(context_table& contexts, staging_pool& staging) noexcept
      : contexts_{&contexts}, staging_{&staging} {}

  allocation_index index;
  device_pools pools;
  pinned_cache cache;
  deallocation_streams deallocation;
  retained_streams retained;
  release_thread releases;

  /// Set by a higher layer that caches blocks. It retires all of them, or only the imports whose
  /// exporters have destroyed them.
  std::atomic<void (*)(bool all) noexcept> retire_cached_blocks{nullptr};
  /// The same for the staging memory that it shares with other processes.
  std::atomic<void (*)() noexcept> retire_shared_staging{nullptr};
  std::atomic<bool> has_imported{false};
  std::atomic<std::size_t> release_threshold{settings{}.release_threshold};

  /// Takes a block back from its buffer. Never frees, so never blocks behind queued work, unless a
  /// deallocator does. `last` is as for `deallocator::deallocate_in_stream_order`.
  [[gnu::noinline]] void retire(const allocation& destroyed,
                                const resolved_stream* last = nullptr) noexcept {
    retire(index.remove(destroyed), last);
  }

  /// The same for a block that is not in the index.
  void retire(const std::shared_ptr<allocation>& block,
              const resolved_stream* last = nullptr) noexcept {
    block->end_export();
    if (block->custom_deallocator &&
        block->custom_deallocator->deallocate_in_stream_order(*block, last)) {
      return;
    }
    if (block->pages) {
      block->pages->set_inherited_by_fork(false);
    }
    // If it lived and died in one capture, its stream has run nothing that uses it but graphs,
    // which hold it themselves. No event could be recorded there to show that.
    if (const auto timeline = std::move(block->captured_on);
        timeline && timeline->is_in_capture(block->capture_id)) {
      block->uses.remove(*timeline);
    }
    try {
      block->uses.mark();
      if (block->kind != origin::pinned || block->held() || !block->uses.all_finished() ||
          !cache.put(block->pages, false)) {
        retired_.add(block);
      }
    } catch (const std::exception&) {
      static_cast<void>(block->pages.release());  // No memory to track it with: a leak is safe.
    }
  }

  /// `retire` for a destructor, which may run in a host callback or while the process exits.
  void retire_from_destructor(allocation& destroyed) noexcept {
    if (!may_clean_up()) {
      return;
    }
    if (destroyed.custom_deallocator && in_host_callback()) {
      destroyed.custom_deallocator->outlive_owner();
    }
    outside_callback([this, &destroyed] { retire_within_threshold(destroyed); });
  }

  /// `retire`, which then has device memory freed if more is held than `release_threshold` allows.
  void retire_within_threshold(const allocation& destroyed,
                               const resolved_stream* last = nullptr) noexcept {
    const std::shared_ptr<allocation> block = index.remove(destroyed);
    retire(block, last);
    if (release_threshold.load(std::memory_order_relaxed) != settings{}.release_threshold &&
        !block->on_host() && is_over_threshold()) [[unlikely]] {
      releases.request(release_over_threshold, this, becomes_idle(*block));
    }
  }

  [[nodiscard, gnu::cold, gnu::noinline]] bool is_over_threshold() noexcept {
    return retired_.device_bytes() + pools.idle_bytes() + staging_->relay_bytes > release_threshold;
  }

  /// Waits for and frees the device memory that is idle or retired, unless something holds it.
  void trim_devices() { reclaim(every_device, false); }

  /// Frees the staging memory that is idle. Blocks behind queued work.
  [[gnu::cold, gnu::noinline]] void trim_staging() {
    if (const auto drop = retire_shared_staging.load()) {
      drop();
      release_registrations();
    }
    staging_->trim();
  }

  /// `retire` for a registration that holds a part of the pinned budget.
  void retire_staging(const std::shared_ptr<allocation>& block) noexcept {
    retire(block);
    has_retired_staging_ = true;
  }

  /// Unpins those, however few, since others may need the budget. Blocks behind queued work.
  void release_retired_staging() noexcept try {
    if (has_retired_staging_.load(std::memory_order_relaxed) &&
        has_retired_staging_.exchange(false)) {
      release_registrations();
    }
  } catch (const std::exception&) {
    has_retired_staging_ = true;  // The next call tries again.
  }

  /// Closes the mappings that are no longer used, so that their owners can free the memory.
  [[gnu::cold, gnu::noinline]] void close_imports(bool cached_too) {
    if (const auto drop = retire_cached_blocks.load()) {
      drop(cached_too);
    }
    release_finished(
        [](const allocation& block) { return block.source != memory_source::this_process; });
  }

  /// Destroys the shared events that no process uses any more. Never blocks.
  [[gnu::cold, gnu::noinline]] void release_shared_events() {
    release_finished([](const allocation& block) { return block.kind == origin::ipc_event; });
  }

  /// Gives resources what they could not take back when a buffer was destroyed.
  void release_resource_blocks() {
    if (retired_.is_sweep_due()) {
      release_finished([](const allocation& block) { return block.kind == origin::resource; });
    }
    retained.sweep(false);
  }

  [[nodiscard]] std::size_t awaiting_release() { return retired_.size_bytes(); }

  /// Waits for and frees everything that is idle or retired, unless something holds it.
  [[gnu::cold, gnu::noinline]] void trim() {
    deferred().finish();
    close_imports(true);
    reclaim(host, false);
    trim_devices();
    retained.sweep(true);
  }

  /// Runs `allocate`, and once more after reclaiming, if it runs out of memory at `place`.
  template <class Allocate>
  auto allocate_with_retry(int place, Allocate allocate, bool capturing = false) {
    try {
      return allocate();
    } catch (const out_of_memory&) {
      deferred().finish();
      const std::size_t open_elsewhere = await_importers(place);
      reclaim(place, capturing);
      try {
        return allocate();
      } catch (const out_of_memory& cause) {
        throw_naming_importers(cause, open_elsewhere);
      }
    }
  }

  static constexpr int host = -1;  ///< A place, beside the device ordinals.

  /// Frees retired blocks once enough have gathered. It may block, so only allocations call it.
  void release_idle() {
    if (has_imported.load(std::memory_order_relaxed)) {
      close_imports(false);
    }
    if ((retired_.size_bytes() >= bytes_worth_freeing || retired_.size() >= blocks_worth_freeing) &&
        retired_.is_sweep_due()) {
      release_finished([](const allocation&) { return true; });
    }
    cache.shrink_to_capacity();
  }

  /// Releases the chosen blocks whose last use is over.
  void release_finished(bool (*chosen)(const allocation&)) {
    retired_.sweep(false, chosen, [&](allocation& block) {
      block.uses.mark();  // Again, in case a stream was capturing when the block retired.
      // Freeing plain memory is as safe from untracked kernels as any cudaFree.
      return (!block.untracked_stream || block.stands_in_for_pool) && block.uses.all_finished() &&
             release(block);
    });
  }

  /// The same for pinned blocks, which go to the cache.
  void release_finished_pinned() {
    if (retired_.size_bytes() != retired_.device_bytes() && retired_.is_sweep_due()) {
      release_finished([](const allocation& block) { return block.kind == origin::pinned; });
    }
  }

 protected:
  /// Blocks that no other stream still uses go back in this one's order, ready for its allocation.
  /// Those made on a raw stream wait for that stream's next allocation, unless it has gone quiet.
  /// Those, and the blocks of a stream that is always found capturing, need a wait for the device.
  void return_to_pool(device_pool& pool, const resolved_stream& stream, bool capturing) {
    if (pool.context().lacks_pools || !retired_.is_sweep_due()) {
      return;
    }
    const stream_key key = key_of(stream);
    const auto in_pool = [&](const allocation& block) {
      return block.kind == origin::pool && block.context == &pool.context();
    };
    std::size_t stuck_bytes = 0;
    std::size_t stuck_blocks = 0;
    retired_.sweep(false, in_pool, [&](allocation& block) {
      const bool marked = block.uses.mark();
      const bool finished = block.uses.all_finished();
      if (block.untracked_stream.value_or(key) == key && (finished || block.uses.only_on(key))) {
        return pool.free(block.data, stream);
      }
      if ((finished || !marked) && ++block.passed_over >= allocations_until_quiet) {
        stuck_bytes += block.bytes;
        ++stuck_blocks;
      }
      return false;
    });
    if (stuck_bytes >= stuck_bytes_worth_a_wait || stuck_blocks >= blocks_worth_freeing) {
      device_barrier barrier{capturing};
      retired_.sweep(false, in_pool, [&](allocation& block) {
        return barrier.pass_unmarked_uses(block) && barrier.pass(block) && release(block);
      });
    }
  }

  context_table* contexts_;
  retired_list retired_;

 private:
  static constexpr int every_device = -2;

  // A free makes the whole device wait, so frees are saved up.
  static constexpr std::size_t bytes_worth_freeing = 64 * mib;
  static constexpr std::size_t blocks_worth_freeing = 256;

  static constexpr std::size_t stuck_bytes_worth_a_wait = 256 * mib;
  static constexpr unsigned allocations_until_quiet = 16;

  [[gnu::cold, gnu::noinline]] void release_registrations() {
    release_finished([](const allocation& block) { return block.kind == origin::registered; });
  }

  /// Gives other processes a moment to close what this one has destroyed, and returns the bytes
  /// that stay open.
  [[gnu::cold, gnu::noinline]] std::size_t await_importers(int place) {
    constexpr int timeout_ms = 1000;
    for (int waited_ms = 0;; ++waited_ms) {
      close_imports(false);
      const std::size_t open = retired_.request_close_of_exports(place);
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

  [[gnu::cold, gnu::noinline]] void reclaim(int place, bool capturing) {
    const auto includes = [&](const cuda_context& context) {
      return place == every_device || place == context.device;
    };
    device_barrier barrier{capturing};
    retired_.sweep(
        true,
        [&](const allocation& block) {
          return block.on_host() ? place == host : includes(*block.context);
        },
        [&](allocation& block) {
          return (block.uses.wait() || barrier.pass_unmarked_uses(block)) && barrier.pass(block) &&
                 release(block);
        });
    if (place == host) {
      cache.clear();
      return trim_staging();
    }
    pools.trim(includes);
    if (staging_->relay_bytes != 0) {
      staging_->trim();
    }
  }

  /// The event behind a block's last use has only just been recorded, so this gives it a moment.
  [[nodiscard, gnu::cold, gnu::noinline]] static bool becomes_idle(allocation& block) noexcept {
    constexpr std::chrono::microseconds moment{100};
    for (spinner waiting; !block.held();) {
      if (block.uses.all_finished()) {
        return true;
      }
      if (!waiting.yield(moment)) {
        break;
      }
    }
    return false;
  }

  /// A round of the release thread.
  [[gnu::cold, gnu::noinline]] static bool release_over_threshold(void* owner) noexcept try {
    auto& self = *static_cast<reclaimer*>(owner);
    if (!self.is_over_threshold()) {
      return false;
    }
    device_barrier barrier;
    self.retired_.sweep(
        false, [](const allocation& block) { return !block.on_host(); },
        [&](allocation& block) {
          block.uses.mark();
          return block.uses.all_finished() && barrier.pass(block) && self.release(block);
        });
    const bool frees_are_over = self.pools.trim_without_waiting();
    if (self.staging_->relay_bytes != 0) {
      self.staging_->trim();
    }
    return !frees_are_over || self.retired_.device_bytes() + self.staging_->relay_bytes != 0;
  } catch (const std::exception&) {
    return true;
  }

  [[gnu::noinline]] bool release(allocation& block) {
    if (block.kind == origin::pinned) {
      return cache.put(block.pages, true);
    }
    if (block.custom_deallocator) {
      return block.custom_deallocator->deallocate(block);
    }
    if (block.kind == origin::pool) {  // Pool memory survives a reset, and still needs freeing.
      device_pool& pool = pools.of(contexts_->primary(block.context->device));
      return pool.free(block.data, pool.idle_stream()) || !block.context->alive();
    }
    if (!block.context->alive()) {
      return true;
    }
    const context_guard guard{*block.context};
    const relaxed_capture relaxed;
    return driver().free.succeeds(device_address(block.data));
  }

  staging_pool* staging_;
  std::atomic<bool> has_retired_staging_{false};
};

}  // namespace GPUFERRY_NAMESPACE::detail
