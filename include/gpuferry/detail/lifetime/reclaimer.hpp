#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include <gpuferry/detail/lifetime/allocation_index.hpp>
#include <gpuferry/detail/lifetime/cleanup_thread.hpp>
#include <gpuferry/detail/lifetime/device_barrier.hpp>
#include <gpuferry/detail/lifetime/retired_list.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Frees the memory of destroyed buffers once its last use is over. An allocation is retired from
/// the destruction of its buffer until then.
class reclaimer {
 public:
  explicit reclaimer(context_table& contexts) noexcept : barriers{contexts} {}

  allocation_index index;
  device_barriers barriers;
  retired_list retired;

  /// Takes back an allocation that is not in the index. It waits for nothing, unless its origin
  /// does. `last` is as for `allocation::release_with_buffer`.
  [[gnu::noinline]] void retire(const std::shared_ptr<allocation>& memory,
                                const resolved_stream* last = nullptr) noexcept {
    memory->retired_at = steady_clock::now();
    memory->end_export();
    try {
      if (!memory->release_with_buffer(last)) {
        memory->uses.mark();
        retired.add(memory);
      }
    } catch (const std::exception&) {  // No memory to track it with: a leak is safe.
      memory->leak();
    }
    cleanup().start_rounds();
  }

  /// Releases the allocations of these origins whose uses are over, and for which `chosen` holds.
  /// With `waits` it waits for their uses, which needs `intrusion::as_free`.
  template <class Predicate>
  void sweep(origin_set kinds, intrusion allowed, bool waits, Predicate chosen) {
    for (const auto& memory : retired.snapshot(kinds)) {
      if (chosen(*memory)) {
        try_release(*memory, allowed, waits);
      }
    }
  }

  [[gnu::noinline]] void sweep(origin_set kinds, intrusion allowed = intrusion::as_free) {
    sweep(kinds, allowed, false, [](const allocation&) { return true; });
  }

  /// The same for one retired allocation.
  [[gnu::noinline]] void try_release(allocation& memory, intrusion allowed, bool waits) {
    offer(memory, waits, [&](allocation& own) { return release_if_unused(own, allowed, waits); });
  }

  /// Offers each retired allocation to `release`, which says whether it released it.
  template <class Release>
  void for_each_retired(origin_set kinds, Release release) {
    for (const auto& memory : retired.snapshot(kinds)) {
      offer(*memory, false, release);
    }
  }

  [[gnu::noinline]] bool release_if_unused(allocation& memory, intrusion allowed, bool waits) {
    // Marked again, in case a stream was capturing when it retired.
    if (waits ? !memory.uses.wait() && !pass_unmarked_uses(memory)
              : (memory.uses.mark(), !memory.uses.all_finished())) {
      return false;
    }
    return memory.release(allowed);
  }

  /// Waits for its uses on streams that are capturing, where no event can be recorded. True if
  /// those are over and it has no others.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass_unmarked_uses(allocation& memory) {
    bool over = true;
    memory.uses.for_each_pending([&](const stream_key& user, const owned_event* after) {
      over = over && after == nullptr &&
             barriers.pass(*user.context, memory.retired_at, intrusion::as_free);
    });
    return over;
  }

 private:
  /// One that something holds is passed over. So is one in another thread's hands, unless this
  /// `waits`, so that memory about to be freed is never reported as missing.
  template <class Release>
  void offer(allocation& memory, bool waits, Release&& release) {
    std::unique_lock releasing{memory.release_mutex, std::defer_lock};
    if (!memory.held() && (waits ? (releasing.lock(), true) : releasing.try_lock()) &&
        !memory.released && release(memory)) {
      memory.released = true;
      retired.remove(memory);
    }
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
