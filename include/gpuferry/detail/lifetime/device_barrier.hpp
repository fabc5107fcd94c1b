#pragma once

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstddef>
#include <forward_list>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/host_pinning.hpp>
#include <gpuferry/detail/lifetime/cleanup_thread.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// How a wait for a device, or a free, may treat the program's other threads.
enum class intrusion {
  none,     ///< Their CUDA calls go on, and it gives up on a busy GPU, so it cannot deadlock.
  as_free,  ///< It may hold up their CUDA calls until the GPU is idle, as cudaFree does.
};

/// Waits for all the work that a context had queued at some time, whoever queued it.
///
/// cuCtxSynchronize and cuCtxRecordEvent invalidate every open capture, and a free holds up all
/// other threads while it waits. Unloading a module waits and does neither. Loading one does hold
/// them up, so a few empty modules are loaded ahead, when the GPU has just been found idle. An
/// unload has no timeout, so a thread sits in it for those who cannot.
class device_barriers {
 public:
  using time_point = steady_clock::time_point;
  using duration = steady_clock::duration;

  static constexpr std::size_t capacity = 16;

  explicit device_barriers(context_table& contexts) noexcept : contexts_{&contexts} {}

  /// Loads the first modules of a primary context. False, at once, after the first call.
  [[gnu::noinline]] bool prepare_once(const cuda_context& primary) {
    std::unique_lock lock{mutex_};
    if (std::exchange(of(primary).prepared, true)) {
      return false;
    }
    lock.unlock();
    refill(primary);
    return true;
  }

  /// Loads more modules if they are running low, which waits as cudaFree does.
  [[gnu::cold, gnu::noinline]] void refill(const cuda_context& primary) noexcept try {
    if (!is_low(primary)) {
      return;
    }
    for (bool first = true;; first = false) {
      const time_point began = steady_clock::now();
      CUmodule loaded = load(primary);
      if (loaded == nullptr || !keep(primary, loaded) ||
          (!first && steady_clock::now() - began > tuning::idle_gpu_wait)) {
        return;
      }
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later call tries again.
  }

  /// How many more waits can hold up nobody.
  [[nodiscard, gnu::noinline]] std::size_t spares(const cuda_context& context) {
    const std::lock_guard lock{mutex_};
    return of(context).count;
  }

  [[nodiscard]] bool is_low(const cuda_context& context) { return spares(context) <= capacity / 2; }

  /// Waits for the work queued in the context by that time. False if it cannot. With
  /// `intrusion::none` it gives up after `patience`, or at once if the GPU is known to be busy; the
  /// wait goes on, and starts a round of the cleanup thread when it ends.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(
      const cuda_context& given, time_point queued_by, intrusion allowed,
      duration patience = tuning::idle_gpu_wait) noexcept try {
    // A primary context's wait covers its green ones, living or not.
    const cuda_context& context = given.context_for_events();
    if (!context.alive()) {
      return true;
    }
    std::unique_lock lock{mutex_};
    entry& own = of(context);
    if (own.passed > queued_by) {
      return true;
    }
    return allowed == intrusion::none ? ask_thread(own, queued_by, patience, lock)
                                      : wait_here(own, lock);
  } catch (const std::exception&) {
    return false;
  }

  /// The same for all the work queued so far on every GPU in use.
  [[gnu::cold, gnu::noinline]] bool pass_all(intrusion allowed,
                                             duration patience = tuning::idle_gpu_wait) {
    const time_point began = steady_clock::now();
    return all_in_use([&](const cuda_context& gpu) { return pass(gpu, began, allowed, patience); });
  }

  /// All the work queued before this time, on any GPU, is over.
  [[nodiscard, gnu::noinline]] time_point all_passed() {
    time_point earliest = time_point::max();
    all_in_use([&](const cuda_context& gpu) {
      const std::lock_guard lock{mutex_};
      earliest = std::min(earliest, of(gpu).passed);
      return true;
    });
    return earliest;
  }

  /// Whether `holds(primary)` for each GPU in use.
  template <class Predicate>
  bool all_in_use(Predicate holds) {
    for (int device = 0; device < driver().device_count; ++device) {
      if (context_table::is_in_use(device) && !holds(contexts_->primary(device))) {
        return false;
      }
    }
    return true;
  }

  /// Refills every GPU's modules if all are found idle in time.
  [[gnu::cold, gnu::noinline]] bool refill_if_idle(duration patience = tuning::idle_gpu_wait) {
    return pass_all(intrusion::none, patience) &&
           all_in_use([&](const cuda_context& gpu) { return refill(gpu), true; });
  }

 private:
  struct entry {
    device_barriers* owner;
    const cuda_context* context;
    std::array<CUmodule, capacity> modules{};
    std::size_t count = 0;
    bool prepared = false;
    time_point passed{};  ///< When the latest wait that has ended began.

    bool has_thread = false;
    time_point wanted{};         ///< It waits until `passed` is later.
    time_point waiting_since{};  ///< Zero between its waits.
  };

  /// Null if that fails.
  [[nodiscard]] static CUmodule load(const cuda_context& context) noexcept {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    CUmodule loaded = nullptr;
    return driver().load_module.succeeds(&loaded, ".version 7.0\n.target sm_50\n.address_size 64\n")
               ? loaded
               : nullptr;
  }

  static bool unload(CUmodule empty, const cuda_context& context) noexcept {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    return driver().unload_module.succeeds(empty);
  }

  /// False if there is no room for another.
  [[nodiscard]] bool keep(const cuda_context& context, CUmodule loaded) {
    std::unique_lock lock{mutex_};
    entry& own = of(context);
    if (own.count == capacity) {  // Another thread has been loading too.
      lock.unlock();
      unload(loaded, context);
      return false;
    }
    own.modules[own.count++] = loaded;
    return own.count != capacity;
  }

  /// The thread of one GPU. It ends when it has not been needed for a while.
  [[gnu::cold, gnu::noinline]] void serve(entry& own) noexcept {
    std::unique_lock lock{mutex_};
    const auto is_wanted = [&] { return own.passed <= own.wanted; };
    while (changed_.wait_for(lock, tuning::idle_tick, is_wanted) && own.count != 0) {
      CUmodule spare = own.modules[--own.count];
      const time_point began = own.waiting_since = steady_clock::now();
      lock.unlock();
      const bool waited = may_clean_up() && own.context->alive() && unload(spare, *own.context);
      lock.lock();
      own.waiting_since = {};
      if (!waited) {
        break;
      }
      own.passed = std::max(own.passed, began);
      changed_.notify_all();
      if (steady_clock::now() - began >= tuning::idle_gpu_wait / 2) {
        cleanup().schedule({});
      }
    }
    own.has_thread = false;
    changed_.notify_all();
  }

  // These need the lock.

  [[gnu::noinline]] entry& of(const cuda_context& context) {
    const auto known = find_where(entries_, [&](const entry& e) { return e.context == &context; });
    return known != entries_.end() ? *known : entries_.emplace_front(entry{this, &context});
  }

  [[nodiscard]] bool ask_thread(entry& own, time_point queued_by, duration patience,
                                std::unique_lock<std::mutex>& lock) {
    const auto run = [](void* given, unsigned) {
      entry& served = *static_cast<entry*>(given);
      served.owner->serve(served);
    };
    own.wanted = std::max(own.wanted, queued_by);
    own.has_thread = own.has_thread || (own.count != 0 && start_thread("gpuferry-wait", run, &own));
    changed_.notify_all();
    const time_point since =
        own.waiting_since != time_point{} ? own.waiting_since : steady_clock::now();
    changed_.wait_until(lock, since + patience,
                        [&] { return own.passed > queued_by || !own.has_thread; });
    return own.passed > queued_by;
  }

  [[nodiscard]] bool wait_here(entry& own, std::unique_lock<std::mutex>& lock) {
    const cuda_context& context = *own.context;
    const time_point began = steady_clock::now();
    CUmodule empty = own.count != 0 ? own.modules[--own.count] : nullptr;
    lock.unlock();
    empty = empty != nullptr ? empty : load(context);
    // The driver may be set to compile no PTX. It also waits before it lets go of a locked page.
    if (!(empty != nullptr ? unload(empty, context)
                           : !context.uses_host_page_tables && pin_and_unpin_a_page(context))) {
      return false;
    }
    refill(context);
    lock.lock();
    own.passed = std::max(own.passed, began);
    return true;
  }

  context_table* contexts_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::forward_list<entry> entries_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
