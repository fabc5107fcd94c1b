#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/ops/transfer.hpp>
#include <gpuferry/detail/plan/choose_engine.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A `transfer` of pieces or rows, which also chooses whether a kernel moves them. It is a class of
/// its own so that a file with only contiguous copies compiles none of this.
class scattered_transfer : public transfer {
 public:
  /// A null `layout` stands for pieces that have merged into one range.
  [[gnu::noinline]] scattered_transfer(const operand& dst, const operand& src,
                                       const call_context& call,
                                       std::shared_ptr<const copy_layout> layout)
      : transfer{dst, src, call, std::move(layout)} {
    inputs_.scattered = layout_ ? &layout_->stats() : nullptr;
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): `run` is a template, so they need
  // not be virtual.
  [[gnu::noinline]] void plan() {
    if (inputs_.scattered == nullptr) {
      return transfer::plan();
    }
    plan_ = make_scattered_plan(dst_, src_, inputs_);
  }

  [[nodiscard, gnu::noinline]] bool acquire() {
    if (plan_.uses_kernel && (inputs_.kernel_obstacle = find_kernel_obstacle()) != nullptr) {
      return false;
    }
    batches_ = batching_for_memory();
    return transfer::acquire();
  }

  [[gnu::cold, gnu::noinline]] void explain(explanation& result) const {
    constexpr std::size_t few_tiles = kernel::inline_arguments::capacity;
    const std::size_t tiles = plan_.uses_kernel ? layout_->tiles_to_write() : 0;
    const bool lacks_table =
        tiles > few_tiles &&
        !state_.staging.acquire_table(tiles * sizeof(kernel::tile), working_context());
    std::size_t operations = lacks_table ? tiles / few_tiles : 0;
    if (const layout_stats* stats = inputs_.scattered;
        stats != nullptr && !plan_.uses_kernel && gpu_sees_pieces(plan_, dst_, src_, *stats)) {
      operations += stats->driver_copies;
    }
    transfer::explain(result, operations, lacks_table);
  }

  [[gnu::noinline]] void enqueue() {
    if (state_.log_routes.load(std::memory_order_relaxed)) {
      log(*this);
    }
    if (inputs_.scattered == nullptr) {
      return enqueue_planned("copy");
    }
    enqueue_planned(inputs_.scattered->rows ? "strided copy" : "batch");
  }

  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  [[nodiscard]] bool uses_kernel_alone() const noexcept {
    return plan_.uses_kernel && !plan_.needs_ring();
  }

 private:
  /// Loads the kernels, and returns null if they can run; otherwise a sentence that says why not.
  [[nodiscard]] const char* find_kernel_obstacle() const {
    const auto loads = [&](const cuda_context& context) {
      return state_.kernels.of(context).load(false);
    };
    const bool on_both_gpus = plan_.executor == executor::gpu_pipeline;
    if (on_both_gpus ? !loads(context_of(src_)) || !loads(context_of(dst_))
                     : !loads(working_context())) {
      return " The library's kernels could not be loaded, so the driver moves the pieces.";
    }
    if (dst_.over_link() || src_.over_link()) {
      return " Only the copy engine's use of an imported mapping is verified, so the driver moves "
             "the pieces.";
    }
    if (dst_.unreachable_by_kernels || src_.unreachable_by_kernels) {
      return " A kernel cannot reach this memory at the address given.";
    }
    if (crosses_gpus() && !on_both_gpus &&
        !(is_direct(inputs_.link) && kernels_may_access_peer(dst_, src_, state_))) {
      return " Kernels' access to the peer did not pass verification, so the driver moves the "
             "pieces.";
    }
    // Where a driver copy would only slow down, a kernel would fault.
    const auto reaches = [&](const operand& side) {
      if (!side.on_device()) {
        return true;
      }
      const cuda_context& launcher = on_both_gpus ? context_of(side) : working_context();
      return (side.owner != nullptr && side.owner->context == &launcher) ||
             is_mapped_in(launcher, side.data);
    };
    if (!reaches(dst_) || !reaches(src_)) {
      return " A kernel could not reach the memory from this context; if other code has disabled "
             "peer access, call topology::refresh().";
    }
    return nullptr;
  }

  [[nodiscard]] batching batching_for_memory() const noexcept {
    if (inputs_.scattered == nullptr || crosses_gpus() || dst_.unreachable_by_kernels ||
        src_.unreachable_by_kernels) {
      return plan_.needs_ring() ? batching::in_stream_order : batching::off;
    }
    if (plan_.needs_ring() || (!dst_.is_pageable() && !src_.is_pageable())) {
      return batching::in_stream_order;
    }
    return src_.kind == memory_kind::pageable && is_small_upload(src_.bytes, *inputs_.scattered)
               ? batching::during_the_call
               : batching::off;
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
