#pragma once

#include <gpuferry/detail/planning/plan_gpus.hpp>
#include <gpuferry/detail/planning/plan_host.hpp>

namespace gpuferry::detail {

/// Chooses how to copy. A pure function: it calls nothing in CUDA and changes nothing.
[[nodiscard]] inline plan make_plan(const operand& dst, const operand& src, const situation& now) {
  const path forced = now.options.path;
  const bool temporary = dst.temporary || src.temporary;
  if (forced < path::automatic || forced > path::multipath) {
    refuse("%d is not a gpuferry::path", static_cast<int>(forced));
  }
  if (temporary && now.capturing) {
    refuse("a graph keeps addresses, so it cannot copy a temporary container; name the container");
  }
  plan chosen{path::uva, executor::driver, "The GPU reaches pinned or managed memory directly"};
  if (forced == path::relay || forced == path::multipath) {
    chosen = plan_forced_stripes(dst, src, now);
  } else if (dst.on_device() && src.on_device()) {
    chosen = plan_between_gpus(dst, src, now);
  } else if (dst.on_host() && src.on_host()) {
    return plan_on_host(dst, src, now);
  } else if (forced == path::local || forced == path::peer) {
    refuse_path(forced, "only one operand is, or neither is, a GPU's own memory");
  } else if (dst.is_pageable() || src.is_pageable()) {
    chosen = plan_pageable(dst, src, now);
    chosen.drain_after = chosen.drain_after || (dst.temporary && !dst.on_host());
    return chosen;
  } else if (forced == path::host_staged) {
    refuse_path(forced, "pinned and managed memory need no staging");
  }
  chosen.drain_after = temporary;
  chosen.blocks_caller = chosen.blocks_caller || temporary;
  return chosen;
}

}  // namespace gpuferry::detail
