#pragma once

#include <cstddef>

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

[[nodiscard]] memory_report held_memory();

/// Gives memory back to CUDA and the system: that of destroyed buffers (after waiting for their
/// copies), the pinned cache, idle staging and idle pool memory. What a graph holds stays. Like
/// cudaFree, it may block until the GPUs are idle.
void trim();

/// Loads the kernels for scattered and strided copies now, since loading takes tens of
/// milliseconds and waits for the GPU's queued work. False if they cannot be loaded.
bool load_kernels(device where);

[[nodiscard]] settings current_settings();

/// Replaces the settings, those from the environment included. Lowering a limit under what is
/// held frees idle memory, and so may block as `trim` does.
void configure(const settings& chosen);

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/resources.hpp>
#endif
