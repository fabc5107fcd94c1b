#pragma once

#include <array>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <gpuferry/detail/exec/driver_copy.hpp>
#include <gpuferry/detail/exec/worker_pipeline.hpp>
#include <gpuferry/detail/ops/flow.hpp>
#include <gpuferry/detail/ops/kernel_use.hpp>
#include <gpuferry/detail/ops/striped_transfer.hpp>
#include <gpuferry/detail/plan/choose_engine.hpp>
#include <gpuferry/detail/plan/stripes.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What a copy holds if it is more than one driver call on the caller's stream.
struct transfer_resources {
  staging_pool::lease ring;
  std::unique_ptr<striped_transfer> stripes;
  std::shared_ptr<copy_job> job;
  bool ring_is_small = false;

  transfer_resources() = default;
  transfer_resources(const transfer_resources&) = delete;
  transfer_resources& operator=(const transfer_resources&) = delete;
  [[gnu::noinline]] ~transfer_resources() = default;
};

/// The operation that copies between two described operands on one path. It plans a contiguous
/// copy; `scattered_transfer` adds the choices that other layouts need.
class transfer {
 public:
  /// Completes the description with the state of the link, which is enabled and verified at its
  /// first use. With a `layout`, each operand stands for its whole side, with the bytes of all
  /// pieces.
  transfer(const operand& dst, const operand& src, const call_context& call,
           std::shared_ptr<const copy_layout> layout = nullptr)
      : dst_{dst},
        src_{src},
        stream_{call.stream},
        state_{call.state},
        layout_{std::move(layout)},
        inputs_{call.arguments.options, stream_ != nullptr && stream_->capturing} {
    if (inputs_.options.kernels == kernels::automatic) {
      inputs_.options.kernels = state_.kernel_use.load(std::memory_order_relaxed);
      inputs_.kernels_by_settings = true;
    }
    if (crosses_gpus()) {
      describe_link();
    } else if (src_.is_pageable() || dst_.is_pageable()) {
      inputs_.async_copy_pending =
          !returns_early(dst_, src_, inputs_) && state_.workers.has_job_on(pageable_range());
      inputs_.one_cpu = src_.bytes >= tuning::staged_download_from && state_.workers.lack_cpus();
      inputs_.gpu_reaches_pageable =
          stream_ != nullptr && stream_->context->reaches_pageable_memory;
      inputs_.coherent = stream_ != nullptr ? stream_->context->uses_host_page_tables
                                            : is_coherent_without_stream();
    }
  }

  /// For a copy that any other path would make block.
  void keep_direct_link() noexcept { inputs_.link_is_slow = inputs_.relay_is_quicker = false; }

  void plan() {
    plan_ = make_plan(dst_, src_, inputs_);
    if (inputs_.options.priority == priority::urgent) [[unlikely]] {
      plan_urgent(plan_, dst_, src_, inputs_);
    }
  }

  /// False if something is missing; the next plan will do without it.
  [[nodiscard]] bool acquire() {
    one_call_ = is_driver_call() && !layout_ && stream_suits() &&
                inputs_.options.priority == priority::normal;
    return one_call_ || acquire_resources();
  }

  [[gnu::cold, gnu::noinline]] void explain(explanation& result) const {
    explain(result, 0, false);
  }

  void enqueue() {
    if (state_.log_routes.load(std::memory_order_relaxed)) {
      log(*this);
    }
    enqueue_planned("copy");
  }

  /// After a failure: takes the workers off the caller's memory.
  void stop() const noexcept {
    if (held_ && held_->job) {
      held_->job->stop();
    }
  }

  /// The context that drives the copy.
  [[nodiscard, gnu::noinline]] const cuda_context& working_context() const {
    if (stream_ != nullptr && stream_suits()) {
      return *stream_->context;
    }
    return src_.on_device() || dst_.on_device() ? context_of(src_.on_device() ? src_ : dst_)
                                                : state_.contexts.any();
  }

 protected:
  /// `more_operations` are queue entries beside the pipeline's own.
  [[gnu::cold, gnu::noinline]] void explain(explanation& result, std::size_t more_operations,
                                            bool short_of_pinned) const {
    const std::size_t chunk = background_chunk();
    std::size_t operations =
        3 * plan_.chunking.count() + more_operations +
        (chunk != 0 && (!plan_.uses_kernel || plan_.uses_scratch) ? 2 * (src_.bytes / chunk) : 0);
    result.via.clear();
    if (held_ && held_->stripes) {
      operations += 3 * held_->stripes->rounds();
      result.via = held_->stripes->helpers();
    }
    const bool has_link = inputs_.link != link_status::unknown;
    result.path = plan_.path;
    result.reason =
        format("%s%s%s.%s%s%s%s%s", plan_.reason, has_link ? ": " : "",
               has_link ? state_of_link() : "", plan_.remark,
               short_of_pinned || (held_ && held_->ring_is_small)
                   ? " Pinned staging memory is short (see GPUFERRY_PINNED_BUDGET), so the "
                     "steps are smaller than is best."
                   : "",
               lacks_registration()
                   ? " This platform cannot register host memory, so host_registration has no "
                     "effect, and pinned memory comes from cudaHostAlloc."
                   : "",
               lacks_value_waits()
                   ? " This platform has no stream value waits, so host functions keep the stream "
                     "and the workers in step, which is slower."
                   : "",
               stands_in_for_pool(dst_) || stands_in_for_pool(src_)
                   ? " This GPU has no memory pools, so its pool buffers come from cudaMalloc."
                   : "");
    result.sms = plan_.uses_kernel ? sms_used() : 0;
    if (result.sms != 0) {
      result.reason += format(" It uses at most %u SM%s.", result.sms, result.sms == 1 ? "" : "s");
    }
    if (const link_rates timed =
            crosses_gpus() ? state_.peers.timer.known(src_.device, dst_.device) : link_rates{};
        timed.direct != 0) {
      result.reason +=
          format(" The link was timed at %.1f GB/s, and the way through the host at %.1f GB/s.",
                 timed.direct / 1e9, timed.through_host / 1e9);
      result.reason += plan_.path == path::peer && timed.direct < timed.through_host
                           ? " The link has the lower latency."
                           : "";
    }
    result.reason += remark_on_priority();
    result.blocks_caller =
        plan_.blocks_caller || (!inputs_.capturing && operations > stream_queue_depth);
    result.engine = plan_.engine();
  }

  template <class Self>
  [[gnu::cold, gnu::noinline]] static void log(const Self& self) {
    explanation result;
    self.explain(result);
    static_cast<void>(std::fprintf(stderr, "gpuferry: %zu bytes from %s to %s by %s. %s\n",
                                   self.src_.bytes, location_of(self.src_).c_str(),
                                   location_of(self.dst_).c_str(), to_string(result.path),
                                   result.reason.c_str()));
  }

  void enqueue_planned(const char* operation) {
    const resolved_stream& stream = *stream_;
    const trace_range traced{operation, plan_.path, src_.bytes};
    if (plan_.drain_first) {
      stream.synchronize();
    }
    if (one_call_) {
      enqueue_using(stream, owners(), [&] { call_driver(0, src_.bytes, stream); });
    } else {
      enqueue_with_resources(stream);
    }
    if (plan_.drain_after) {
      stream.synchronize();
    }
    state_.counters.add(plan_.path, stream.capturing, src_.bytes);
  }

  [[nodiscard]] bool crosses_gpus() const noexcept {
    return dst_.on_device() && src_.on_device() && dst_.device != src_.device;
  }

  [[nodiscard, gnu::noinline]] const cuda_context& context_of(const operand& side) const {
    return side.owner != nullptr ? *side.owner->context : state_.contexts.primary(side.device);
  }

  const operand& dst_;
  const operand& src_;
  const resolved_stream* stream_;
  process_state& state_;
  std::shared_ptr<const copy_layout> layout_;  ///< Null for one range, until an executor needs one.
  plan_inputs inputs_;
  copy_plan plan_;
  batching batches_ = batching::off;  ///< How the layout's pieces may go to the driver.
  launch_limits limits_;
  std::byte* scratch_ = nullptr;
  std::optional<transfer_resources> held_;

 private:
  /// About how many operations a stream holds before the next one blocks the caller.
  static constexpr std::size_t stream_queue_depth = 1000;
  static constexpr const char* no_helper =
      "no helper GPU has working peer access to both sides and memory to spare; helpers are the "
      "GPUs in use, and those given to add_helper";

  // Describe.

  [[gnu::noinline]] void describe_link() {
    const link_status link = inputs_.link = link_between(dst_, src_, inputs_.options.path, state_);
    if (link == link_status::imported) {
      inputs_.striping_obstacle = to_string(link);
      return;
    }
    if (inputs_.options.path != path::automatic) {
      return;
    }
    inputs_.driver_may_stage = driver_may_stage(dst_, src_, link);
    if (const auto measured = state_.peers.calibration()) {
      inputs_.measured = (*measured)(src_.device, dst_.device).near(src_.bytes);
    }
    if (is_direct(link) && inputs_.measured[path::peer] == 0) {
      if (const link_rates rates = rates_for(src_.device, dst_.device, src_.bytes, state_);
          rates.direct < rates.through_host) {
        describe_slow_link(rates);
      }
    }
    const bool undecided = link == link_status::check_delayed || link == link_status::check_failed;
    if (undecided || link == link_status::switched_off ||
        (!is_direct(link) && !state_.peers.have_common_neighbour(src_.device, dst_.device))) {
      inputs_.striping_obstacle = no_helper;
    }
  }

  /// Only NVLinks are relayed over, and GPUs that are peers over PCIe seldom have any.
  [[gnu::cold, gnu::noinline]] void describe_slow_link(const link_rates& rates) {
    peer_table& peers = state_.peers;
    inputs_.link_is_slow = link_is_slow(rates, src_.bytes);
    inputs_.relay_is_quicker =
        peers.capability_of(src_.device, dst_.device).native_atomics &&
        peers.have_common_neighbour(src_.device, dst_.device) &&
        relay_is_quicker(rates, peers.map()->links(src_.device, dst_.device).rate, src_.bytes);
  }

  [[nodiscard, gnu::cold]] bool is_coherent_without_stream() const {
    return uses_host_page_tables(std::max({dst_.device, src_.device, 0}));
  }

  [[nodiscard]] address_range pageable_range() const noexcept {
    if (layout_) {
      return src_.is_pageable() ? layout_->src_range() : layout_->dst_range();
    }
    return address_range::of((src_.is_pageable() ? src_ : dst_).data, src_.bytes);
  }

  /// Whether the stream's own device may do the copy: it holds an operand, or no device does.
  [[nodiscard]] bool stream_suits() const noexcept {
    const auto holds = [&](const operand& side) {
      return side.on_device() && side.device == stream_->device();
    };
    return stream_ == nullptr || holds(src_) || holds(dst_) ||
           (!src_.on_device() && !dst_.on_device());
  }

  // Acquire.

  [[gnu::noinline]] bool acquire_resources() {
    held_.emplace();
    limits_ = {.priority = inputs_.options.priority};
    if (plan_.needs_schedule()) {
      return acquire_routes() && (!plan_.uses_kernel || acquire_kernels_on_routes());
    }
    if (plan_.uses_kernel && !acquire_kernels()) {
      return false;
    }
    if (plan_.needs_ring()) {
      return inputs_.can_stage = acquire_ring();
    }
    if (!stream_suits() && plan_.executor != executor::pageable_bounce) {
      held_->ring = state_.staging.acquire_aux_streams(*stream_);
    }
    return true;
  }

  [[gnu::noinline]] bool acquire_kernels() {
    inputs_.kernel_obstacle = find_kernel_obstacle(dst_, src_, sites(), state_);
    if (inputs_.kernel_obstacle != nullptr) {
      return false;
    }
    limits_.max_sms = max_sms_for(dst_, src_, sites(), load(), state_);
    return true;
  }

  [[nodiscard]] kernel_load load() const noexcept {
    return kernel_load_of(inputs_.scattered, src_.bytes,
                          address_of(dst_.data) | address_of(src_.data));
  }

  [[nodiscard]] kernel_sites sites() const {
    if (plan_.executor == executor::gpu_pipeline) {
      return {&context_of(dst_), &context_of(src_), true};
    }
    const cuda_context* const gpu = &working_context();
    return {gpu, gpu, false, is_direct(inputs_.link),
            stream_ != nullptr ? stream_->context : nullptr};
  }

  [[gnu::cold, gnu::noinline]] bool acquire_routes() {
    const per_path<double>& seconds = inputs_.measured;
    const bool measured_quicker =
        seconds[path::relay] > 0 && seconds[path::relay] < seconds[path::host_staged];
    const bool any_links = inputs_.options.path != path::automatic || measured_quicker;
    const described_copy whole{dst_, src_, layout_};
    held_->stripes = std::make_unique<striped_transfer>(
        std::span{&whole, 1}, plan_.path == path::relay ? plan_relay : plan_stripes,
        any_links ? hops::any_links : hops::fast_links, stream_, state_);
    plan_and_acquire(*held_->stripes);
    if (held_->stripes->is_possible() && !held_->stripes->goes_through_host()) {
      return true;
    }
    held_->stripes = nullptr;
    inputs_.striping_obstacle =
        state_.peer == peer_mode::off ? to_string(link_status::switched_off) : no_helper;
    return false;
  }

  [[gnu::cold, gnu::noinline]] bool acquire_kernels_on_routes() {
    inputs_.kernel_obstacle = held_->stripes->find_kernel_obstacle();
    limits_.max_sms =
        within_settings(held_->stripes->sms_for_each_kernel(load().bytes_in_flight), state_);
    return inputs_.kernel_obstacle == nullptr;
  }

  bool acquire_ring() {
    if (plan_.needs_workers() && !state_.start_workers()) {
      return false;
    }
    held_->ring = state_.staging.acquire(plan_.chunking.ring_bytes(), stream_, working_context());
    if (held_->ring) {
      held_->ring_is_small = held_->ring->capacity() < plan_.chunking.ring_bytes();
      plan_.chunking = plan_.chunking.within(held_->ring->capacity());
      if (plan_.executor == executor::worker_pipeline &&
          held_->ring->backlog() >= tuning::long_backlog) {
        plan_.chunking =
            plan_.chunking.in_fewer_chunks(tuning::chunks_behind_backlog, held_->ring->capacity());
      }
    }
    return static_cast<bool>(held_->ring);
  }

  // Explain.

  [[nodiscard]] const char* state_of_link() const noexcept {
    const bool avoided = plan_.path == path::host_staged || plan_.path == path::relay;
    return avoided && (inputs_.link_is_slow || inputs_.relay_is_quicker)
               ? "the direct link is slower for a copy of this size"
               : to_string(inputs_.link);
  }

  [[nodiscard]] unsigned sms_used() const {
    const launch_grid grid = launch_grid::of(load().threads, limits_.max_sms);
    const unsigned at_once = held_->stripes ? held_->stripes->kernels_on_one_gpu() : 1;
    return std::min(at_once * grid.blocks, working_context().sm_count);
  }

  [[nodiscard]] const char* remark_on_priority() const {
    const priority level = inputs_.options.priority;
    if (level == priority::normal || (plan_.uses_kernel && !plan_.uses_scratch) ||
        (dst_.on_host() && src_.on_host())) {
      return "";
    }
    if (level == priority::urgent) {
      return " Though urgent, it may queue behind other streams' copies.";
    }
    if (background_chunk() == 0) {
      return " The driver stages it in small chunks, whatever its priority.";
    }
    probe_value_waits(working_context());
    if (working_context().lacks_value_waits) {
      return " This platform has no stream memory operations, so a background copy holds the copy "
             "engine as any other does.";
    }
    return src_.bytes > background_chunk()
               ? " It lets other streams' copies through between its chunks."
               : "";
  }

  [[nodiscard]] bool lacks_registration() const {
    if (plan_.needs_ring() ||
        (dst_.on_host() != src_.on_host() && (dst_.is_pageable() || src_.is_pageable()))) {
      const int device = working_context().device;
      return context_table::is_in_use(device) && state_.contexts.primary(device).lacks_registration;
    }
    return false;
  }

  [[nodiscard]] bool lacks_value_waits() const {
    if (!plan_.needs_workers()) {
      return false;
    }
    probe_value_waits(working_context());
    return working_context().lacks_value_waits;
  }

  [[nodiscard]] static bool stands_in_for_pool(const operand& side) noexcept {
    return side.owner != nullptr && side.owner->stands_in_for_pool;
  }

  // Enqueue.

  [[nodiscard]] std::array<allocation*, 2> owners() const noexcept {
    return {dst_.owner, src_.owner};
  }

  [[gnu::noinline]] void enqueue_with_resources(const resolved_stream& stream) {
    try {
      enqueue_using(stream, owners(), [&] { execute(stream); });
    } catch (...) {
      stop();
      throw;
    }
    held_->ring = {};
    if (held_->job && plan_.blocks_caller) {
      held_->job->finish(state_.workers);
    }
  }

  [[gnu::noinline]] void execute(const resolved_stream& caller) {
    if (held_->stripes) {
      return held_->stripes->enqueue(caller, options());
    }
    if (held_->ring) {
      held_->ring.begin_use(caller);
    }
    if (!layout_ && (!is_driver_call() || plan_.uses_kernel)) {
      layout_ = contiguous_layout(dst_, src_);
    }
    switch (plan_.executor) {
      case executor::gpu_pipeline:
        return enqueue_through_host(caller);
      case executor::pageable_bounce:
        return copy_through_pageable(*layout_, src_.bytes, context_of(dst_), context_of(src_),
                                     caller);
      case executor::host_copy:
        return copy_on_host_now(layout_, src_.bytes, limits_.priority, state_.workers, caller);
      default:
        return on_device(working_context(), caller, held_->ring,
                         [&](const resolved_stream& stream) { execute_on(stream, caller); });
    }
  }

  /// One stripe by way of the host. Each GPU moves only its own memory, so no peer link is touched.
  void enqueue_through_host(const resolved_stream& caller) const {
    stripe_pipeline stripe;
    stripe.layout = layout_.get();
    stripe.chunking = plan_.chunking;
    stripe.from = &context_of(src_);
    stripe.to = &context_of(dst_);
    stripe.slots = held_->ring->data();
    enqueue_stripes({&stripe, 1}, plan_.chunking.count(), options(), *held_->ring, caller);
  }

  /// The executors that use one stream, which is on the working context's device.
  [[gnu::noinline]] void execute_on(const resolved_stream& stream, const resolved_stream& caller) {
    launch_context launch{options(), stream, dst_.on_host() ? nullptr : stream.context,
                          src_.on_host() ? nullptr : stream.context};
    if (plan_.needs_workers()) {
      using direction = copy_job::direction;
      const bool on_host = plan_.executor == executor::async_host_copy;
      if (!on_host && src_.on_host() &&
          upload_at_once(*layout_, plan_.chunking, *held_->ring, launch)) {
        return;
      }
      held_->job =
          make_copy_job(layout_,
                        on_host ? direction::host_to_host
                                : (src_.on_host() ? direction::into_ring : direction::out_of_ring),
                        on_host ? chunk_plan::whole(src_.bytes) : plan_.chunking, &*held_->ring);
      copy_job::enqueue(held_->job, state_.workers, caller, launch);
    } else if (layout_) {
      layout_->enqueue({0, src_.bytes}, launch);
      plan_.drain_after = plan_.drain_after || (launch.met_pinned_part && !stream.capturing);
    } else if (const std::size_t chunk = background_chunk(); chunk != 0) {
      enqueue_in_background(
          {src_.bytes, chunk}, stream,
          [&](std::size_t offset, std::size_t bytes) { call_driver(offset, bytes, stream); });
    } else {
      call_driver(0, src_.bytes, stream);
    }
  }

  [[nodiscard]] bool is_driver_call() const noexcept {
    return plan_.executor == executor::driver_copy || plan_.executor == executor::peer_copy;
  }

  void call_driver(std::size_t offset, std::size_t bytes, const resolved_stream& stream) const {
    if (plan_.executor == executor::peer_copy) {
      copy_peer(dst_.data + offset, context_of(dst_), src_.data + offset, context_of(src_), bytes,
                stream);
    } else {
      copy_by_driver(dst_, src_, offset, bytes, stream);
    }
  }

  /// 0 unless it is a background copy that would hold the copy engine. The driver stages pageable
  /// memory in small chunks anyway.
  [[nodiscard]] std::size_t background_chunk() const noexcept {
    const bool left_to_driver =
        (dst_.is_pageable() || src_.is_pageable()) && !plan_.needs_ring() && !inputs_.coherent;
    if (inputs_.options.priority != priority::background || left_to_driver ||
        (dst_.on_host() && src_.on_host())) {
      return 0;
    }
    return plan_.path == path::local ? tuning::background_chunk_on_gpu : tuning::background_chunk;
  }

  [[nodiscard, gnu::noinline]] launch_options options() const noexcept {
    const auto if_left_to_driver = [&](const operand& side) {
      return side.is_pageable() && !plan_.needs_ring() ? &side : nullptr;
    };
    return {.kernels = plan_.uses_kernel ? &state_.kernels : nullptr,
            .staging = &state_.staging,
            .batches = batches_,
            .pageable_dst = if_left_to_driver(dst_),
            .pageable_src = if_left_to_driver(src_),
            .limits = limits_,
            .background_chunk = background_chunk(),
            .scratch = scratch_};
  }

  bool one_call_ = false;  ///< It is one driver call on the caller's stream, and needs nothing.
};

}  // namespace GPUFERRY_NAMESPACE::detail
