#pragma once

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/resources.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY memory_report held_memory() {
  detail::process_state& state = detail::process();
  return {state.staging.size_bytes(), state.memory.cache.size_bytes(),
          state.memory.awaiting_release(), state.staging.relay_bytes};
}

GPUFERRY_DETAIL_ENTRY void trim() {
  detail::process_state& state = detail::process();
  state.peers.trim();
  state.memory.trim();
}

GPUFERRY_DETAIL_ENTRY bool load_kernels(device where) {
  detail::process_state& state = detail::process();
  return state.kernels.of(state.contexts.primary(where.id())).load(true);
}

GPUFERRY_DETAIL_ENTRY settings current_settings() { return detail::process().current_settings(); }

GPUFERRY_DETAIL_ENTRY void configure(const settings& chosen) {
  if (chosen.host_threads > detail::max_host_threads) {
    detail::throw_invalid_argument("gpuferry: host_threads is %u, but must be at most %u",
                                   chosen.host_threads, detail::max_host_threads);
  }
  detail::process_state& state = detail::process();
  state.configure(chosen);
  state.memory.cache.shrink_to_capacity();
  if (state.staging.size_bytes() > chosen.pinned_budget) {
    state.staging.trim();
  }
}

}  // namespace gpuferry
