#pragma once

#include <gpuferry/version.hpp>

#include <gpuferry/device.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE {

/// The memory that the library holds beside live buffers. Does not block.
[[nodiscard]] inline memory_report held_memory() { return detail::report_memory(); }

/// Gives memory back to CUDA and the system: that of destroyed buffers (after waiting for their
/// copies), the pinned cache, idle staging buffers and idle pool memory. What a graph holds stays.
/// Like cudaFree, it may block until the GPUs are idle.
inline void trim() { detail::trim_memory(); }

/// Loads the kernels for scattered and strided copies now, since loading takes tens of milliseconds
/// and waits for the GPU's enqueued work.
/// @return False if they cannot be loaded; copies then do without them.
/// @throws cuda_error if the device's context cannot be created.
inline bool load_kernels(device where) { return detail::load_copy_kernels(where.id()); }

/// The settings in force.
/// @throws invalid_argument if a GPUFERRY_ environment variable has a bad value.
[[nodiscard]] inline settings current_settings() { return detail::read_settings(); }

/// Replaces the settings, those from the environment included. Lowering a limit under what is held
/// frees idle memory, and so may block as `trim` does.
/// @throws invalid_argument for a value out of range, naming the member.
inline void configure(const settings& chosen) { detail::apply_settings(chosen); }

}  // namespace GPUFERRY_NAMESPACE
