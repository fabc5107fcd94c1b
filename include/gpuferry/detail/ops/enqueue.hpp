#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include <gpuferry/detail/exec/driver_copy.hpp>
#include <gpuferry/detail/exec/worker_pipeline.hpp>
#include <gpuferry/detail/ops/planned_transfer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Enqueues a contiguous transfer, or part of it, with the driver's own call.
inline void call_driver(const planned_transfer& copy, std::size_t offset, std::size_t bytes,
                        const resolved_stream& stream) {
  if (copy.plan.executor == executor::peer_copy) {
    copy_peer(copy.dst.data + offset, copy.context_of(copy.dst), copy.src.data + offset,
              copy.context_of(copy.src), bytes, stream);
  } else {
    copy_by_driver(copy.dst, copy.src, offset, bytes, stream);
  }
}

/// Hands a planned transfer that is more than one driver call to its executor.
class dispatcher {
 public:
  /// `job` receives the workers' part, if they have one.
  dispatcher(const planned_transfer& copy, std::shared_ptr<copy_job>& job) noexcept
      : copy_{copy}, plan_{copy.plan}, caller_{*copy.stream}, job_{job} {}

  /// True if part of a pageable operand turned out to be pinned, so that it is still in use.
  [[nodiscard, gnu::noinline]] bool enqueue() {
    if (copy_.stripes) {
      copy_.stripes->enqueue(caller_, options());
    } else if (copy_.staging != nullptr || copy_.scratch != nullptr ||
               (copy_.is_driver_call() && !copy_.stream_suits())) {
      copy_.work.use([&] { execute(); });
    } else {
      execute();
    }
    return met_pinned_part_;
  }

 private:
  [[gnu::noinline]] void execute() {
    layout_ = copy_.layout || (copy_.is_driver_call() && !plan_.uses_kernel)
                  ? copy_.layout
                  : contiguous_layout(copy_.dst, copy_.src);
    switch (plan_.executor) {
      case executor::gpu_pipeline:
        return enqueue_through_host();
      case executor::pageable_bounce:
        return copy_through_pageable(*layout_, copy_.src.bytes, copy_.context_of(copy_.dst),
                                     copy_.context_of(copy_.src), caller_);
      case executor::host_copy:
        return on_host().copy_now({0, copy_.src.bytes});
      case executor::captured_host_copy:
        return on_host().enqueue_function({0, copy_.src.bytes}, caller_);
      case executor::repack:
        return copy_.enqueue_repacked(copy_);
      default:
        return on_device(copy_.working_context(), caller_, copy_.work,
                         [&](const resolved_stream& stream) { execute_on(stream); });
    }
  }

  /// One stripe by way of the host. Each GPU moves only its own memory, so no peer link is touched.
  void enqueue_through_host() const {
    stripe_pipeline stripe;
    stripe.layout = layout_.get();
    stripe.chunking = plan_.chunking;
    stripe.from = &copy_.context_of(copy_.src);
    stripe.to = &copy_.context_of(copy_.dst);
    stripe.slots = copy_.staging->data();
    enqueue_stripes({&stripe, 1}, plan_.chunking.count(), options(), copy_.work.state(), caller_);
  }

  /// The executors that use one stream, which is on the working context's device.
  [[gnu::noinline]] void execute_on(const resolved_stream& stream) {
    const std::size_t bytes = copy_.src.bytes;
    launch_context launch{options(), stream, copy_.dst.on_host() ? nullptr : stream.context,
                          copy_.src.on_host() ? nullptr : stream.context};
    if (plan_.needs_workers()) {
      start_job(launch);
    } else if (plan_.executor == executor::snapshot) {
      upload_snapshot(on_host(), *copy_.staging, launch);
    } else if (plan_.executor == executor::captured_staging) {
      capture_staged(on_host(), plan_.chunking.chunk, *copy_.staging, launch);
    } else if (layout_) {
      layout_->enqueue({0, bytes}, launch);
      met_pinned_part_ = launch.met_pinned_part && !stream.capturing;
    } else if (const std::size_t chunk = copy_.background_chunk(); chunk != 0) {
      enqueue_in_background({bytes, chunk}, stream, [&](std::size_t offset, std::size_t size) {
        call_driver(copy_, offset, size, stream);
      });
    } else {
      call_driver(copy_, 0, bytes, stream);
    }
  }

  void start_job(launch_context& launch) const {
    using direction = copy_job::direction;
    if (plan_.executor == executor::async_host_copy) {
      job_ = make_copy_job(layout_, direction::host_to_host, chunk_plan::whole(copy_.src.bytes),
                           *copy_.staging);
      job_->fills_pinned_buffer =
          copy_.dst.owner != nullptr && copy_.dst.owner->kind == origin::pinned;
    } else if (!copy_.src.on_host()) {
      job_ = make_copy_job(layout_, direction::out_of_staging, plan_.chunking, *copy_.staging);
      job_->fills_pinned_buffer = copy_.dst.kind == memory_kind::pinned;
    } else if (upload_at_once(*layout_, plan_.chunking, *copy_.staging, launch)) {
      return;
    } else {
      job_ = make_copy_job(layout_, direction::into_staging, plan_.chunking, *copy_.staging);
    }
    copy_job::enqueue(job_, copy_.state.workers, caller_, copy_.work.state(), launch);
  }

  [[nodiscard]] host_side on_host() const noexcept {
    return {layout_, copy_.src.bytes, copy_.limits.priority, &copy_.state.workers};
  }

  [[nodiscard, gnu::noinline]] launch_options options() const noexcept {
    const auto if_left_to_driver = [&](const operand& side) {
      return side.is_pageable() && !plan_.needs_staging() ? &side : nullptr;
    };
    return {.kernels = plan_.uses_kernel ? &copy_.state.kernels : nullptr,
            .staging = &copy_.state.staging,
            .batches = copy_.batches,
            .pageable_dst = if_left_to_driver(copy_.dst),
            .pageable_src = if_left_to_driver(copy_.src),
            .limits = copy_.limits,
            .background_chunk = copy_.background_chunk(),
            .scratch = copy_.scratch};
  }

  const planned_transfer& copy_;
  const copy_plan& plan_;
  const resolved_stream& caller_;
  std::shared_ptr<copy_job>& job_;
  std::shared_ptr<const copy_layout> layout_;  ///< Null only for the driver's contiguous copy.
  bool met_pinned_part_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail
