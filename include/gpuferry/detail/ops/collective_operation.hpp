#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/exec/exchange_rounds.hpp>
#include <gpuferry/detail/ops/scattered_transfer.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Calls `steps(streams, call)`, where the call's stream is the leader, or null if there is none.
template <class Steps>
void with_streams(std::span<const stream_handle> given, const request& arguments, Steps steps,
                  bool takes_repeats = false) {
  process_state& state = shared_state();
  stream_group streams{takes_repeats};
  for (const stream_handle& each : given) {
    const stream_scope entered{each};
    streams.add(*entered);
    if (arguments.result == nullptr) {
      state.id_errors.report(*entered);
    }
  }
  const resolved_stream* const leader = given.empty() ? nullptr : &streams.leader();
  workspace work{state.staging, leader};
  steps(streams, call_context{state, leader, arguments, work});
}

/// The operation for a collective: copies among some GPUs, which are planned together.
class collective_operation {
 public:
  /// `make` is the planner that suits the pattern. `other_owners` are in use beside those of the
  /// copies' operands.
  [[gnu::noinline]] collective_operation(stream_group& streams, std::vector<described_copy> copies,
                                         planner make, std::vector<allocation*> other_owners,
                                         const call_context& call)
      : streams_{&streams},
        copies_{std::move(copies)},
        make_{make},
        allocs_{std::move(other_owners)},
        call_{&call},
        state_{&call.state},
        inputs_{call.arguments.options} {
    if (inputs_.options.kernels == kernels::automatic) {
      inputs_.options.kernels = state_->kernel_use;
      inputs_.kernels_by_settings = true;
    }
    for (const described_copy& each : copies_) {
      allocs_.insert(allocs_.end(), {each.dst.owner, each.src.owner});
    }
    remove_duplicates(allocs_);
  }

  [[gnu::noinline]] void plan() {
    if (copies_.empty()) {
      return;
    }
    uses_kernel_ = wants_kernel() && obstacle_to_kernel(inputs_) == nullptr;
    in_rounds_ = uses_kernel_ && may_go_in_rounds_ && is_small();
    std::vector<described_copy> planned = copies_;
    for (described_copy& each : planned) {
      if (in_rounds_ && !each.layout) {
        each.layout = make_recycled<box_layout>(box{each.dst.data, each.src.data, each.src.bytes});
      } else if (!uses_kernel_ && each.layout && each.layout->stats().rows &&
                 calls_dominate(each.layout->stats().driver_copies, each.layout->stats(),
                                each.src.bytes)) {
        each.layout = in_driver_order(*each.layout, driver_sides::both);
      }
    }
    stripes_.emplace(planned, in_rounds_ ? plan_uncut : make_, hops::fast_links, call_->work,
                     *state_);
  }

  [[nodiscard, gnu::noinline]] bool acquire() {
    if (!stripes_) {
      return true;
    }
    plan_and_acquire(*stripes_);
    if (!stripes_->is_possible()) {
      may_go_in_rounds_ = false;
      return !in_rounds_;
    }
    return !uses_kernel_ || (inputs_.kernel_obstacle = stripes_->find_kernel_obstacle()) == nullptr;
  }

  [[gnu::cold, gnu::noinline]] void explain(explanation& result) const {
    if (!stripes_) {
      return;
    }
    result.reason =
        format("A collective of %zu %s", copies_.size(), copies_.size() == 1 ? "copy" : "copies");
    if (!stripes_->is_possible()) {
      result.path = path::host_staged;
      result.blocks_caller = true;
      result.reason +=
          ", one at a time, as pinned staging memory is short (see GPUFERRY_PINNED_BUDGET).";
      return;
    }
    const char* separator = ":";
    for (const auto& [taken, where] : ways) {
      if (const std::size_t bytes = stripes_->bytes_by(taken)) {
        result.reason += format("%s %zu bytes %s", std::exchange(separator, ","), bytes, where);
      }
    }
    result.reason += '.';
    result.path = busiest_path();
    result.reason += stripes_->avoids_slow_link()
                         ? " It leaves out direct links that were timed as slower."
                         : "";
    result.via = stripes_->helpers();
    if (uses_kernel_) {
      const unsigned all = streams_->leader().context->sm_count;
      const unsigned each = options().limits.max_sms;
      result.engine = engine::kernel;
      result.sms =
          each == 0 ? all : std::min(all, each * (in_rounds_ ? 1 : stripes_->kernels_on_one_gpu()));
      result.reason += format(" Kernels move the data%s, on at most %u SMs of each GPU.",
                              in_rounds_ ? " in a few launches" : "", result.sms);
    } else if (wants_kernel()) {
      result.reason += obstacle_to_kernel(inputs_);
    }
  }

  /// The leader waits for the other streams and carries the work; then they wait for it. With
  /// nothing to copy, the streams still wait for each other.
  [[gnu::noinline]] void enqueue() {
    if (!stripes_) {
      return streams_->between_barriers(nullptr, [] {});
    }
    enqueue_using(streams_->leader(), allocs_, [&] { enqueue_on(streams_->leader()); });
  }

 private:
  static constexpr std::array<std::pair<path, const char*>, 4> ways{
      {{path::local, "within a GPU"},
       {path::peer, "over direct links"},
       {path::relay, "through relays"},
       {path::host_staged, "through the host"}}};

  [[nodiscard]] bool wants_kernel() const noexcept {
    const bool scattered =
        any_where(copies_, [](const described_copy& each) { return each.layout != nullptr; });
    return inputs_.options.priority == priority::urgent ||
           (scattered && (inputs_.options.kernels == kernels::prefer || is_small())) ||
           any_where(copies_, [](const described_copy& each) {
             return each.layout && kernel_is_quicker(each.layout->stats(), each.src.bytes,
                                                     copy_direction::on_gpu, false, false);
           });
  }

  [[nodiscard]] bool is_small() const noexcept {
    return all_where(copies_, [](const described_copy& each) {
      return each.src.bytes <= tuning::largest_small_exchange;
    });
  }

  /// The rounds run on the caller's streams, and what kernels reach is known for the primary
  /// contexts.
  [[nodiscard]] bool streams_are_primary() const {
    return all_where(streams_->all(), [&](const resolved_stream& each) {
      return context_table::is_in_use(each.device()) &&
             each.context == &state_->contexts.primary(each.device());
    });
  }

  [[nodiscard]] path busiest_path() const noexcept {
    path busiest = path::local;
    for (const auto& [taken, where] : ways) {
      const bool more =
          stripes_->bytes_by(taken) > (busiest == path::local ? 0 : stripes_->bytes_by(busiest));
      busiest = more ? taken : busiest;
    }
    return busiest;
  }

  [[nodiscard]] launch_options options() const {
    launch_options made{.staging = &state_->staging,
                        .limits = {.priority = inputs_.options.priority}};
    if (uses_kernel_) {
      std::size_t in_flight = tuning::full_flight;
      for (const described_copy& each : copies_) {
        in_flight = std::min(
            in_flight, kernel_load_of(each.layout ? &each.layout->stats() : nullptr, each.src.bytes,
                                      address_of(each.dst.data) | address_of(each.src.data))
                           .bytes_in_flight);
      }
      made.kernels = &state_->kernels;
      made.limits.max_sms = within_settings(stripes_->sms_for_each_kernel(in_flight) *
                                                (in_rounds_ ? stripes_->kernels_on_one_gpu() : 1),
                                            *state_);
    }
    made.background_chunk =
        inputs_.options.priority == priority::background ? tuning::background_chunk : 0;
    return made;
  }

  void enqueue_on(const resolved_stream& leader) {
    if (state_->log_routes) {
      explanation result;
      explain(result);
      static_cast<void>(std::fprintf(stderr, "gpuferry: %s\n", result.reason.c_str()));
    }
    if (stripes_->is_possible()) {
      return enqueue_and_count(leader);
    }
    streams_->between_barriers(nullptr, [&] {
      for (const described_copy& each : copies_) {
        scattered_transfer single{each.dst, each.src, *call_, each.layout};
        run(single);
      }
    });
  }

  void enqueue_and_count(const resolved_stream& leader) {
    std::size_t bytes = 0;
    for (const described_copy& each : copies_) {
      bytes += each.src.bytes;
    }
    const trace_range traced{"collective", busiest_path(), bytes};
    const launch_options how = options();
    stripes_->enqueue_with([&](std::span<stripe_pipeline> pipelines, stream_state& leased) {
      streams_->between_barriers(&leased, [&] {
        if (in_rounds_) {
          exchange_rounds{pipelines, *streams_, how}.enqueue();
        } else {
          enqueue_stripes(pipelines, stripes_->rounds(), how, leased, leader);
        }
      });
    });
    for (const auto& [taken, where] : ways) {
      state_->counters.add(taken, leader.capturing, stripes_->bytes_by(taken));
    }
  }

  stream_group* streams_;
  std::vector<described_copy> copies_;
  planner make_;
  std::vector<allocation*> allocs_;
  const call_context* call_;
  process_state* state_;
  plan_inputs inputs_;
  bool may_go_in_rounds_ = streams_are_primary();
  bool uses_kernel_ = false;
  bool in_rounds_ = false;
  std::optional<striped_transfer> stripes_;  ///< Empty if there is nothing to copy.
};

}  // namespace GPUFERRY_NAMESPACE::detail
