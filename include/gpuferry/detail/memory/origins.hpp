#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/memory/device_pools.hpp>
#include <gpuferry/detail/pinned/pinned_cache.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Memory from cuMemAlloc, or from the library's pool.
class device_allocation final : public allocation {
 public:
  device_allocation(origin from, std::size_t size, const cuda_context& primary,
                    context_table& contexts, device_pools& pools,
                    device_barriers& barriers) noexcept
      : allocation{from, size, primary},
        contexts_{&contexts},
        pools_{&pools},
        barriers_{&barriers} {}

  /// For memory made in a graph capture on an owned stream: that stream, and the capture's id.
  std::shared_ptr<stream_timeline> captured_on;
  cuuint64_t capture_id = 0;

  unsigned passed_over = 0;  ///< How often another stream has allocated since it retired.

  /// If it lived and died in one capture, its stream has run nothing that uses it but graphs, which
  /// hold it themselves. No event could be recorded there to show that.
  [[nodiscard]] bool release_with_buffer(const resolved_stream* /*last*/) override {
    if (const auto timeline = std::move(captured_on);
        timeline && timeline->is_in_capture(capture_id)) {
      uses.remove(*timeline);
    }
    return false;
  }

  [[nodiscard]] bool release(intrusion allowed) override {
    if (kind == origin::pool) {  // Pool memory survives a reset, and still needs freeing.
      if (allowed == intrusion::none && !context->alive() &&
          !context_table::is_in_use(context->device)) {
        return false;  // That would make the context again.
      }
      device_pool& pool = pools_->of(contexts_->primary(context->device));
      return pass_untracked_stream(*barriers_, allowed) &&
             (pool.free(data, pool.idle_stream()) || !context->alive());
    }
    if (!context->alive()) {
      return true;
    }
    if (allowed == intrusion::none) {
      const auto passes = [&](const cuda_context& gpu) {
        return barriers_->pass(gpu, retired_at, intrusion::none);
      };
      return !context->lacks_pools && (!ended || on_all_its_gpus(passes)) &&
             (!context->alive() || pools_->of(*context).free_unused(data));
    }
    const context_guard guard{*context};
    const relaxed_capture relaxed;
    const bool freed = driver().free.succeeds(device_address(data));
    if (ended) {
      barriers_->refill(*context);
    }
    return freed;
  }

  /// Whether `is_true(primary)` wherever the memory is mapped, as the program's work there may use
  /// it.
  template <class Predicate>
  bool on_all_its_gpus(Predicate is_true) const {
    return barriers_->all_in_use([&](const cuda_context& gpu) {
      return (&gpu != context && !is_mapped_in(gpu, data)) || is_true(gpu);
    });
  }

  /// Whether the cleanup thread can free it.
  [[nodiscard]] bool is_freed_quietly() const {
    return !context->lacks_pools &&
           on_all_its_gpus([&](const cuda_context& gpu) { return barriers_->spares(gpu) != 0; });
  }

 private:
  context_table* contexts_;
  device_pools* pools_;
  device_barriers* barriers_;
};

/// Pinned pages, which go to the cache.
class pinned_allocation final : public allocation {
 public:
  pinned_allocation(std::size_t size, pinned_cache::pages&& own, pinned_cache& cache) noexcept
      : allocation{origin::pinned, size, own->context()}, pages_{std::move(own)}, cache_{&cache} {
    data = pages_->data();
  }

  /// Call before the program sees it. From then on, work that the library does not track may use
  /// it, and a child of fork() may read it.
  void hand_to_program() noexcept {
    forks_before_ = fork_count;
    is_programs_ = true;
    pages_->set_inherited_by_fork(true);
  }

  [[nodiscard]] bool release_with_buffer(const resolved_stream* /*last*/) override {
    pages_->set_inherited_by_fork(false);
    if (is_programs_) {
      reusable_after_ = fork_count == forks_before_ ? retired_at : pinned_cache::shared_with_child;
    }
    uses.mark();
    return !held() && uses.all_finished() && release(intrusion::none);
  }

  /// A caller that may block unpins what exceeds the cache afterwards.
  [[nodiscard]] bool release(intrusion allowed) override {
    return cache_->put(pages_, reusable_after_, allowed == intrusion::as_free);
  }

  void leak() noexcept override { static_cast<void>(pages_.release()); }

 private:
  pinned_cache::pages pages_;
  pinned_cache* cache_;
  bool is_programs_ = false;
  unsigned forks_before_ = 0;
  steady_clock::time_point reusable_after_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
