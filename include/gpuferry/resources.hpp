#pragma once

#include <cstddef>

#include <gpuferry/detail/process.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/settings.hpp>

namespace gpuferry {

/// The memory that the library holds beside live buffers, in bytes.
struct memory_report {
  std::size_t staging = 0;           ///< Pinned rings, within `settings::pinned_budget`.
  std::size_t pinned_cache = 0;      ///< Idle pinned blocks, within `settings::pinned_cache`.
  std::size_t awaiting_release = 0;  ///< Of destroyed buffers, and not yet freed.
  std::size_t relay = 0;             ///< Device memory in rings on helper GPUs.
};

[[nodiscard]] inline memory_report held_memory() {
  detail::process_state& state = detail::process();
  return {state.staging.size_bytes(), state.memory.cache.size_bytes(),
          state.memory.awaiting_release(), state.staging.relay_bytes};
}

/// Gives memory back to CUDA and the system: that of destroyed buffers (after waiting for their
/// copies), the pinned cache, idle staging and idle pool memory. What a graph holds stays. Like
/// cudaFree, it may block until the GPUs are idle.
inline void trim() {
  detail::process_state& state = detail::process();
  state.peers.trim();
  state.memory.trim();
}

/// Loads the kernels for scattered and strided copies now, since loading takes tens of
/// milliseconds and waits for the GPU's queued work. False if they cannot be loaded.
inline bool load_kernels(device where) {
  detail::process_state& state = detail::process();
  return state.kernels.of(state.contexts.primary(where.id())).load(true);
}

[[nodiscard]] inline settings current_settings() { return detail::process().current_settings(); }

/// Replaces the settings, those from the environment included. Lowering a limit under what is
/// held frees idle memory, and so may block as `trim` does.
inline void configure(const settings& chosen) {
  if (chosen.host_threads > detail::most_host_threads) {
    detail::refuse("gpuferry: host_threads is %u, but must be at most %u", chosen.host_threads,
                   detail::most_host_threads);
  }
  detail::process_state& state = detail::process();
  state.configure(chosen);
  state.memory.cache.shrink_to_capacity();
  if (state.staging.size_bytes() > chosen.pinned_budget) {
    state.staging.trim();
  }
}

}  // namespace gpuferry
