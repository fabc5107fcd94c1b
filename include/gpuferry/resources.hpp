#pragma once

/// \file
/// The library's process-wide state: the memory that it holds, its kernels and its settings.
///
/// **When memory goes back.** What the library holds goes back by itself, and always before one of
/// its own allocations would fail. The names are members of `memory_report`.
///
/// - Destroyed plain buffers (`awaiting_release`): if much memory is waiting, as soon as the
///   earlier work is over, which on an idle GPU is before the destructor returns. Otherwise after
///   about 2 s.
/// - Destroyed pool buffers, idle pool memory, scratch and relay buffers (`awaiting_release`,
///   `pool`, `scratch`, `relay`): after about 2 s without use, so that a loop can reuse them.
/// - Staging, and the memory of destroyed pinned buffers (`staging`, `pinned_cache`): when over
///   their limits in `settings`, or when the process has used almost no CPU for several seconds.
///   Unpinning holds up every CUDA call, so it is not done beside running code.
/// - Bounce buffers of MPI and IPC (`ipc`): when the process is idle in the same way.
///
/// The last two need a gpuferry stream or buffer, or a call of `load_kernels`, on each GPU in use;
/// without one, call `trim`. The other frees hold up no other thread. If other code needs device
/// memory sooner, set `settings::release_threshold`.
///
/// **Waiting for the device.** Work that the library cannot see may still use a destroyed buffer.
/// So before a plain or pinned buffer's memory is freed or reused, the library waits for all the
/// work queued by then. It does the same for a pool or resource buffer that was allocated on a raw
/// stream, unless that stream takes the memory back.
///
/// `cuCtxSynchronize` would invalidate every open graph capture, and `cudaFree` holds up all other
/// threads while it waits. Unloading a module waits and does neither. So the library keeps a few
/// empty modules on each GPU, and a thread unloads one for each wait. Loading them does hold up
/// other threads, so that is done with the first stream or buffer on a GPU, and again whenever the
/// GPU has just been found idle.
///
/// **When an allocation blocks.** The first stream or buffer on a GPU waits for the work queued
/// there, since it loads those modules. Later, `device_buffer(size, device)` and
/// `pinned_host_buffer` can wait as `cudaFree` does:
///
/// - when memory runs out, or the pinned cache is over its limit;
/// - when the modules have run out because the GPU was never found idle. The next large plain
///   buffer reloads them, and so does any allocation once many destroyed buffers, or much memory,
///   are waiting;
/// - when they close IPC imports, or unpin shared memory that MPI messages no longer use.

#include <gpuferry/version.hpp>

#include <gpuferry/device.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE {

/// The memory that the library holds beside live buffers. Does not block.
[[nodiscard]] inline memory_report held_memory() { return detail::report_memory(); }

/// Gives all idle memory back to CUDA and the system now.
///
/// That is the memory of destroyed buffers, the pinned cache, and idle staging, scratch and pool
/// memory. What a graph holds stays.
///
/// **Blocks** until the copies of destroyed buffers have completed. Then, like `cudaFree`, it may
/// block until the GPUs are idle.
inline void trim() { detail::trim_memory(); }

/// Loads the kernels for batches, strided copies and urgent copies now, instead of at their first
/// use.
///
/// The kernels are embedded as PTX, so no nvcc is needed. It returns false if they cannot be
/// loaded; copies then do without them, and `explain` says so.
///
/// **Blocks**, the first time on a GPU, until the work queued there has completed. So call it at
/// start-up.
///
/// **Throws** `cuda_error` if the device's context cannot be created.
inline bool load_kernels(device where) { return detail::load_copy_kernels(where.id()); }

/// The settings in force.
///
/// **Throws** `invalid_argument`, naming the variable, if a `GPUFERRY_` environment variable has a
/// bad value.
[[nodiscard]] inline settings current_settings() { return detail::read_settings(); }

/// Replaces all the settings, those from the environment included.
///
/// **Blocks** as `trim` does if it lowers a limit below what is held, since it then frees idle
/// memory.
///
/// **Throws** `invalid_argument`, naming the member, for a value out of range.
inline void configure(const settings& chosen) { detail::apply_settings(chosen); }

}  // namespace GPUFERRY_NAMESPACE
