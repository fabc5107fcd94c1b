#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <forward_list>
#include <mutex>
#include <utility>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/host_pinning.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// How a wait for a device, or a free, may treat the program's other threads.
enum class intrusion {
  none,     ///< Their CUDA calls go on, so it cannot deadlock beside a stalled stream.
  as_free,  ///< It may hold up their CUDA calls until the GPU is idle, as cudaFree does.
};

/// Waits for all the work that a context had queued at some time, whoever queued it.
///
/// cuCtxSynchronize and cuCtxRecordEvent invalidate every open capture, and a free holds up all
/// other threads while it waits. Unloading a module waits and does neither. Loading one does hold
/// them up, so a few empty modules are loaded ahead, when the GPU has just been found idle.
class device_barriers {
 public:
  using time_point = steady_clock::time_point;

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
      const CUmodule loaded = load(primary);
      if (loaded == nullptr || !keep(primary, loaded) ||
          (!first && steady_clock::now() - began > tuning::idle_gpu_wait)) {
        return;
      }
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later call tries again.
  }

  [[nodiscard]] bool is_low(const cuda_context& context) { return spares(context) <= capacity / 2; }

  /// Whether the cleanup thread can wait for the context, or is waiting for one now.
  [[nodiscard]] bool can_pass_quietly(const cuda_context& context) {
    return spares(context) != 0 || waiting_since_.load() != time_point{};
  }

  [[nodiscard, gnu::noinline]] bool has_passed(const cuda_context& context, time_point queued_by) {
    const std::lock_guard lock{mutex_};
    return of(context).passed > queued_by;
  }

  /// Waits for the work queued in the context by that time. False if it cannot.
  [[nodiscard, gnu::cold, gnu::noinline]] bool pass(const cuda_context& given, time_point queued_by,
                                                    intrusion allowed) noexcept try {
    // A primary context's wait covers its green ones, living or not.
    const cuda_context& context = given.context_for_events();
    if (has_passed(context, queued_by) || !context.alive()) {
      return true;
    }
    const time_point began = steady_clock::now();
    if (!wait_for(context, allowed)) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    of(context).passed = std::max(of(context).passed, began);
    return true;
  } catch (const std::exception&) {
    return false;
  }

  /// The same for all the work queued so far on every GPU in use.
  [[gnu::cold, gnu::noinline]] bool pass_all(intrusion allowed) {
    const time_point began = steady_clock::now();
    if (!all_in_use([&](const cuda_context& gpu) { return pass(gpu, began, allowed); })) {
      return false;
    }
    all_passed_ = began;
    return true;
  }

  /// All the work queued before this time, on any GPU, is over.
  [[nodiscard]] time_point all_passed() const noexcept { return all_passed_; }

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

  [[gnu::cold, gnu::noinline]] void refill_all() {
    all_in_use([&](const cuda_context& gpu) { return refill(gpu), true; });
  }

  /// How long the cleanup thread has been in its present wait, if it is in one.
  [[nodiscard]] steady_clock::duration time_waited() const noexcept {
    const time_point since = waiting_since_;
    return since != time_point{} ? steady_clock::now() - since : steady_clock::duration{};
  }

 private:
  static constexpr std::size_t capacity = 16;

  struct entry {
    const cuda_context* context;
    std::array<CUmodule, capacity> modules{};
    std::size_t count = 0;
    time_point passed{};  ///< When the latest wait that has ended began.
    bool prepared = false;
  };

  /// It needs the lock.
  [[gnu::noinline]] entry& of(const cuda_context& context) {
    const auto known = find_where(entries_, [&](const entry& e) { return e.context == &context; });
    return known != entries_.end() ? *known : entries_.emplace_front(entry{&context});
  }

  [[nodiscard, gnu::noinline]] std::size_t spares(const cuda_context& context) {
    const std::lock_guard lock{mutex_};
    return of(context).count;
  }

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

  [[nodiscard]] CUmodule take(const cuda_context& context) {
    const std::lock_guard lock{mutex_};
    entry& own = of(context);
    return own.count != 0 ? own.modules[--own.count] : nullptr;
  }

  [[nodiscard]] bool wait_for(const cuda_context& context, intrusion allowed) {
    const CUmodule spare = take(context);
    if (allowed == intrusion::none) {
      waiting_since_ = steady_clock::now();
      const bool waited = spare != nullptr && unload(spare, context);
      waiting_since_ = time_point{};
      return waited;
    }
    if (const CUmodule empty = spare != nullptr ? spare : load(context)) {
      const bool waited = unload(empty, context);
      refill(context);
      return waited;
    }
    // The driver may be set to compile no PTX. It also waits before it lets go of a locked page.
    return !context.uses_host_page_tables && pin_and_unpin_a_page(context);
  }

  context_table* contexts_;
  std::atomic<time_point> all_passed_{};
  std::atomic<time_point> waiting_since_{};
  std::mutex mutex_;
  std::forward_list<entry> entries_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
