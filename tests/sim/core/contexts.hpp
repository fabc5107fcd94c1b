#pragma once

// Contexts, their faults, and peer access between them.

#include "core/state.hpp"

namespace gpuferry_sim {

inline CUcontext handle_of(context* owner) { return reinterpret_cast<CUcontext>(owner); }
/// The active context behind a handle.
context& context_at(CUcontext handle);
/// The current context, which must be active and free of faults.
context& current_context();
/// Refuses with the device's sticky error, if it has one.
void check_healthy(int device);

/// The runtime's idea of the current device.
int runtime_device();
/// The device's context, created if need be and then kept until a reset.
context& runtime_context(int device);

void reset_device(int device);
/// Makes the new context current.
void create_context(CUcontext* result, CUdevice device);
CUcontext create_green_context(CUdevice device);
/// Waits for the context's work, unless it is green: then that goes on.
void destroy_context(CUcontext handle);
void raise_fault(int device, CUresult code);
void synchronize_context();

void retain_primary_context(CUcontext* result, CUdevice device);
/// The last reference takes the context with it, unless the runtime uses that.
void release_primary_context(CUdevice device);
void get_primary_context_state(CUdevice device, unsigned* flags, int* active);
void get_current_context(CUcontext* result);
/// Replaces the top of the thread's stack of contexts; a null handle pops it.
void set_current_context(CUcontext handle);
void push_context(CUcontext handle);
void pop_context(CUcontext* result);
/// A null handle means the current context, here and in get_context_id.
void get_context_device(CUdevice* device, CUcontext handle);
void get_context_id(CUcontext handle, unsigned long long* id);

/// Refuses if making two GPUs peers would give one of them too many.
void check_room_for_peers(int a, int b);
void enable_peer_access(CUcontext peer, unsigned flags);
void disable_peer_access(CUcontext peer);

}  // namespace gpuferry_sim
