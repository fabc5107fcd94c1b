#pragma once

#include <unistd.h>

#include <cstddef>
#include <memory>

#include <gpuferry/detail/cuda/callbacks.hpp>
#include <gpuferry/detail/cuda/streams.hpp>
#include <gpuferry/detail/host/worker_pool.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Registers host memory with every device.
inline CUresult pin(const void* data, std::size_t bytes, const cuda_context& context,
                    unsigned extra_flags = 0) noexcept {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().register_host.attempt(
      const_cast<void*>(data), bytes,
      CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP | extra_flags);
}

/// Blocks behind queued work. True if the memory is no longer registered.
inline bool unpin(void* data, const cuda_context& context) noexcept {
  if (!context.alive()) {
    return true;
  }
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().unregister_host.succeeds(data);
}

/// Blocks behind queued work. False if that fails; if it never can work, the context then says so.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool pin_and_unpin_a_page(
    const cuda_context& context) {
  if (context.lacks_registration) {
    return false;
  }
  mapping page{1, any_numa_node};
  const CUresult result = pin(page.data(), page.size(), context);
  if (result == CUDA_ERROR_NOT_SUPPORTED) {
    context.lacks_registration = true;
  } else if (result == CUDA_SUCCESS && !unpin(page.data(), context)) {
    page.leak();
    return false;
  }
  return result == CUDA_SUCCESS;
}

/// The host NUMA node nearest to a device.
[[nodiscard]] inline int numa_node_of(int device) noexcept {
  constexpr int host_numa_id = 134;  // CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, which CUDA 12.0 lacks.
  int node = any_numa_node;
  const bool known = driver().device_attribute.succeeds(
      &node, static_cast<CUdevice_attribute>(host_numa_id), device);
  return known ? node : any_numa_node;
}

/// Pinned host memory. Faulting huge pages in on many threads and then registering them is several
/// times quicker than cudaHostAlloc, which serves where kernels could not use registered memory.
/// The destructor blocks behind queued work.
class pinned_pages {
 public:
  /// `context` is a primary one.
  [[gnu::cold, gnu::noinline]] pinned_pages(std::size_t bytes, const cuda_context& context,
                                            int numa_node, worker_pool& workers)
      : context_{&context}, numa_node_{numa_node} {
    if (context.lacks_registration || !context.reaches_registered_by_host_address ||
        !map_and_register(bytes, numa_node, workers)) {
      allocate(round_up(bytes, page_size()));
    }
  }

  pinned_pages(const pinned_pages&) = delete;
  pinned_pages& operator=(const pinned_pages&) = delete;

  [[gnu::cold, gnu::noinline]] ~pinned_pages() {
    if (!pages_->owned()) {
      free();
    } else if (!unpin(data(), *context_)) {
      pages_->leak();  // Reusing these addresses would send copies to the old pages.
    }
  }

  [[nodiscard]] std::byte* data() const noexcept { return pages_->data(); }
  [[nodiscard]] std::size_t size() const noexcept { return pages_->size(); }
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }

  [[nodiscard]] int numa_node() const noexcept { return numa_node_; }

  void set_inherited_by_fork(bool inherited) const noexcept {
    pages_->set_inherited_by_fork(inherited);
  }

  /// Keeps the pages mapped, though not pinned, for a job, which must not call CUDA.
  [[nodiscard]] std::shared_ptr<const mapping> keep_mapped() const noexcept { return pages_; }

 private:
  class first_touch final : public host_job {
   public:
    first_touch(std::byte* data, std::size_t bytes)
        : host_job{chunk_plan::whole(bytes), 2 * huge_page_size}, data_{data} {}

   private:
    void process(std::size_t offset, std::size_t /*ring_offset*/,
                 std::size_t bytes) noexcept override {
      populate(data_ + offset, bytes);
    }

    std::byte* data_;
  };

  /// False if the platform turns out to have no registration.
  bool map_and_register(std::size_t bytes, int numa_node, worker_pool& workers) {
    pages_ = std::make_shared<mapping>(bytes, numa_node);
    workers.run_now(std::make_shared<first_touch>(data(), size()));
    CUresult result = pin(data(), size(), *context_);
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {  // By a stale registration.
      deferred().finish();
      result = pin(data(), size(), *context_);
    }
    if (result == CUDA_ERROR_NOT_SUPPORTED) {
      context_->lacks_registration = true;
      return false;
    }
    check(result, "cuMemHostRegister");
    return true;
  }

  void allocate(std::size_t bytes) {
    pages_ = std::make_shared<mapping>(bytes);
    const context_guard guard{*context_};
    const relaxed_capture relaxed;
    void* allocated = nullptr;
    driver().allocate_host(&allocated, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    pages_->refer_to(static_cast<std::byte*>(allocated));
  }

  /// CUDA unmaps what it frees, so this waits for the workers to drop their finished jobs.
  void free() const noexcept {
    while (pages_.use_count() != 1) {
      usleep(50);
    }
    static_cast<void>(keep_mapped());  // Unlike `use_count`, this orders their last reads.
    if (context_->alive()) {
      const context_guard guard{*context_};
      const relaxed_capture relaxed;
      driver().free_host.attempt(data());
    }
  }

  std::shared_ptr<mapping> pages_;
  const cuda_context* context_;
  int numa_node_;  ///< The one that was asked for.
};

}  // namespace GPUFERRY_NAMESPACE::detail
