#pragma once

#include <cstddef>
#include <memory>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>
#include <gpuferry/detail/host/mapping.hpp>
#include <gpuferry/detail/host/worker_pool.hpp>

namespace gpuferry::detail {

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

/// The host NUMA node nearest to a device.
[[nodiscard]] inline int numa_node_of(int device) noexcept {
  constexpr int host_numa_id = 134;  // CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, which CUDA 12.0 lacks.
  int node = any_numa_node;
  const bool known = driver().device_attribute.succeeds(
      &node, static_cast<CUdevice_attribute>(host_numa_id), device);
  return known ? node : any_numa_node;
}

/// Pinned host memory. Faulting huge pages in on many threads and then registering them is several
/// times quicker than cudaHostAlloc. The destructor blocks behind queued work.
class pinned_pages {
 public:
  [[gnu::cold, gnu::noinline]] pinned_pages(std::size_t bytes, const cuda_context& context,
                                            int numa_node, worker_pool& workers)
      : pages_{std::make_shared<mapping>(bytes, numa_node)}, context_{&context} {
    workers.run_now(std::make_shared<first_touch>(data(), size()));
    check(pin(data(), size(), context), "cuMemHostRegister");
  }

  pinned_pages(const pinned_pages&) = delete;
  pinned_pages& operator=(const pinned_pages&) = delete;

  [[gnu::cold, gnu::noinline]] ~pinned_pages() {
    if (!unpin(data(), *context_)) {
      pages_->leak();  // Reusing these addresses would send copies to the old pages.
    }
  }

  [[nodiscard]] std::byte* data() const noexcept { return pages_->data(); }
  [[nodiscard]] std::size_t size() const noexcept { return pages_->size(); }
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }

  /// Keeps the pages mapped, though not pinned, for a holder that must not call CUDA.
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

  std::shared_ptr<mapping> pages_;
  const cuda_context* context_;
};

}  // namespace gpuferry::detail
