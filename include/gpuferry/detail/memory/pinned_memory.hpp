#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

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
    CUresult result = pin(data(), size(), context);
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {  // By a stale registration.
      deferred().finish();
      result = pin(data(), size(), context);
    }
    check(result, "cuMemHostRegister");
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

  void set_inherited_by_fork(bool inherited) const noexcept {
    pages_->set_inherited_by_fork(inherited);
  }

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

/// Idle pinned blocks, kept because pinning is slow and unpinning blocks.
class pinned_cache {
 public:
  using block = std::unique_ptr<pinned_pages>;

  void set_capacity(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    capacity_ = bytes;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  /// Takes the block unless that would exceed the capacity and `even_if_full` is off.
  bool put(block& idle, bool even_if_full) {
    const std::lock_guard lock{mutex_};
    if (!even_if_full && held_ + idle->size() > capacity_) {
      return false;
    }
    blocks_.push_back(std::move(idle));
    held_ += blocks_.back()->size();
    return true;
  }

  /// The tightest block that wastes at most an eighth, or null. Only a reset of `context` unpins
  /// it.
  [[nodiscard]] block take(std::size_t bytes, const cuda_context& context) {
    const std::size_t largest = round_up(bytes + bytes / 8, page_size());
    const std::lock_guard lock{mutex_};
    auto best = blocks_.end();
    for (auto it = blocks_.begin(); it != blocks_.end(); ++it) {
      const std::size_t size = (*it)->size();
      if (size >= bytes && size <= largest && (best == blocks_.end() || size <= (*best)->size()) &&
          &(*it)->context() == &context) {
        best = it;
      }
    }
    return best == blocks_.end() ? nullptr : remove(best);
  }

  /// These two block: they unpin, oldest first.
  void shrink_to_capacity() { evict(false); }
  void clear() { evict(true); }

 private:
  block remove(std::vector<block>::iterator position) {
    block taken = std::move(*position);
    blocks_.erase(position);
    held_ -= taken->size();
    return taken;
  }

  [[gnu::cold, gnu::noinline]] void evict(bool everything) {
    while (true) {
      block oldest;  // Outlives the lock.
      const std::lock_guard lock{mutex_};
      if (held_ <= (everything ? 0 : capacity_)) {
        return;
      }
      oldest = remove(blocks_.begin());
    }
  }

  std::mutex mutex_;
  std::vector<block> blocks_;
  std::size_t held_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
