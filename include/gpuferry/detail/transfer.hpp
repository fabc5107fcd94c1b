#pragma once

#include <array>
#include <cstdio>
#include <memory>

#include <gpuferry/detail/host/trace_range.hpp>
#include <gpuferry/detail/paths/staged_pageable.hpp>
#include <gpuferry/detail/paths/staged_peer.hpp>
#include <gpuferry/detail/planned_copy.hpp>

namespace gpuferry::detail {

/// A planned copy that can be queued: it hands the plan to its executor.
class transfer : public planned_copy {
 public:
  using planned_copy::planned_copy;

  /// After a failure: takes the workers off the caller's memory.
  void stop() const noexcept {
    if (job_) {
      job_->stop();
    }
  }

  void enqueue() {
    const resolved_stream& stream = *stream_;
    const trace_range traced{operation(), plan_.path, src_.bytes};
    if (state_.log_routes.load(std::memory_order_relaxed)) {
      log();
    }
    if (plan_.drain_first) {
      stream.synchronize();
    }
    if (plan_.executor == executor::driver && !layout_ && runs_on(stream)) {
      enqueue_using(stream, owners(), [&] { copy_by_driver(dst_, src_, stream); });
    } else {
      enqueue_with_help(stream);
    }
    if (plan_.drain_after) {
      stream.synchronize();
    }
    state_.counters.add(plan_.path, stream.capturing, src_.bytes);
  }

 private:
  [[nodiscard]] const char* operation() const noexcept {
    if (!layout_) {
      return "copy";
    }
    return layout_->stats().rows ? "strided copy" : "batch";
  }

  [[nodiscard]] std::array<allocation*, 2> owners() const noexcept {
    return {dst_.owner, src_.owner};
  }

  [[gnu::noinline]] void enqueue_with_help(const resolved_stream& stream) {
    if (!ring_ && !stripes_ && !runs_on(stream) && plan_.executor != executor::bounce) {
      ring_ = state_.staging.acquire_aux_streams(stream);
    }
    try {
      enqueue_using(stream, owners(), [&] {
        if (ring_) {
          ring_.begin_use(stream);
        }
        execute(stream, ring_ ? &*ring_ : nullptr);
      });
    } catch (...) {
      stop();
      throw;
    }
    ring_ = {};
    if (job_ && plan_.blocks_caller) {
      finish(*job_);
    }
  }

  [[gnu::noinline]] void execute(const resolved_stream& caller, staging_ring* staging) {
    if (stripes_) {
      return stripes_->enqueue(caller);
    }
    const bool direct = plan_.executor == executor::driver || plan_.executor == executor::peer_call;
    if (!layout_ && !direct) {
      layout_ = make_recycled<copy_layout>(dst_.data, src_.data, src_.bytes);
    }
    switch (plan_.executor) {
      case executor::staged_peer:
        return copy_staged_between_gpus(
            *layout_, context_of(dst_), context_of(src_), plan_.chunking, *staging, caller,
            [&](const resolved_stream& leg) { return launch_context_on(leg); });
      case executor::bounce:
        return bounce_between_gpus(*layout_, src_.bytes, context_of(dst_), context_of(src_),
                                   caller);
      case executor::host_now:
        return copy_on_host_now(layout_, src_.bytes, state_.workers, caller);
      case executor::host_later:
        return copy_on_host_later(job_, layout_, src_.bytes, *staging, state_.workers, caller);
      default:
        return on_device(working_context(), caller, staging, [&](const resolved_stream& stream) {
          execute_on(stream, caller, staging);
        });
    }
  }

  [[gnu::noinline]] void execute_on(const resolved_stream& stream, const resolved_stream& caller,
                                    staging_ring* staging) {
    launch_context launch = launch_context_on(stream);
    if (plan_.executor == executor::staged_pageable) {
      copy_staged_pageable(job_, layout_, src_.on_host(), plan_.chunking, *staging, state_.workers,
                           caller, launch);
    } else if (layout_) {
      layout_->enqueue({0, src_.bytes}, launch);
      plan_.drain_after = plan_.drain_after || (launch.met_pinned_part && !stream.capturing);
    } else if (plan_.executor == executor::peer_call) {
      copy_peer(dst_.data, context_of(dst_), src_.data, context_of(src_), src_.bytes, stream);
    } else {
      copy_by_driver(dst_, src_, stream);
    }
  }

  [[nodiscard, gnu::noinline]] launch_context launch_context_on(
      const resolved_stream& stream) const {
    const auto if_left_to_driver = [&](const operand& side) {
      return side.is_pageable() && !plan_.needs_ring() ? &side : nullptr;
    };
    return {.stream = stream,
            .kernels = plan_.uses_kernel ? &state_.kernels.of(*stream.context) : nullptr,
            .staging = &state_.staging,
            .batches = stream.capturing || stream.handle == CU_STREAM_LEGACY ||
                               !stream.context->reaches_pinned_by_host_address
                           ? batching::off
                           : batching_for_memory(),
            .pageable_dst = if_left_to_driver(dst_),
            .pageable_src = if_left_to_driver(src_)};
  }

  [[nodiscard]] batching batching_for_memory() const noexcept {
    if (!layout_ || crosses_gpus() || dst_.unreachable_by_kernels || src_.unreachable_by_kernels) {
      return plan_.needs_ring() ? batching::in_stream_order : batching::off;
    }
    if (plan_.needs_ring() || (!dst_.is_pageable() && !src_.is_pageable())) {
      return batching::in_stream_order;
    }
    return src_.kind == memory_kind::pageable && is_small_upload(src_.bytes, layout_->stats())
               ? batching::during_the_call
               : batching::off;
  }

  [[gnu::cold, gnu::noinline]] void log() const {
    static_cast<void>(std::fprintf(stderr, "gpuferry: %zu bytes from %s to %s by %s. %s\n",
                                   src_.bytes, location_of(src_).c_str(), location_of(dst_).c_str(),
                                   to_string(plan_.path), explain().reason.c_str()));
  }

  std::shared_ptr<stream_job> job_;
};

}  // namespace gpuferry::detail
