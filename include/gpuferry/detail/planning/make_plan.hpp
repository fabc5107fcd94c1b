#pragma once

#include <gpuferry/detail/planning/plan_gpus.hpp>
#include <gpuferry/detail/planning/plan_host.hpp>

namespace gpuferry::detail {

/// Chooses how to copy. A pure function: it calls nothing in CUDA and changes nothing.
[[nodiscard]] inline plan make_plan(const operand& dst, const operand& src,
                                    const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool temporary = dst.temporary || src.temporary;
  if (forced < path::automatic || forced > path::multipath) {
    throw_invalid_argument("%d is not a gpuferry::path", static_cast<int>(forced));
  }
  if (temporary && inputs.capturing) {
    throw_invalid_argument(
        "a graph keeps addresses, so it cannot copy a temporary container; name the container");
  }
  plan chosen{path::uva, executor::driver, "The GPU reaches pinned or managed memory directly"};
  if (forced == path::relay || forced == path::multipath) {
    chosen = plan_forced_stripes(dst, src, inputs);
  } else if (dst.on_device() && src.on_device()) {
    chosen = plan_between_gpus(dst, src, inputs);
  } else if (dst.on_host() && src.on_host()) {
    return plan_on_host(dst, src, inputs);
  } else if (forced == path::local || forced == path::peer) {
    throw_unavailable_path(forced, "only one operand is, or neither is, a GPU's own memory");
  } else if (dst.is_pageable() || src.is_pageable()) {
    chosen = plan_pageable(dst, src, inputs);
    chosen.drain_after = chosen.drain_after || (dst.temporary && !dst.on_host());
    return chosen;
  } else if (forced == path::host_staged) {
    throw_unavailable_path(forced, "pinned and managed memory need no staging");
  }
  chosen.drain_after = temporary;
  chosen.blocks_caller = chosen.blocks_caller || temporary;
  return chosen;
}

}  // namespace gpuferry::detail
