#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/lifetime/allocation.hpp>
#include <gpuferry/detail/lifetime/cleanup_thread.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The library's own stream-ordered pool on one device, so that no other pool's settings change.
/// On a device that has no pools it allocates nothing.
class device_pool {
 public:
  [[gnu::cold, gnu::noinline]] explicit device_pool(const cuda_context& context)
      : context_{&context}, idle_{make_timeline(context)} {
    frees_.observes = true;
    const context_guard guard{context};
    const relaxed_capture relaxed;
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = location_of_device(context.device);
    if (context.lacks_pools ||
        !is_supported(driver().create_pool.attempt(&pool_, &properties), "cuMemPoolCreate")) {
      pool_ = nullptr;
      return;
    }
    try {
      cuuint64_t keep_everything = std::numeric_limits<cuuint64_t>::max();
      driver().set_pool_attribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_everything);
      int never = 0;  // Reuse must not make one of the caller's streams wait for another.
      driver().set_pool_attribute(pool_, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, &never);
    } catch (...) {
      driver().destroy_pool.attempt(pool_);
      throw;
    }
  }

  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }

  /// A stream that holds nothing but this pool's bookkeeping.
  [[nodiscard]] resolved_stream idle_stream() const noexcept { return idle_->stream(); }

  /// Null if the device has no pools.
  [[nodiscard]] std::byte* allocate(std::size_t bytes, const resolved_stream& stream) const {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    CUdeviceptr address = 0;
    const bool allocated =
        !context_->lacks_pools &&
        is_supported(driver().allocate_from_pool.attempt(&address, bytes, pool_, stream.handle),
                     "cuMemAllocFromPoolAsync");
    return allocated ? as_pointer(address) : nullptr;
  }

  [[nodiscard]] bool free(std::byte* data, const resolved_stream& stream) noexcept {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    if (!driver().free_in_order.succeeds(device_address(data), stream.handle)) {
      return false;
    }
    try {
      record_use(stream, frees_);
    } catch (const std::exception&) {
      drain(stream.handle, *stream.context);
    }
    return true;
  }

  /// Frees memory from cuMemAlloc that nothing uses any more. Unlike cuMemFree, a free in stream
  /// order neither waits for the GPU nor holds up other threads.
  [[gnu::cold, gnu::noinline]] bool free_unused(std::byte* data) const noexcept {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;

    const bool freed = driver().free_in_order.succeeds(device_address(data), idle_->owned_handle());
    if (freed && context_->alive()) {
      drain(idle_->owned_handle(), *context_);
    }
    return freed;
  }

  /// The first such free sets up state in the driver, and crashes if a reset begins meanwhile. So
  /// it is not left to the cleanup thread.
  [[gnu::cold, gnu::noinline]] void warm_up() const noexcept {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    CUdeviceptr address = 0;
    if (!context_->lacks_pools && driver().allocate.succeeds(&address, 1) &&
        !free_unused(as_pointer(address))) {
      driver().free.attempt(address);
    }
  }

  [[gnu::cold, gnu::noinline]] void set_access(int peer, bool granted) const {
    if (pool_ == nullptr) {
      return;
    }
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    const auto flags = granted ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    const CUmemAccessDesc access{location_of_device(peer), flags};
    driver().set_pool_access(pool_, &access, 1);
  }

  [[gnu::cold, gnu::noinline]] void wait_for_frees() {
    frees_.wait();
    frees_.forget_finished();
  }

  /// Waits only for the frees on the pool's own stream, and says whether the others are over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool finish_own_frees() {
    if (context_->alive()) {
      drain(idle_->owned_handle(), *context_);
    }
    frees_.mark();
    return frees_.all_finished();
  }

  /// Hands idle memory back to the device, down to `kept` bytes in all. A pool belongs to no
  /// context, so it and its memory outlive a reset.
  [[gnu::cold, gnu::noinline]] void trim(std::size_t kept = 0) const noexcept {
    const context_guard guard{context_if_alive()};
    const relaxed_capture relaxed;
    if (pool_ != nullptr) {
      driver().trim_pool.attempt(pool_, kept);
    }
  }

  /// The most that has been in use since the last call.
  [[nodiscard, gnu::cold, gnu::noinline]] std::size_t take_peak() const noexcept {
    const context_guard guard{context_if_alive()};
    const relaxed_capture relaxed;
    cuuint64_t peak = 0;
    cuuint64_t reset = 0;
    if (pool_ != nullptr) {
      driver().pool_attribute.attempt(pool_, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &peak);
      driver().set_pool_attribute.attempt(pool_, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &reset);
    }
    return peak;
  }

  /// What the pool has taken from the device, and no allocation uses.
  [[nodiscard, gnu::cold, gnu::noinline]] std::size_t idle_bytes() const noexcept {
    const context_guard guard{context_if_alive()};
    const relaxed_capture relaxed;
    cuuint64_t used = 0;
    cuuint64_t reserved = 0;
    const bool known =
        pool_ != nullptr &&
        driver().pool_attribute.succeeds(pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &reserved) &&
        driver().pool_attribute.succeeds(pool_, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used);
    return known && reserved > used ? reserved - used : 0;
  }

 private:
  [[nodiscard]] CUcontext context_if_alive() const noexcept {
    return context_->alive() ? context_->handle : nullptr;
  }

  /// Throws for any other failure.
  [[nodiscard]] bool is_supported(CUresult result, const char* call) const {
    if (result == CUDA_ERROR_NOT_SUPPORTED) [[unlikely]] {
      context_->lacks_pools = true;
      return false;
    }
    check(result, call);
    return true;
  }

  const cuda_context* context_;
  std::shared_ptr<stream_timeline> idle_;
  CUmemoryPool pool_ = nullptr;
  use_list frees_;
};

/// One pool for each life of each device's primary context, made on first need and never removed.
class device_pools {
 public:
  device_pool& of(const cuda_context& primary) {
    const std::lock_guard lock{mutex_};
    for (const auto& pool : pools_) {
      if (&pool->context() == &primary) {
        return *pool;
      }
    }
    pools_.reserve(pools_.size() + 1);
    return *pools_.emplace_back(std::make_unique<device_pool>(primary));
  }

  /// Trims the pools for which `chosen(cuda_context)` holds.
  template <class Predicate>
  void trim(Predicate chosen) {
    // After a reset, the new pool frees the old one's allocations.
    for (std::size_t index = 0; index < count(); ++index) {
      if (chosen(at(index).context())) {
        at(index).wait_for_frees();
      }
    }
    for (std::size_t index = 0; index < count(); ++index) {
      if (chosen(at(index).context())) {
        at(index).trim();
      }
    }
  }

  /// Hands back all idle memory, or only what has not been needed since the last call. Says whether
  /// all the pools' frees were over.
  [[nodiscard, gnu::cold, gnu::noinline]] bool trim_without_waiting(bool everything) {
    bool over = true;
    for (std::size_t index = 0; index < count(); ++index) {
      over = at(index).finish_own_frees() && over;
    }
    for (std::size_t index = 0; index < count(); ++index) {
      at(index).trim(everything ? 0 : at(index).take_peak());
    }
    return over;
  }

  /// In a host callback, where CUDA cannot be asked, this repeats its last answer.
  [[nodiscard, gnu::cold, gnu::noinline]] std::size_t idle_bytes() {
    if (!in_host_callback()) {
      std::size_t bytes = 0;
      for (std::size_t index = 0; index < count(); ++index) {
        bytes += at(index).idle_bytes();
      }
      last_idle_bytes_ = bytes;
      return bytes;
    }
    return last_idle_bytes_;
  }

 private:
  // The lock is not held while a pool is used, since that may block.
  [[gnu::noinline]] std::size_t count() {
    const std::lock_guard lock{mutex_};
    return pools_.size();
  }

  [[gnu::noinline]] device_pool& at(std::size_t index) {
    const std::lock_guard lock{mutex_};
    return *pools_[index];
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<device_pool>> pools_;
  std::atomic<std::size_t> last_idle_bytes_{0};
};

}  // namespace GPUFERRY_NAMESPACE::detail
