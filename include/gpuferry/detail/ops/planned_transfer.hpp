#pragma once

#include <cstddef>
#include <memory>

#include <gpuferry/detail/ops/flow.hpp>
#include <gpuferry/detail/ops/striped_transfer.hpp>
#include <gpuferry/detail/plan/choose_engine.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A copy between two described operands, with its plan and what has been acquired for it.
/// `transfer` fills it in; explaining and enqueuing only read it.
struct planned_transfer {
  const operand& dst;
  const operand& src;
  const resolved_stream* stream;
  process_state& state;
  workspace& work;
  std::shared_ptr<const copy_layout> layout;  ///< Null for one range.
  plan_inputs inputs;

  copy_plan plan{};
  /// For `explain`. Only a flat copy that may be compressed has another reason.
  sentence why_not_compressed = declined::layout;
  batching batches = batching::off;  ///< How the layout's pieces may go to the driver.
  launch_limits limits{};
  const chunk_run* staging = nullptr;
  const chunk_run* scratch = nullptr;
  std::shared_ptr<striped_transfer> stripes{};
  /// `executor::repack`. It is reached this way so that a contiguous copy compiles none of it.
  void (*enqueue_repacked)(const planned_transfer&) = nullptr;

  [[nodiscard]] bool crosses_gpus() const noexcept {
    return dst.on_device() && src.on_device() && dst.device != src.device;
  }

  /// Whether the stream's own device may do the copy: it holds an operand, or no device does.
  [[nodiscard]] bool stream_suits() const noexcept {
    const auto holds = [&](const operand& side) {
      return side.on_device() && side.device == stream->device();
    };
    return stream == nullptr || holds(src) || holds(dst) || (!src.on_device() && !dst.on_device());
  }

  [[nodiscard]] bool is_driver_call() const noexcept {
    return plan.executor == executor::driver_copy || plan.executor == executor::peer_copy;
  }

  [[nodiscard, gnu::noinline]] const cuda_context& context_of(const operand& side) const {
    return side.owner != nullptr ? *side.owner->context : state.contexts.primary(side.device);
  }

  /// The context that drives the copy.
  [[nodiscard, gnu::noinline]] const cuda_context& working_context() const {
    if (stream != nullptr && stream_suits()) {
      return *stream->context;
    }
    return src.on_device() || dst.on_device() ? context_of(src.on_device() ? src : dst)
                                              : state.contexts.any();
  }

  [[nodiscard]] kernel_load load() const noexcept {
    return kernel_load_of(inputs.scattered, src.bytes, address_of(dst.data) | address_of(src.data));
  }

  /// 0 unless it is a background copy that would hold the copy engine. The driver stages pageable
  /// memory in small chunks anyway.
  [[nodiscard]] std::size_t background_chunk() const noexcept {
    const bool left_to_driver =
        (dst.is_pageable() || src.is_pageable()) && !plan.needs_staging() && !inputs.coherent;
    if (inputs.options.priority != priority::background || left_to_driver ||
        (dst.on_host() && src.on_host())) {
      return 0;
    }
    return plan.path == path::local ? tuning::background_chunk_on_gpu : tuning::background_chunk;
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
