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
  bool reaches_pageable_memory = false;  ///< As with HMM, or a Grace CPU.
  bool uses_host_page_tables = false;    ///< As with a Grace CPU, where registration locks nothing.
  bool reaches_registered_by_host_address = true;  ///< Not so under WSL.

  // What the platform lacks, as an attribute says, or as a call has shown by failing.
  mutable std::atomic<bool> lacks_registration{false};
  mutable std::atomic<bool> lacks_pools{false};
  mutable std::atomic<bool> lacks_value_waits{false};
  mutable std::atomic<bool> value_waits_probed{false};

  const cuda_context* green_of = nullptr;  ///< For a green context, the primary one.
  unsigned sm_count = 0;
  bool has_dependent_launch = false;  ///< From compute capability 9.0.
  int highest_priority = 0;  ///< As CUDA counts: 0 is the lowest, and the rest are negative.
  mutable std::atomic<double> host_link_rate{0};  ///< Cached by the function of that name.

  /// The context whose events follow this one's streams. A green context's work runs on when it is
  /// destroyed, so only the primary one can tell when that is over.
  [[nodiscard]] const cuda_context& context_for_events() const noexcept {
    return green_of != nullptr ? *green_of : *this;
  }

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

/// A stream's green context, or null. CUDA 12.0 does not declare the call, so its type is spelt
/// out.
[[nodiscard]] inline void* green_context_of(CUstream stream) noexcept {
  const auto ask = reinterpret_cast<CUresult (*)(CUstream, void**)>(driver().stream_green_context);
  void* green = nullptr;
  return ask != nullptr && ask(stream, &green) == CUDA_SUCCESS ? green : nullptr;
}

/// Every context met so far. Entries are never removed, so their addresses identify them and
/// reading takes no lock.
class context_table {
 public:
  /// The device's primary context, created if need be: call it only for a device in use. The
  /// library's own memory belongs to it, since the owner of any other may destroy that.
  [[gnu::noinline]] const cuda_context& primary(int device) {
    entry* known = newest_primary_.load(std::memory_order_acquire);
    while (known != nullptr && known->life.device != device) {
      known = known->older_primary;
    }
    if (known != nullptr && known->life.alive()) {
      return known->life;
    }
    CUcontext handle = nullptr;
    driver().retain_primary(&handle, device);
    return enter(handle, true);
  }

  [[gnu::noinline]] const cuda_context& of(CUcontext handle) {
    unsigned long long id = 0;
    driver().context_id(handle, &id);
    const entry* known = find(id);
    return known != nullptr ? known->life : enter(handle, false);
  }

  /// The context in which to work on a stream other than a default one. For a green context's that
  /// is the primary one.
  [[gnu::noinline]] const cuda_context& of_stream(CUstream stream) {
    CUcontext handle = nullptr;
    if (void* const green = green_context_of(stream)) {
      const auto convert =
          reinterpret_cast<CUresult (*)(CUcontext*, void*)>(driver().from_green_context);
      check(convert(&handle, green), "cuCtxFromGreenCtx");
      return primary(device_of(handle));
    }
    driver().stream_context(stream, &handle);
    return of(handle);
  }

  /// The context that a runtime call on this thread would use.
  [[gnu::noinline]] const cuda_context& current() {
    const cuda_context* bound = bound_to_thread();
    return bound != nullptr ? *bound : primary(runtime_device());
  }

  /// A context for work that needs any: one that exists, else that of the first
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

  /// The primary context of the device that `any` chooses.
  const cuda_context& any_primary() { return primary(any().device); }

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
  struct entry {
    cuda_context life;
    entry* older = nullptr;
    entry* older_primary = nullptr;
    bool retained = false;  ///< It is a primary context, and the library holds it.
  };

  static bool is_green(CUcontext handle) noexcept {
    const context_guard guard{handle};
    return green_context_of(CU_STREAM_LEGACY) != nullptr;
  }

  [[gnu::cold, gnu::noinline]] static int device_of(CUcontext handle) {
    const context_guard guard{handle};
    int device = 0;
    driver().context_device(&device);
    return device;
  }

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

  /// Primary contexts are tried first, as any number of others may have come and gone.
  [[nodiscard]] entry* find(unsigned long long id) const noexcept {
    entry* known = newest_primary_.load(std::memory_order_acquire);
    while (known != nullptr && known->life.id != id) {
      known = known->older_primary;
    }
    if (known == nullptr) {
      known = newest_.load(std::memory_order_acquire);
    }
    while (known != nullptr && known->life.id != id) {
      known = known->older;
    }
    return known;
  }

  [[gnu::cold, gnu::noinline]] const cuda_context& enter(CUcontext handle, bool retained) {
    unsigned long long id = 0;
    driver().context_id(handle, &id);
    const int device = device_of(handle);
    const bool pageable = has(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device);
    const bool page_tables =
        has(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, device);
    const bool registers = has(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, device);
    const bool one_address =
        has(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, device) || !registers;
    const bool pools = has(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, device);
    const cuda_context* const green_of = !retained && is_green(handle) ? &primary(device) : nullptr;
    const int sm_count = attribute_of(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    const int major = attribute_of(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    const int highest_priority = highest_priority_in(handle);

    const std::lock_guard lock{mutex_};
    entry* known = find(id);
    if (known == nullptr) {
      known = new entry{
          {handle, id, device, pageable, page_tables, one_address, !registers, !pools}, newest_};
      known->life.green_of = green_of;
      known->life.sm_count = static_cast<unsigned>(sm_count);
      known->life.has_dependent_launch = major >= 9;
      known->life.highest_priority = highest_priority;
      newest_ = known;
    }
    if (retained && !std::exchange(known->retained, true)) {
      known->older_primary = newest_primary_;
      newest_primary_ = known;
    }
    return known->life;
  }

  [[gnu::cold, gnu::noinline]] static int attribute_of(CUdevice_attribute attribute, int device) {
    int value = 0;
    driver().device_attribute(&value, attribute, device);
    return value;
  }

  static bool has(CUdevice_attribute attribute, int device) {
    return attribute_of(attribute, device) != 0;
  }

  static int highest_priority_in(CUcontext handle) {
    const context_guard guard{handle};
    int highest = 0;
    driver().priority_range(nullptr, &highest);
    return highest;
  }

  std::mutex mutex_;
  std::atomic<entry*> newest_{nullptr};
  std::atomic<entry*> newest_primary_{nullptr};
  std::atomic<int> first_named_{-1};
};

}  // namespace GPUFERRY_NAMESPACE::detail
