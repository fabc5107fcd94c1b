#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/exec/repack.hpp>
#include <gpuferry/detail/ops/transfer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A `transfer` of pieces or rows, which also weighs a kernel against the driver's copies. It is a
/// class of its own so that a file with only contiguous copies compiles none of this.
class scattered_transfer : public transfer {
 public:
  /// A null `layout` stands for pieces that have merged into one range.
  [[gnu::noinline]] scattered_transfer(const operand& dst, const operand& src,
                                       const call_context& call,
                                       std::shared_ptr<const copy_layout> layout)
      : transfer{dst, src, call, std::move(layout)} {
    const layout_stats* const stats = copy_.inputs.scattered =
        copy_.layout ? &copy_.layout->stats() : nullptr;
    if (stats != nullptr && !stats->rows) {
      // A prepared batch gets its kernel ready, since it may be captured.
      copy_.inputs.has_batch_call =
          !dst.unreachable_by_kernels && !src.unreachable_by_kernels &&
          (call.stream != nullptr
               ? takes_batch_call(*call.stream)
               : call.arguments.result != nullptr && has_batch_call(copy_.working_context()));
    }
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): `run` is a template, so they need
  // not be virtual.
  [[gnu::noinline]] void plan() {
    if (copy_.inputs.scattered == nullptr) {
      return transfer::plan();
    }
    copy_.plan = make_scattered_plan(copy_.dst, copy_.src, copy_.inputs);
    if (as_given_) {
      copy_.layout = std::move(as_given_);
    }
    if (floods_driver(copy_.plan, copy_.dst, copy_.src, copy_.inputs)) [[unlikely]] {
      plan_for_driver();
    }
  }

  [[nodiscard, gnu::noinline]] bool acquire() {
    copy_.batches = batching_for_memory();
    copy_.scratch = nullptr;
    return transfer::acquire() &&
           (!copy_.plan.uses_scratch || (copy_.inputs.can_have_scratch = acquire_scratch()));
  }

  [[gnu::noinline]] void enqueue() {
    const layout_stats* const stats = copy_.inputs.scattered;
    const char* const name = stats != nullptr && stats->rows ? "strided copy" : "batch";
    transfer::enqueue(stats != nullptr ? name : "copy");
  }

  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  /// Steps 2 and 3 for a layout that only a kernel can move. False, with nothing borrowed, if the
  /// plan is any other.
  [[nodiscard, gnu::noinline]] bool plan_for_kernel_alone() {
    do {
      plan();
      if (!copy_.layout || !copy_.plan.uses_kernel || copy_.plan.needs_staging() ||
          copy_.plan.needs_schedule()) {
        return false;
      }
    } while (!acquire());
    return true;
  }

 private:
  [[gnu::cold, gnu::noinline]] void plan_for_driver() {
    driver_copies copies;
    for (const box& each : boxes_of(*copy_.layout)) {
      copies.add(each, copy_.dst.on_host());
    }
    copy_.plan = plan_few_copies(copy_.plan, copies, copy_.dst, copy_.src, copy_.inputs);
    const driver_sides on_gpu = copy_.dst.on_host() ? driver_sides::src : driver_sides::dst;
    as_given_ = copy_.layout;
    copy_.layout =
        in_driver_order(*as_given_, copy_.plan.stages_host_side() ? on_gpu : driver_sides::both);
    copy_.enqueue_repacked = enqueue_repacked;
  }

  [[gnu::cold]] static void enqueue_repacked(const planned_transfer& copy) {
    const auto gpu_of = [&](const operand& side) {
      return side.on_device() ? &copy.context_of(side) : &copy.working_context();
    };
    const repacker cpu{copy.dst.on_host() ? nullptr : gpu_of(copy.dst),
                       *gpu_of(copy.src),
                       copy.staging->data(),
                       std::min(copy.plan.chunking.chunk, copy.staging->bytes() / 2),
                       copy.limits.priority,
                       copy.state.workers,
                       *copy.stream,
                       copy.work};
    try {
      for (const box& each : boxes_of(*copy.layout)) {
        cpu.enqueue(each);
      }
    } catch (...) {
      if (copy.plan.drain_after) {  // The parts queued so far would write the caller's memory.
        drain(copy.stream->handle, *copy.stream->context);
      }
      throw;
    }
  }

  [[gnu::noinline]] bool acquire_scratch() {
    const cuda_context& gpu = copy_.working_context();
    const chunk_run* const found = copy_.work.scratch(copy_.src.bytes, gpu, false);
    if (found == nullptr ||
        found->bytes() < std::min(copy_.src.bytes, tuning::shortest_useful_scratch) ||
        (&gpu != &found->context() && !is_mapped_in(gpu, found->data()))) {
      return false;
    }
    copy_.scratch = found;
    copy_.limits.max_sms = copy_.state.max_sms;
    return true;
  }

  [[nodiscard]] batching batching_for_memory() const noexcept {
    const operand& dst = copy_.dst;
    const operand& src = copy_.src;
    if (copy_.plan.needs_staging()) {
      return batching::in_stream_order;
    }
    if (!copy_.layout || copy_.crosses_gpus() || copy_.plan.needs_schedule() ||
        dst.unreachable_by_kernels || src.unreachable_by_kernels) {
      return batching::off;
    }
    if (!dst.is_pageable() && !src.is_pageable()) {
      return batching::in_stream_order;
    }
    return src.kind == memory_kind::pageable && is_small_upload(src.bytes, copy_.layout->stats())
               ? batching::during_the_call
               : batching::off;
  }

  std::shared_ptr<const copy_layout> as_given_;  ///< Set while the layout is a reordered one.
};

}  // namespace GPUFERRY_NAMESPACE::detail
