#pragma once

#include <array>
#include <cstddef>

#include <gpuferry/detail/planning/plan.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline plan plan_through_host(const operand& src, const plan_inputs& inputs) {
  if (inputs.can_stage) {
    plan staged{path::host_staged, executor::staged_peer,
                inputs.options.path == path::automatic ? "The data goes through the host"
                                                       : "The path was forced"};
    staged.chunking = chunking_for(src.bytes, tuning::between_gpus);
    return staged;
  }
  if (inputs.capturing) {
    throw out_of_memory{
        "no pinned staging memory is left for a graph to hold; raise GPUFERRY_PINNED_BUDGET, or "
        "destroy graphs that are no longer needed"};
  }
  return {path::host_staged, executor::bounce,
          "No pinned staging memory is available (see GPUFERRY_PINNED_BUDGET), so the data goes "
          "slowly through pageable memory",
          true};
}

[[nodiscard, gnu::noinline]] inline plan plan_forced_stripes(const operand& dst, const operand& src,
                                                             const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool two_gpus = dst.on_device() && src.on_device() && dst.device != src.device;
  if (dst.imported() || src.imported()) {
    throw_unavailable_path(forced, to_string(link_status::imported));
  }
  const bool pinned_and_gpu = (dst.on_device() && src.kind == memory_kind::pinned) ||
                              (src.on_device() && dst.kind == memory_kind::pinned);
  if (inputs.scattered != nullptr) {
    throw_unavailable_path(forced, "it takes only contiguous copies");
  }
  if (!two_gpus && !(forced == path::multipath && pinned_and_gpu)) {
    throw_unavailable_path(forced, forced == path::relay
                                       ? "the operands are not on two different GPUs"
                                       : "it joins two GPUs, or pinned memory and a GPU");
  }
  if (inputs.striping_obstacle != nullptr) {
    throw_unavailable_path(forced, inputs.striping_obstacle);
  }
  return {forced, executor::striped, "The path was forced"};
}

/// The available way that calibration found quicker than `usual` by more than noise, or `usual`.
/// A way that could not be measured then has not lost.
[[nodiscard]] inline way quickest(way usual, const std::array<bool, 4>& available,
                                  const measurements::times& seconds) noexcept {
  constexpr double margin = 0.95;
  way best = usual;
  double to_beat = margin * seconds[static_cast<std::size_t>(usual)];
  for (std::size_t other = 0; other < seconds.size(); ++other) {
    if (available[other] && seconds[other] > 0 && seconds[other] < to_beat) {
      best = static_cast<way>(other);
      to_beat = seconds[other];
    }
  }
  return best;
}

/// The automatic choice between two different GPUs.
[[nodiscard]] inline plan plan_across_gpus(const operand& src, const plan_inputs& inputs) {
  const bool flat = inputs.scattered == nullptr;
  const bool direct = is_direct(inputs.link);
  const bool may_relay = flat && inputs.striping_obstacle == nullptr;
  const bool may_leave_to_driver = flat && inputs.driver_may_stage && !inputs.capturing;

  way usual = way::host_staged;
  if (direct) {
    usual = way::peer;
  } else if (may_relay && src.bytes >= tuning::relay_from) {
    usual = way::relay;
  } else if (may_leave_to_driver && src.bytes < tuning::staged_peer_from) {
    usual = way::driver;
  }
  const way chosen = quickest(
      usual, {direct, flat && inputs.can_stage, may_leave_to_driver, may_relay}, inputs.measured);

  plan made{path::peer, executor::peer_call, "The GPUs have a direct link"};
  if (chosen == way::host_staged) {
    made = plan_through_host(src, inputs);
  } else if (chosen == way::relay) {
    made = {path::relay, executor::striped, "The data goes through a GPU with links to both"};
  } else if (chosen == way::driver) {
    // CUDA does not say whether a copy that it stages returns early.
    made = {path::host_staged, executor::peer_call, "The driver stages the data through the host",
            true};
  } else if (inputs.capturing) {
    made = {path::uva, executor::driver,
            "A graph cannot hold the peer call, and this one uses the same link"};
  }
  made.remark = chosen != usual ? " Calibration found that quickest." : "";
  return made;
}

[[nodiscard, gnu::noinline]] inline plan plan_between_gpus(const operand& dst, const operand& src,
                                                           const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool one_gpu = dst.device == src.device;
  const bool direct = one_gpu || is_direct(inputs.link);
  const bool over_mapping = one_gpu && (dst.over_link() || src.over_link());

  if (over_mapping && (forced == path::automatic || forced == path::peer)) {
    return {path::peer, executor::driver, "Another process's GPU is mapped over a direct link"};
  }
  if (forced == path::local || (forced == path::automatic && one_gpu)) {
    if (!one_gpu || over_mapping) {
      throw_unavailable_path(forced, "the operands are on different GPUs");
    }
    return {path::local, executor::driver, "Both operands are on one GPU"};
  }
  if (forced == path::uva) {
    if (inputs.link == link_status::corrupt || inputs.link == link_status::pool_corrupt ||
        inputs.link == link_status::not_granted || inputs.link == link_status::imported) {
      throw_unavailable_path(forced, to_string(inputs.link));
    }
    // CUDA does not say whether a copy that it stages returns early.
    return {path::uva, executor::driver, "The path was forced", !direct && !inputs.capturing};
  }
  if (forced == path::peer) {
    if (!direct || inputs.capturing) {
      throw_unavailable_path(
          forced, direct ? "CUDA cannot capture its peer call; path::uva uses the same link"
                         : to_string(inputs.link));
    }
    return {path::peer, executor::peer_call, "The path was forced"};
  }
  return forced == path::automatic ? plan_across_gpus(src, inputs) : plan_through_host(src, inputs);
}

}  // namespace gpuferry::detail
