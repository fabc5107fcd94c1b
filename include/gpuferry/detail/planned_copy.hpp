#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/planning/plan_engine.hpp>
#include <gpuferry/detail/planning/striping.hpp>
#include <gpuferry/detail/striped_transfer.hpp>
#include <gpuferry/route.hpp>

namespace gpuferry::detail {

/// One copy, prepared and planned and holding what its plan needs: all that `explain` does too.
class planned_copy {
 public:
  /// `stream` is null when a copy is explained without one. `pieces` is null for a contiguous copy;
  /// otherwise each operand stands for its whole side, with the bytes of all the pieces together.
  planned_copy(const operand& dst, const operand& src, const resolved_stream* stream,
               const copy_options& options, process_state& state,
               std::shared_ptr<const copy_layout> pieces = nullptr)
      : dst_{dst},
        src_{src},
        stream_{stream},
        state_{state},
        layout_{std::move(pieces)},
        inputs_{prepare(options)},
        plan_{choose()} {
    if (plan_.needs_ring() || plan_.uses_kernel || plan_.executor == executor::striped) {
      get_resources();
    }
  }

  /// The context that drives the copy.
  [[nodiscard]] const cuda_context& working_context() const {
    if (stream_ != nullptr && runs_on(*stream_)) {
      return *stream_->context;
    }
    return src_.on_device() || dst_.on_device() ? context_of(src_.on_device() ? src_ : dst_)
                                                : state_.contexts.any();
  }

  [[nodiscard]] bool uses_kernel_alone() const noexcept {
    return plan_.uses_kernel && !plan_.needs_ring();
  }

  [[nodiscard, gnu::cold, gnu::noinline]] route explain() const {
    constexpr std::size_t few_tiles = kernel::inline_arguments::capacity;
    const std::size_t tiles = plan_.uses_kernel ? layout_->tiles_to_write() : 0;
    const bool lacks_table =
        tiles > few_tiles &&
        !state_.staging.acquire_table(tiles * sizeof(kernel::tile), working_context());
    std::size_t operations = 3 * plan_.chunking.count() + (lacks_table ? tiles / few_tiles : 0);
    if (layout_ && !plan_.uses_kernel && gpu_sees_pieces(plan_, dst_, src_, layout_->stats())) {
      operations += layout_->stats().driver_copies;
    }
    std::vector<device> via;
    if (stripes_) {
      operations += 3 * stripes_->rounds();
      for (const int helper : stripes_->helpers()) {
        via.push_back(existing_device(helper));
      }
    }
    const bool has_link = inputs_.link != link_status::unknown;
    return {plan_.path,
            format("%s%s%s.%s%s", plan_.reason, has_link ? ": " : "",
                   has_link ? to_string(inputs_.link) : "", plan_.remark,
                   ring_is_small_ || lacks_table
                       ? " Pinned staging memory is short (see GPUFERRY_PINNED_BUDGET), so the "
                         "steps are smaller than is best."
                       : ""),
            std::move(via),
            plan_.blocks_caller || (!inputs_.capturing && operations > stream_queue_depth),
            plan_.engine()};
  }

 protected:
  static constexpr std::size_t stream_queue_depth = 1000;
  static constexpr const char* no_helper =
      "no helper GPU has working peer access to both sides and memory to spare; helpers are the "
      "GPUs in use, and those given to add_helper";

  [[nodiscard]] plan_inputs prepare(const copy_options& options) const {
    plan_inputs inputs{options, stream_ != nullptr && stream_->capturing};
    inputs.scattered = layout_ ? &layout_->stats() : nullptr;
    if (crosses_gpus()) {
      prepare_link(inputs);
    } else if (src_.is_pageable() || dst_.is_pageable()) {
      inputs.async_copy_pending = state_.workers.has_job_on(pageable_range());
      inputs.gpu_reaches_pageable = stream_ != nullptr && stream_->context->reaches_pageable_memory;
    }
    return inputs;
  }

  [[gnu::noinline]] void prepare_link(plan_inputs& inputs) const {
    inputs.link = link_between(dst_, src_, inputs.options.path, state_);
    if (inputs.link == link_status::imported) {
      inputs.striping_obstacle = to_string(inputs.link);
      return;
    }
    if (inputs.options.path != path::automatic) {
      return;
    }
    inputs.driver_may_stage = driver_may_stage(dst_, src_, inputs.link);
    if (const auto measured = state_.peers.calibration()) {
      inputs.measured = (*measured)(src_.device, dst_.device).near(src_.bytes);
    }
    const bool undecided =
        inputs.link == link_status::check_delayed || inputs.link == link_status::check_failed;
    if (undecided || inputs.link == link_status::switched_off ||
        (!is_direct(inputs.link) &&
         !state_.peers.have_common_neighbour(src_.device, dst_.device))) {
      inputs.striping_obstacle = no_helper;
    }
  }

  void find_stripes() {
    const auto seconds = [&](way taken) {
      return inputs_.measured[static_cast<std::size_t>(taken)];
    };
    const bool measured_quicker =
        seconds(way::relay) > 0 && seconds(way::relay) < seconds(way::host_staged);
    const bool any_links = inputs_.options.path != path::automatic || measured_quicker;
    stripes_ = std::make_unique<striped_transfer>(
        std::vector<copy_operands>{{dst_, src_}},
        plan_.path == path::relay ? plan_relay : plan_stripes,
        any_links ? hops::any_links : hops::fast_links, stream_, state_);
    if (!stripes_->is_possible() || stripes_->goes_through_host()) {
      stripes_ = nullptr;
      inputs_.striping_obstacle =
          state_.peer == peer_mode::off ? to_string(link_status::switched_off) : no_helper;
      plan_ = choose();
    }
  }

  [[nodiscard]] bool crosses_gpus() const noexcept {
    return dst_.on_device() && src_.on_device() && dst_.device != src_.device;
  }

  [[nodiscard]] address_range pageable_range() const noexcept {
    if (layout_) {
      return src_.is_pageable() ? layout_->src_range() : layout_->dst_range();
    }
    return address_range::of((src_.is_pageable() ? src_ : dst_).data, src_.bytes);
  }

  [[nodiscard]] plan choose() const {
    return layout_ ? make_scattered_plan(dst_, src_, inputs_) : make_plan(dst_, src_, inputs_);
  }

  /// Gets the helpers, kernels and ring that the plan needs, and plans again without what is
  /// missing.
  [[gnu::noinline]] void get_resources() {
    if (plan_.executor == executor::striped) {
      find_stripes();
    }
    if (plan_.uses_kernel && (inputs_.kernel_obstacle = find_kernel_obstacle()) != nullptr) {
      plan_ = choose();
    }
    if (!plan_.needs_ring()) {
      return;
    }
    if (!plan_.needs_workers() || state_.start_workers()) {
      ring_ = state_.staging.acquire(plan_.chunking.ring_bytes(), stream_, working_context());
    }
    if (ring_) {
      ring_is_small_ = ring_->capacity() < plan_.chunking.ring_bytes();
      plan_.chunking = plan_.chunking.within(ring_->capacity());
    } else {
      inputs_.can_stage = false;
      plan_ = choose();
    }
  }

  [[nodiscard]] const char* find_kernel_obstacle() const {
    const auto loads = [&](const cuda_context& context) {
      return state_.kernels.of(context).load(false);
    };
    const bool staged_peer = plan_.executor == executor::staged_peer;
    if (staged_peer ? !loads(context_of(src_)) || !loads(context_of(dst_))
                    : !loads(working_context())) {
      return " The library's kernels could not be loaded, so the driver moves the pieces.";
    }
    if (dst_.over_link() || src_.over_link()) {
      return " Only the copy engine's use of an imported mapping is verified, so the driver moves "
             "the pieces.";
    }
    if (dst_.unreachable_by_kernels || src_.unreachable_by_kernels) {
      return " A kernel cannot reach this pinned memory at its host address.";
    }
    if (crosses_gpus() && !staged_peer &&
        !(is_direct(inputs_.link) && kernels_may_access_peer(dst_, src_, state_))) {
      return " Kernels' access to the peer did not pass verification, so the driver moves the "
             "pieces.";
    }
    // Where a driver copy would only slow down, a kernel would fault.
    const auto reaches = [&](const operand& side) {
      if (!side.on_device()) {
        return true;
      }
      const cuda_context& launcher = staged_peer ? context_of(side) : working_context();
      return (side.owner != nullptr && side.owner->context == &launcher) ||
             is_mapped_in(launcher, side.data);
    };
    if (!reaches(dst_) || !reaches(src_)) {
      return " A kernel could not reach the memory from this context; if other code has disabled "
             "peer access, call topology::refresh().";
    }
    return nullptr;
  }

  /// Whether the stream's own device may do the copy: it holds an operand, or no device does.
  [[nodiscard]] bool runs_on(const resolved_stream& stream) const noexcept {
    const auto holds = [&](const operand& side) {
      return side.on_device() && side.device == stream.device();
    };
    return holds(src_) || holds(dst_) || (!src_.on_device() && !dst_.on_device());
  }

  [[nodiscard]] const cuda_context& context_of(const operand& side) const {
    return side.owner != nullptr ? *side.owner->context : state_.contexts.primary(side.device);
  }

  const operand& dst_;
  const operand& src_;
  const resolved_stream* stream_;
  process_state& state_;
  std::shared_ptr<const copy_layout> layout_;
  plan_inputs inputs_;
  plan plan_;
  staging_pool::lease ring_;
  std::unique_ptr<striped_transfer> stripes_;
  bool ring_is_small_ = false;
};

}  // namespace gpuferry::detail
