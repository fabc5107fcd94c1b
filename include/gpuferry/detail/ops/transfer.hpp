#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <gpuferry/detail/ops/enqueue.hpp>
#include <gpuferry/detail/ops/explainer.hpp>
#include <gpuferry/detail/plan/stripes.hpp>
#include <gpuferry/detail/staging/first_copies.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The operation that copies between two described operands on one path. It plans a contiguous
/// copy; `scattered_transfer` adds the choices that other layouts need.
class transfer {
 public:
  /// Completes the description with the state of the link, which is enabled and verified at its
  /// first use. With a `layout`, each operand stands for its whole side, with the bytes of all
  /// pieces.
  transfer(const operand& dst, const operand& src, const call_context& call,
           std::shared_ptr<const copy_layout> layout = nullptr)
      : copy_{dst,
              src,
              call.stream,
              call.state,
              call.work,
              std::move(layout),
              {call.arguments.options, call.stream != nullptr && call.stream->capturing}} {
    if (copy_.inputs.options.kernels == kernels::automatic) {
      copy_.inputs.options.kernels = call.state.kernel_use.load(std::memory_order_relaxed);
      copy_.inputs.kernels_by_settings = true;
    }
    if (copy_.crosses_gpus()) {
      describe_link();
    } else if (src.is_pageable() || dst.is_pageable()) {
      describe_host(call.arguments.result != nullptr);
    }
  }

  [[nodiscard]] const planned_transfer& planned() const noexcept { return copy_; }

  /// For a copy that any other path would make block.
  void keep_direct_link() noexcept {
    copy_.inputs.link_is_slow = copy_.inputs.relay_is_quicker = false;
  }

  void set_remark_on_compression(sentence why) noexcept { copy_.why_not_compressed = why; }

  void plan() {
    copy_.plan = make_plan(copy_.dst, copy_.src, copy_.inputs);
    if (copy_.inputs.options.priority == priority::urgent) [[unlikely]] {
      plan_urgent(copy_.plan, copy_.dst, copy_.src, copy_.inputs);
    }
  }

  /// False if something is missing; the next plan will do without it.
  [[nodiscard]] bool acquire() {
    one_call_ = copy_.is_driver_call() && !copy_.layout && copy_.stream_suits() &&
                copy_.inputs.options.priority == priority::normal;
    return one_call_ || acquire_resources();
  }

  void explain(explanation& result) const { explainer{copy_}.fill_in(result); }

  void enqueue(const char* operation = "copy") {
    const resolved_stream& stream = *copy_.stream;
    if (copy_.state.log_routes.load(std::memory_order_relaxed)) {
      explainer{copy_}.log();
    }
    const trace_range traced{operation, copy_.plan.path, copy_.src.bytes};
    report_ids_first();
    if (copy_.plan.drain_first) {
      wait_for_turn(stream, copy_.state.workers);
    }
    bool drain = copy_.plan.drain_after;
    if (one_call_) {
      enqueue_using(stream, owners(), [&] { call_driver(copy_, 0, copy_.src.bytes, stream); });
    } else {
      drain = dispatch() || drain;
    }
    if (drain) {
      stream.synchronize();
    } else if (copy_.inputs.coherent && copy_.dst.is_pageable()) [[unlikely]] {
      note_download();
    }
    copy_.state.counters.add(copy_.plan.path, stream.capturing, copy_.src.bytes);
  }

  /// A blocking copy to the host must not hand back what a bad id has left stale.
  void report_ids_first() const {
    if (copy_.state.id_errors.is_in_use() && copy_.plan.blocks_caller && copy_.dst.on_host())
        [[unlikely]] {
      wait_for_turn(*copy_.stream, copy_.state.workers);
      copy_.state.id_errors.report(*copy_.stream);
    }
  }

  /// After a failure: takes the workers off the caller's memory.
  void stop() const noexcept {
    if (job_) {
      job_->stop();
    }
  }

 protected:
  planned_transfer copy_;

 private:
  static constexpr const char* no_helper =
      "no helper GPU has working peer access to both sides and memory to spare; helpers are the "
      "GPUs in use, and those given to add_helper";

  // Describe.

  [[gnu::noinline]] void describe_link() {
    const link_status link = copy_.inputs.link =
        link_between(copy_.dst, copy_.src, copy_.inputs.options.path, copy_.state);
    if (link == link_status::imported) {
      copy_.inputs.striping_obstacle = to_string(link);
      return;
    }
    if (copy_.inputs.options.path != path::automatic) {
      return;
    }
    copy_.inputs.driver_may_stage = driver_may_stage(copy_.dst, copy_.src, link);
    if (const auto measured = copy_.state.peers.calibration()) {
      copy_.inputs.measured = (*measured)(copy_.src.device, copy_.dst.device).near(copy_.src.bytes);
    }
    if (is_direct(link) && copy_.inputs.measured[path::peer] == 0) {
      if (const link_rates rates =
              rates_for(copy_.src.device, copy_.dst.device, copy_.src.bytes, copy_.state);
          rates.direct < rates.through_host) {
        describe_slow_link(rates);
      }
    } else if (is_direct(link) &&
               copy_.inputs.measured[path::host_staged] < copy_.inputs.measured[path::peer]) {
      describe_sharing();
    }
    const bool undecided = link == link_status::check_delayed || link == link_status::check_failed;
    if (undecided || link == link_status::switched_off ||
        (!is_direct(link) &&
         !copy_.state.peers.have_common_neighbour(copy_.src.device, copy_.dst.device))) {
      copy_.inputs.striping_obstacle = no_helper;
    }
  }

  /// It starts NVML, so it is left out where the link wins anyway.
  [[gnu::cold, gnu::noinline]] void describe_sharing() {
    copy_.inputs.host_sharers =
        copy_.state.peers.map()->host_sharers(copy_.src.device, copy_.dst.device);
  }

  /// Only NVLinks are relayed over, and GPUs that are peers over PCIe seldom have any.
  [[gnu::cold, gnu::noinline]] void describe_slow_link(const link_rates& rates) {
    peer_table& peers = copy_.state.peers;
    if (link_is_slow(rates, 1, copy_.src.bytes)) {
      describe_sharing();
      copy_.inputs.link_is_slow = link_is_slow(rates, copy_.inputs.host_sharers, copy_.src.bytes);
    }
    copy_.inputs.relay_is_quicker =
        peers.capability_of(copy_.src.device, copy_.dst.device).native_atomics &&
        peers.have_common_neighbour(copy_.src.device, copy_.dst.device) &&
        relay_is_quicker(rates, peers.map()->links(copy_.src.device, copy_.dst.device).rate,
                         copy_.src.bytes);
  }

  /// `explain` is a warm-up, so from then on copies are staged.
  void describe_host(bool explains) {
    plan_inputs& inputs = copy_.inputs;
    const resolved_stream* const stream = copy_.stream;
    if (copy_.src.bytes >= tuning::staged_download_from) {
      inputs.setup_costs_more =
          stream != nullptr && !copy_.layout && copy_.state.staging.pinned_bytes() == 0 &&
          !repays_setup(explains ? tuning::bytes_worth_setting_up : copy_.src.bytes);
      inputs.one_cpu = !inputs.setup_costs_more && copy_.state.workers.lack_cpus();
    }
    if (stream == nullptr) {
      inputs.coherent = uses_host_page_tables(std::max({copy_.dst.device, copy_.src.device, 0}));
      return;
    }
    inputs.gpu_reaches_pageable = stream->context->reaches_pageable_memory;
    inputs.coherent = stream->context->uses_host_page_tables;
    inputs.stream_is_idle =
        takes_snapshot(copy_.dst, copy_.src, inputs) && copy_.src.bytes > tuning::by_caller_to &&
        !(!copy_.layout && driver_takes_snapshot(copy_.dst, copy_.src, inputs)) &&
        !stream->follows_legacy_stream() && stream->query() == CUDA_SUCCESS;
  }

  // Acquire.

  [[gnu::noinline]] bool acquire_resources() {
    const copy_plan& plan = copy_.plan;
    copy_.limits = {.priority = copy_.inputs.options.priority};
    copy_.staging = nullptr;
    copy_.stripes = nullptr;
    if (plan.needs_schedule()) {
      return acquire_routes() && (!plan.uses_kernel || acquire_kernels_on_routes());
    }
    return (!plan.uses_kernel || acquire_kernels()) && (!plan.needs_staging() || acquire_staging());
  }

  [[gnu::noinline]] bool acquire_kernels() {
    copy_.inputs.kernel_obstacle = find_kernel_obstacle(copy_.dst, copy_.src, sites(), copy_.state);
    if (copy_.inputs.kernel_obstacle != nullptr) {
      return false;
    }
    copy_.limits.max_sms = max_sms_for(copy_.dst, copy_.src, sites(), copy_.load(), copy_.state);
    return true;
  }

  [[nodiscard]] kernel_sites sites() const {
    if (copy_.plan.executor == executor::gpu_pipeline) {
      return {&copy_.context_of(copy_.dst), &copy_.context_of(copy_.src), true};
    }
    const cuda_context* const gpu = &copy_.working_context();
    return {gpu, gpu, false, is_direct(copy_.inputs.link),
            copy_.stream != nullptr ? copy_.stream->context : nullptr};
  }

  [[gnu::cold, gnu::noinline]] bool acquire_routes() {
    const per_path<double>& seconds = copy_.inputs.measured;
    const bool measured_quicker =
        seconds[path::relay] > 0 && seconds[path::relay] < seconds[path::host_staged];
    const bool any_links = copy_.inputs.options.path != path::automatic || measured_quicker;
    const described_copy whole{copy_.dst, copy_.src, copy_.layout};
    copy_.stripes = std::make_shared<striped_transfer>(
        std::span{&whole, 1}, copy_.plan.path == path::relay ? plan_relay : plan_stripes,
        any_links ? hops::any_links : hops::fast_links, copy_.work, copy_.state);
    plan_and_acquire(*copy_.stripes);
    if (copy_.stripes->is_possible() && !copy_.stripes->goes_through_host()) {
      return true;
    }
    copy_.stripes = nullptr;
    copy_.inputs.striping_obstacle =
        copy_.state.peer == peer_mode::off ? to_string(link_status::switched_off) : no_helper;
    return false;
  }

  [[gnu::cold, gnu::noinline]] bool acquire_kernels_on_routes() {
    copy_.inputs.kernel_obstacle = copy_.stripes->find_kernel_obstacle();
    copy_.limits.max_sms = within_settings(
        copy_.stripes->sms_for_each_kernel(copy_.load().bytes_in_flight), copy_.state);
    return copy_.inputs.kernel_obstacle == nullptr;
  }

  /// Also false, once, if the chunks have to be cut to suit what the stream has.
  bool acquire_staging() {
    plan_inputs& inputs = copy_.inputs;
    const std::size_t wanted = copy_.plan.chunking.slot_bytes();
    if (!copy_.plan.needs_workers() || copy_.state.start_workers()) {
      copy_.staging = copy_.work.staging(wanted, copy_.working_context());
    }
    inputs.can_stage = copy_.staging != nullptr;
    if (!inputs.can_stage || inputs.staging_bytes != 0) {
      return inputs.can_stage;
    }
    inputs.staging_bytes = copy_.staging->bytes();
    inputs.long_backlog = copy_.staging->counters().backlog() >= tuning::long_backlog;
    return wanted <= inputs.staging_bytes && !inputs.long_backlog;
  }

  // Enqueue.

  [[nodiscard]] std::array<allocation*, 2> owners() const noexcept {
    return {copy_.dst.owner, copy_.src.owner};
  }

  [[gnu::cold, gnu::noinline]] void note_download() const {
    if (copy_.is_driver_call() && !copy_.plan.blocks_caller && !copy_.inputs.capturing) {
      copy_.state.handle_exit();
      copy_.state.downloads.add(
          copy_.layout ? copy_.layout : contiguous_layout(copy_.dst, copy_.src), *copy_.stream);
    }
  }

  /// True if the stream has to be drained after all.
  [[nodiscard, gnu::noinline]] bool dispatch() {
    bool still_in_use = false;
    try {
      enqueue_using(*copy_.stream, owners(), [&] {
        still_in_use = dispatcher{copy_, job_}.enqueue();
      });
    } catch (...) {
      stop();
      throw;
    }
    if (job_ && copy_.plan.blocks_caller) {
      job_->finish(copy_.state.workers);
    }
    return still_in_use;
  }

  std::shared_ptr<copy_job> job_;
  bool one_call_ = false;  ///< It is one driver call on the caller's stream, and needs nothing.
};

}  // namespace GPUFERRY_NAMESPACE::detail
