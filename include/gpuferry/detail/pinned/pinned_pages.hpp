#pragma once

#include <unistd.h>

#include <cstddef>
#include <memory>

#include <gpuferry/detail/cuda/host_pinning.hpp>
#include <gpuferry/detail/host/worker_pool.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Pinned host memory. Faulting huge pages in on many threads and then registering them is several
/// times quicker than cudaHostAlloc, which serves where kernels could not use registered memory.
/// The destructor blocks behind queued work.
class pinned_pages {
 public:
  /// `context` is a primary one.
  [[gnu::cold, gnu::noinline]] pinned_pages(std::size_t bytes, const cuda_context& context,
                                            int numa_node, worker_pool& workers,
                                            sharing kind = sharing::none)
      : context_{&context}, numa_node_{numa_node} {
    if (context.lacks_registration || !context.reaches_registered_by_host_address ||
        !mapping::has_room_for(kind) || !map_and_register(bytes, numa_node, workers, kind)) {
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

  /// Backs all the pages with memory.
  static void fault_in(const mapping& pages, worker_pool& workers) {
    workers.run_now(std::make_shared<first_touch>(pages));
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
    explicit first_touch(const mapping& pages)
        : host_job{chunk_plan::whole(pages.size()), 2 * huge_page_size}, pages_{&pages} {}

   private:
    void process(std::size_t offset, std::size_t /*slot_offset*/,
                 std::size_t bytes) noexcept override {
      pages_->populate(offset, bytes);
    }

    const mapping* pages_;
  };

  /// False if the platform turns out to have no registration.
  bool map_and_register(std::size_t bytes, int numa_node, worker_pool& workers, sharing kind) {
    pages_ = std::make_shared<mapping>(bytes, numa_node, kind);
    fault_in(*pages_, workers);
    const CUresult result = pin(data(), size(), *context_);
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
