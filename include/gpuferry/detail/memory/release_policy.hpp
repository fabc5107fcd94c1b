#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <ctime>
#include <memory>

#include <gpuferry/detail/memory/heap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Decides when memory goes back: as a buffer is destroyed, before one is allocated, and in the
/// rounds of the cleanup thread. That thread holds up no other unless `threshold` asks it to, or
/// the whole process is asleep.
class release_policy final : public cleanup_thread::rounds {
 public:
  /// `trim_all` does what `gpuferry::trim` does.
  release_policy(heap& memory, staging_pool& staging, void (*trim_all)()) noexcept
      : heap_{&memory}, staging_{&staging}, trim_all_{trim_all} {
    cleanup().set_rounds(*this);
  }

  std::atomic<std::size_t> threshold{settings{}.release_threshold};

  /// Takes an allocation back from its buffer's destructor, which may run in a host callback or
  /// while the process exits.
  void retire_from_destructor(allocation& destroyed) noexcept {
    if (!may_clean_up()) {
      return;
    }
    if (!in_host_callback()) {
      return retire(destroyed, nullptr);
    }
    destroyed.outlive_buffer();
    outside_callback([this, &destroyed] { retire(destroyed, nullptr, false); });
  }

  /// Retires it. If it is to be freed at once and nothing uses it, this `waits` for the free, but
  /// hardly for a busy GPU unless the threshold asks for the memory.
  [[gnu::noinline]] void retire(const allocation& destroyed, const resolved_stream* last,
                                bool waits = true) noexcept {
    const std::shared_ptr<allocation> memory = heap_->index.remove(destroyed);
    heap_->retire(memory, last);
    const bool over = !memory->on_host() && is_over_threshold();
    if (over || (memory->kind == origin::device && !memory->stands_in_for_pool() && has_large())) {
      free_now(*memory, waits, over);
    }
  }

  [[nodiscard, gnu::noinline]] bool is_over_threshold() noexcept {
    const std::size_t limit = threshold.load(std::memory_order_relaxed);
    return limit != settings{}.release_threshold && heap_->retired.total(on_devices).bytes +
                                                            heap_->pools.idle_bytes() +
                                                            staging_->scratch_bytes() >
                                                        limit;
  }

  /// Makes sure that the GPU can be waited for when a new buffer is destroyed. The first call waits
  /// for the GPU's queued work, and so does one that `must` if that is the only way.
  [[gnu::noinline]] void prepare(const cuda_context& primary, bool must = false) {
    device_barriers& barriers = heap_->barriers;
    if (!barriers.is_low(primary)) {
      return;
    }
    if (!prepare_once(primary) &&
        (barriers.spares(primary) == 0
             ? must
             : barriers.pass(primary, steady_clock::now(), intrusion::none))) {
      barriers.refill(primary);
    }
  }

  /// The same as `prepare`, for each GPU that has a large new buffer mapped.
  void prepare_for(const allocation& plain) {
    static_cast<const device_allocation&>(plain).on_all_its_gpus(
        [&](const cuda_context& gpu) { return prepare(gpu, true), true; });
  }

  /// Frees what the cleanup thread cannot: at once what other processes or the budget wait for, and
  /// the rest when enough has gathered. It may block, so only allocations call it.
  [[gnu::noinline]] void before_allocation() {
    heap_->close_imports(false);
    heap_->sweep({origin::registered});
    for (const origin kind : {origin::device, origin::pinned, origin::resource}) {
      const auto [bytes, count] = heap_->retired.total({kind});
      if ((bytes >= tuning::bytes_worth_freeing || count >= tuning::buffers_worth_freeing) &&
          heap_->retired.is_sweep_due(kind)) {
        heap_->sweep({kind}, intrusion::as_free, false, [&](const allocation& memory) {
          return kind != origin::device ||
                 !static_cast<const device_allocation&>(memory).is_freed_quietly();
        });
      }
    }
    heap_->shrink_cache();
  }

  /// Pages from the cache, or null if pinning new ones is better. Work that was queued before their
  /// release may be using them, so this waits for the GPUs, but no longer than pinning would take.
  [[nodiscard, gnu::noinline]] pinned_cache::pages reuse_pinned(
      const pinned_cache::request& wanted) {
    if (heap_->retired.is_sweep_due(origin::pinned)) {
      heap_->sweep({origin::pinned});
    }
    if (pinned_cache::pages ready = heap_->take_cached(wanted)) {
      return ready;
    }
    device_barriers& barriers = heap_->barriers;
    const bool quiet = barriers.all_in_use([&](const cuda_context& gpu) {
      prepare_once(gpu);
      return barriers.spares(gpu) != 0;
    });
    if (!heap_->cache.has(wanted)) {
      return nullptr;
    }
    if (quiet) {
      const std::chrono::microseconds pinning{wanted.bytes / tuning::bytes_pinned_per_microsecond};
      barriers.refill_if_idle(tuning::idle_gpu_wait + pinning);
    } else if (heap_->cache.is_worth_a_wait()) {
      barriers.pass_all(intrusion::as_free);
    }
    return heap_->take_cached(wanted);
  }

  /// After a trim: with nothing left to free, the thread calls CUDA no more.
  [[gnu::cold]] void rest_if_empty() {
    cleanup().stop_rounds();
    if (holds_any()) {
      cleanup().schedule(has_large() ? shortest_pause : tuning::idle_tick);
    }
  }

 private:
  static constexpr std::chrono::microseconds shortest_pause{200};
  static constexpr std::chrono::microseconds longest_pause{tuning::idle_tick};
  static constexpr int ticks_until_asleep = 7;

  /// Making a stream may wait too, so the thread never does.
  bool prepare_once(const cuda_context& primary) {
    const device_pool& pool = heap_->pools.of(primary);
    const bool first = heap_->barriers.prepare_once(primary);
    if (first) {
      pool.warm_up();
    }
    return first;
  }

  [[nodiscard, gnu::cold]] bool holds_any() {
    return heap_->retired.total(on_devices).count + heap_->retired.total(on_the_host).count +
               heap_->cache.size_bytes() + staging_->pinned_bytes() + staging_->scratch_bytes() +
               heap_->pools.idle_bytes() + heap_->ipc_bytes !=
           0;
  }

  [[nodiscard]] bool has_large() noexcept {
    return heap_->retired.total({origin::device}).bytes >= tuning::large_buffer;
  }

  [[gnu::cold, gnu::noinline]] void free_now(allocation& memory, bool waits,
                                             bool over_threshold) noexcept try {
    device_barriers& barriers = heap_->barriers;
    const auto is_idle = [&](const cuda_context& gpu) {
      const bool idle = barriers.pass(gpu, memory.retired_at, intrusion::none);
      if (idle && barriers.spares(gpu) <= device_barriers::capacity / 4) {
        barriers.refill(gpu);
      }
      return idle;
    };
    pause_ = shortest_pause;
    if (!waits || !becomes_idle(memory)) {
      static_cast<void>(barriers.pass(*memory.context, memory.retired_at, intrusion::none, {}));
    } else if (over_threshold) {
      cleanup().run_round();
    } else if (static_cast<device_allocation&>(memory).on_all_its_gpus(is_idle)) {
      heap_->sweep({origin::device}, intrusion::none);
    }
    if (over_threshold || has_large()) {
      cleanup().schedule(shortest_pause);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later round frees it.
  }

  /// The event behind its last use has only just been recorded, so this gives it a moment.
  [[nodiscard]] static bool becomes_idle(allocation& memory) {
    constexpr std::chrono::microseconds moment{100};
    for (spinner waiting; !memory.held();) {
      if (memory.uses.all_finished()) {
        return true;
      }
      if (!waiting.yield(moment)) {
        break;
      }
    }
    return false;
  }

  [[gnu::cold]] steady_clock::duration make_round() noexcept override try {
    // Asking which GPUs are in use waits for a reset that is under way.
    heap_->barriers.all_in_use([](const cuda_context&) { return true; });
    const auto now = steady_clock::now();
    const bool ticks = now - last_tick_ >= tuning::idle_tick;
    if (ticks) {
      last_tick_ = now;
      tick();
    }

    const bool large = has_large();
    if (large || ticks) {
      heap_->sweep({origin::device}, intrusion::none, false, [&](const allocation& memory) {
        return (large && !memory.stands_in_for_pool()) ||
               now - memory.retired_at > 2 * tuning::idle_tick;
      });
    }
    if ((is_over_threshold() && !free_all_on_devices()) || has_large()) {
      return pause_.exchange(std::min(2 * pause_.load(), longest_pause));
    }

    const auto until_tick = last_tick_ + tuning::idle_tick - steady_clock::now();
    return !holds_any() ? steady_clock::duration{}
                        : std::max<steady_clock::duration>(until_tick, shortest_pause);
  } catch (const std::exception&) {
    return tuning::idle_tick;
  }

  [[gnu::cold, gnu::noinline]] void tick() {
    for (const std::unique_ptr<slab>& unused : staging_->take_unused_scratch()) {
      if (unused->context().alive() &&
          heap_->pools.of(unused->context()).free_unused(unused->data())) {
        unused->disown();
      }
    }
    // A loop gets its pool buffers back sooner, in stream order.
    heap_->sweep({origin::pool, origin::pinned}, intrusion::none, false,
                 [&](const allocation& memory) {
                   return last_tick_ - memory.retired_at > tuning::idle_tick / 8;
                 });
    static_cast<void>(heap_->pools.trim_without_waiting(false));
    // Unpinning holds up every CUDA call until the GPUs are idle, so it waits until none is made.
    if (is_process_asleep() && heap_->barriers.all_in_use([&](const cuda_context& gpu) {
          return heap_->barriers.spares(gpu) > 1;
        }) &&
        heap_->barriers.refill_if_idle()) {
      trim_all_();
    }
  }

  /// Whether its threads have used next to no CPU time for several ticks.
  [[nodiscard]] bool is_process_asleep() noexcept {
    constexpr std::clock_t little = CLOCKS_PER_SEC / 200;
    const std::clock_t used = std::clock();
    quiet_ticks_ = used - std::exchange(cpu_time_, used) < little ? quiet_ticks_ + 1 : 0;
    return quiet_ticks_ != 0 && quiet_ticks_ % ticks_until_asleep == 0;
  }

  /// What `threshold` asks for. False if some is still in use.
  [[gnu::cold, gnu::noinline]] bool free_all_on_devices() {
    heap_->sweep({origin::device, origin::pool}, intrusion::none);
    heap_->sweep(on_devices);
    const bool frees_are_over = heap_->pools.trim_without_waiting(true);
    staging_->trim_scratch();
    return frees_are_over &&
           heap_->retired.total(on_devices).bytes + staging_->scratch_bytes() == 0;
  }

  heap* heap_;
  staging_pool* staging_;
  void (*trim_all_)();

  std::atomic<std::chrono::microseconds> pause_{shortest_pause};  ///< While frees are due.

  // Only the thread uses these.
  steady_clock::time_point last_tick_ = steady_clock::now();
  std::clock_t cpu_time_ = 0;
  int quiet_ticks_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
