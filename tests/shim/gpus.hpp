#pragma once

// The pretended GPUs. Every function is thread-safe, and fails by throwing a refusal.

#include "core/machine.hpp"
#include "real.hpp"

namespace gpuferry_shim {

/// The machine that GPUFERRY_SHIM names, or nvlink2.
const gpuferry_sim::machine& hardware();

/// Refuses an ordinal that the machine lacks.
void require_gpu(int gpu);

// Contexts. GPU 0 has the real primary context, so the runtime still falls back to it on a thread
// that chose no device. Each other GPU gets a context of its own on first use.

CUcontext primary_context(int gpu);
bool has_context(int gpu);
/// A context that the shim did not make is on GPU 0.
int gpu_of(CUcontext context);
/// Null if the thread has none.
CUcontext current_context();
/// A primary context keeps its handle over a reset, but the shim's cannot. This gives the context
/// that a handle now stands for, or null if its GPU has none.
CUcontext successor_of(CUcontext context);
/// Ends a GPU's peer access and, unless it is GPU 0, destroys its context.
void reset(int gpu);

// Access between GPUs is only bookkeeping: the contexts of one GPU share an address space.

void enable_peer(int from, int to);
void disable_peer(int from, int to);

void adopt_pool(CUmemoryPool pool, int owner);
void set_pool_access(CUmemoryPool pool, int gpu, bool granted);
bool has_pool_access(CUmemoryPool pool, int gpu);

/// The GPU that an allocation or registration was made with.
int owner_of(CUdeviceptr address);
/// Whether the current GPU has been given access to this device memory.
bool is_open_to_current_gpu(CUdeviceptr address);

}  // namespace gpuferry_shim
