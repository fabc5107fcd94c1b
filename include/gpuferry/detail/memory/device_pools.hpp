#pragma once

#include <cstddef>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include <gpuferry/detail/memory/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The library's own stream-ordered pool on one device, so that no other pool's settings change.
class device_pool {
 public:
  [[gnu::cold, gnu::noinline]] explicit device_pool(const cuda_context& context)
      : context_{&context}, idle_{make_timeline(context)} {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, context.device};
    driver().create_pool(&pool_, &properties);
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

  [[nodiscard]] std::byte* allocate(std::size_t bytes, const resolved_stream& stream) const {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    CUdeviceptr address = 0;
    driver().allocate_from_pool(&address, bytes, pool_, stream.handle);
    return as_pointer(address);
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

  [[gnu::cold, gnu::noinline]] void set_access(int peer, bool granted) const {
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    const CUmemAccessDesc access{
        {CU_MEM_LOCATION_TYPE_DEVICE, peer},
        granted ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE};
    driver().set_pool_access(pool_, &access, 1);
  }

  /// Waits for the queued frees, then hands all idle memory back to the device.
  [[gnu::cold, gnu::noinline]] void trim() {
    frees_.wait();
    frees_.forget_finished();
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    driver().trim_pool.attempt(pool_, 0);
  }

 private:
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
    for (std::size_t index = 0; device_pool* pool = at(index); ++index) {
      if (chosen(pool->context()) && pool->context().alive()) {
        pool->trim();
      }
    }
  }

 private:
  device_pool* at(std::size_t index) {
    const std::lock_guard lock{mutex_};
    return index < pools_.size() ? pools_[index].get() : nullptr;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<device_pool>> pools_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
