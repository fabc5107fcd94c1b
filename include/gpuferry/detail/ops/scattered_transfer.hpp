#pragma once

#include <cstddef>
#include <memory>
#include <utility>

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
    inputs_.scattered = layout_ ? &layout_->stats() : nullptr;
    if (layout_ && !layout_->stats().rows) {
      // A prepared batch gets its kernel ready, since it may be captured.
      inputs_.has_batch_call = !dst.unreachable_by_kernels && !src.unreachable_by_kernels &&
                               (stream_ != nullptr ? takes_batch_call(*stream_)
                                                   : call.arguments.result != nullptr &&
                                                         has_batch_call(working_context()));
    }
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
    batches_ = batching_for_memory();
    scratch_ = nullptr;
    return transfer::acquire() &&
           (!plan_.uses_scratch || (inputs_.can_have_scratch = acquire_scratch()));
  }

  [[gnu::cold, gnu::noinline]] void explain(explanation& result) const {
    constexpr std::size_t few_tiles = kernel::inline_arguments::capacity;
    const std::size_t tiles = plan_.uses_kernel && layout_ ? layout_->tiles_to_write() : 0;
    const bool lacks_table =
        tiles > few_tiles &&
        !state_.staging.acquire_table(table_bytes_for(tiles, limits_), working_context());
    std::size_t operations = lacks_table ? tiles / few_tiles : 0;
    if (const layout_stats* stats = inputs_.scattered;
        stats != nullptr && !plan_.uses_kernel && gpu_sees_pieces(plan_, dst_, src_, *stats)) {
      const bool batched =
          inputs_.has_batch_call && batches_ != batching::off &&
          src_.bytes / stats->pieces >= tuning::kernel_against_batch_call.piece_bytes;
      operations += stats->driver_copies / (batched ? tuning::batched_pieces_per_queue_entry : 1);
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
    return layout_ && plan_.uses_kernel && !plan_.needs_ring() && !plan_.needs_schedule();
  }

 private:
  /// The scratch belongs to a ring, which keeps it for this stream while the copy is in flight.
  [[gnu::noinline]] bool acquire_scratch() try {
    const cuda_context& gpu = state_.contexts.primary(working_context().device);
    if (!held_->ring && !(held_->ring = state_.staging.acquire(0, stream_, gpu))) {
      return false;
    }
    std::byte* const found = held_->ring->slots_on(
        gpu, std::min(src_.bytes, tuning::largest_scratch), state_.staging.relay_bytes);
    if (&working_context() != &gpu && !is_mapped_in(working_context(), found)) {
      return false;
    }
    scratch_ = found;
    limits_.max_sms = state_.max_sms;
    return true;
  } catch (const out_of_memory&) {
    return false;
  }

  [[nodiscard]] batching batching_for_memory() const noexcept {
    if (inputs_.scattered == nullptr || crosses_gpus() || plan_.needs_schedule() ||
        dst_.unreachable_by_kernels || src_.unreachable_by_kernels) {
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
