#pragma once

#include <atomic>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/driver.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One life of a CUDA context. A device reset keeps the handle but starts a new life.
struct cuda_context {
  CUcontext handle;
  unsigned long long id;
  int device;
  bool reaches_pageable_memory;         ///< As with HMM, or a Grace CPU.
  bool reaches_pinned_by_host_address;  ///< Registered memory has one address; not so under WSL.

  /// False once a reset has destroyed everything made in this context.
  [[nodiscard, gnu::noinline]] bool alive() const noexcept { return alive_inlined(); }

  /// The same without a call, for the path of a small copy.
  [[nodiscard]] bool alive_inlined() const noexcept {
    unsigned long long now = 0;
    const CUresult result = driver().context_id.attempt(handle, &now);
    // Callers free and forget what a dead context held, so only certain death counts.
    return result == CUDA_SUCCESS
               ? now == id
               : result != CUDA_ERROR_CONTEXT_IS_DESTROYED &&
                     result != CUDA_ERROR_INVALID_CONTEXT && result != CUDA_ERROR_DEINITIALIZED;
  }
};

inline namespace shared_v1 {
/// The context that the innermost guard on this thread made current; null outside any.
[[gnu::visibility("default")]] inline CUcontext& guarded_context() noexcept {
  thread_local CUcontext guarded = nullptr;
  return guarded;
}
}  // namespace shared_v1

/// Makes a context current for a scope. Restoring a null context creates none, unlike restoring
/// "device 0" through the runtime. Inside another guard for the same context it calls nothing.
class context_guard {
 public:
  explicit context_guard(const cuda_context& wanted) noexcept : context_guard{wanted.handle} {}

  explicit context_guard(CUcontext wanted) noexcept
      : outer_{std::exchange(guarded_context(), wanted)}, previous_{outer_} {
    if (outer_ != wanted) {
      enter(wanted);
    }
  }

  context_guard(const context_guard&) = delete;
  context_guard& operator=(const context_guard&) = delete;

  ~context_guard() {
    guarded_context() = outer_;
    if (switched_) {
      leave();
    }
  }

 private:
  [[gnu::noinline]] void enter(CUcontext wanted) noexcept {
    const driver_api& cuda = driver();
    if (outer_ == nullptr) {
      cuda.get_context.attempt(&previous_);
    }
    switched_ = previous_ != wanted && cuda.set_context.succeeds(wanted);
  }

  [[gnu::noinline]] void leave() const noexcept { driver().set_context.attempt(previous_); }

  CUcontext outer_;
  CUcontext previous_;
  bool switched_ = false;
};

/// Every context met so far. Entries are never removed, so their addresses identify them and
/// reading takes no lock.
class context_table {
 public:
  /// The device's primary context, created if need be: call it only for a device in use.
  [[gnu::noinline]] const cuda_context& primary(int device) {
    if (const entry* known = find([&](const entry& e) { return e.retained == device; });
        known != nullptr && known->life.alive()) {
      return known->life;
    }
    CUcontext handle = nullptr;
    driver().retain_primary(&handle, device);
    return enter(handle, device);
  }

  [[gnu::noinline]] const cuda_context& of(CUcontext handle) {
    unsigned long long id = 0;
    driver().context_id(handle, &id);
    const entry* known = find([&](const entry& e) { return e.life.id == id; });
    return known != nullptr ? known->life : enter(handle, not_retained);
  }

  /// The context that a runtime call on this thread would use.
  [[gnu::noinline]] const cuda_context& current() {
    const cuda_context* bound = bound_to_thread();
    return bound != nullptr ? *bound : primary(runtime_device());
  }

  /// A context for work that needs any, such as pinning: one that exists, else that of the first
  /// device the program named, and only then the runtime's default.
  [[gnu::noinline]] const cuda_context& any() {
    if (const cuda_context* bound = bound_to_thread()) {
      return *bound;
    }
    for (int device = 0; device < driver().device_count; ++device) {
      if (is_in_use(device)) {
        return primary(device);
      }
    }
    const int named = first_named_;
    return primary(named >= 0 ? named : runtime_device());
  }

  /// Whether anything in the process has made the device's primary context.
  [[nodiscard]] static bool is_in_use(int device) {
    unsigned flags = 0;
    int active = 0;
    driver().primary_state(device, &flags, &active);
    return active != 0;
  }

  void note_named(int device) noexcept {
    int none = -1;
    first_named_.compare_exchange_strong(none, device);
  }

 private:
  static constexpr int not_retained = -1;

  struct entry {
    cuda_context life;
    std::atomic<int> retained;  ///< Whose primary context this is, once the library holds it.
    entry* older;
  };

  static int runtime_device() {
    int device = 0;
    call_runtime("cudaGetDevice", [&] { return cudaGetDevice(&device); });
    return device;
  }

  const cuda_context* bound_to_thread() {
    CUcontext handle = nullptr;
    unsigned long long id = 0;
    driver().get_context(&handle);
    return handle != nullptr && driver().context_id.succeeds(handle, &id) ? &of(handle) : nullptr;
  }

  template <class Predicate>
  [[nodiscard]] entry* find(Predicate matches) const {
    entry* known = newest_.load(std::memory_order_acquire);
    while (known != nullptr && !matches(*known)) {
      known = known->older;
    }
    return known;
  }

  [[gnu::cold, gnu::noinline]] const cuda_context& enter(CUcontext handle, int retained) {
    cuda_context life{handle, 0, 0, false, false};
    driver().context_id(handle, &life.id);
    {
      const context_guard guard{handle};
      driver().context_device(&life.device);
    }
    const auto has = [&](CUdevice_attribute attribute) {
      int value = 0;
      driver().device_attribute(&value, attribute, life.device);
      return value != 0;
    };
    life.reaches_pageable_memory = has(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
    life.reaches_pinned_by_host_address =
        has(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM);
    const std::lock_guard lock{mutex_};
    entry* known = find([&](const entry& e) { return e.life.id == life.id; });
    if (known == nullptr) {
      newest_ = known = new entry{life, retained, newest_};
    } else if (retained != not_retained) {
      known->retained = retained;
    }
    return known->life;
  }

  std::mutex mutex_;
  std::atomic<entry*> newest_{nullptr};
  std::atomic<int> first_named_{-1};
};

}  // namespace GPUFERRY_NAMESPACE::detail
