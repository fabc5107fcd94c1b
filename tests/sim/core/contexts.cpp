#include "core/contexts.hpp"

#include "core/capture.hpp"
#include "core/devices.hpp"
#include "core/memory.hpp"
#include "core/pools.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

context& any_context_at(CUcontext handle) {
  for (int device = 0; device < sim().hardware.devices; ++device) {
    if (handle == handle_of(&sim().contexts[device])) return sim().contexts[device];
  }
  refuse(CUDA_ERROR_INVALID_CONTEXT);
}

context& given_or_current(CUcontext handle) {
  return context_at(handle != nullptr ? handle : handle_of(this_thread.current));
}

context& activate(int device) {
  check_device(device);
  context& primary = sim().contexts[device];
  if (!primary.active) {
    primary.active = primary.ever_active = true;
    primary.id = ++sim().last_id;
    primary.legacy_stream = make_stream(device, stream_kind::legacy);
  }
  return primary;
}

bool are_peers(int a, int b) {
  return sim().contexts[a].linked_to(b) || sim().contexts[b].linked_to(a);
}

bool has_room_for_peer(int device) {
  int peers = 0;
  for (int other = 0; other < sim().hardware.installed(); ++other) {
    if (are_peers(device, other)) ++peers;
  }
  return peers < sim().hardware.max_peers();
}

}  // namespace

context& context_at(CUcontext handle) {
  context& found = any_context_at(handle);
  require(found.active, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return found;
}

context& current_context() {
  context& current = given_or_current(nullptr);
  check_healthy(current.device);
  return current;
}

void check_healthy(int device) {
  const CUresult fault = sim().contexts[device].fault;
  require(fault == CUDA_SUCCESS, fault);
}

int runtime_device() {
  return this_thread.current != nullptr ? this_thread.current->device : this_thread.runtime_device;
}

context& runtime_context(int device) { return activate(device); }

void reset_device(int device) {
  state& all = sim();
  context& primary = all.contexts[device];
  if (!primary.active) return;
  all.work.drop(device, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  abandon_captures_on(device);
  all.streams.erase_if([&](const stream& lane) { return lane.device == device; });
  all.events.erase_if([&](const event& mark) { return mark.device == device; });
  all.modules.erase_if([&](const code_module& code) { return code.device == device; });
  all.functions.erase_if([&](const kernel_function& code) { return code.device == device; });
  release_context_memory(device);
  for (context& other : all.contexts.values) other.peer_enabled[device] = false;

  context fresh;
  fresh.device = device;
  fresh.ever_active = true;
  primary = std::move(fresh);
}

void raise_fault(int device, CUresult code) {
  const bool spreads = sim().dice.behaves(behaviour::fault_spreads);
  for (int other = 0; other < sim().hardware.devices; ++other) {
    context& victim = sim().contexts[other];
    if (victim.fault != CUDA_SUCCESS || !victim.active || (other != device && !spreads)) continue;
    victim.fault = code;
    sim().work.drop(other, code);
  }
}

void synchronize_context() {
  const int device = current_context().device;
  forbid_while_device_captures(device);
  sim().work.wait_for_device(device);
  check_healthy(device);
  release_idle_pool_memory();
}

void retain_primary_context(CUcontext* result, CUdevice device) {
  require(result != nullptr);
  *result = handle_of(&activate(device));
}

void get_primary_context_state(CUdevice device, unsigned* flags, int* active) {
  check_device(device);
  out(flags) = 0;
  out(active) = sim().contexts[device].active ? 1 : 0;
}

void get_current_context(CUcontext* result) { out(result) = handle_of(this_thread.current); }

void set_current_context(CUcontext handle) {
  this_thread.current = handle != nullptr ? &any_context_at(handle) : nullptr;
}

void get_context_device(CUdevice* device, CUcontext handle) {
  out(device) = given_or_current(handle).device;
}

void get_context_id(CUcontext handle, unsigned long long* id) {
  out(id) = given_or_current(handle).id;
}

void check_room_for_peers(int a, int b) {
  require(are_peers(a, b) || (has_room_for_peer(a) && has_room_for_peer(b)),
          CUDA_ERROR_TOO_MANY_PEERS);
}

void enable_peer_access(CUcontext peer, unsigned flags) {
  context& self = current_context();
  const int other = context_at(peer).device;
  require(flags == 0);
  require(sim().hardware.capable(self.device, other), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  require(!self.peer_enabled[other], CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  check_room_for_peers(self.device, other);
  self.peer_enabled[other] = true;
}

void disable_peer_access(CUcontext peer) {
  bool& enabled = current_context().peer_enabled[any_context_at(peer).device];
  require(std::exchange(enabled, false), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
}

}  // namespace gpuferry_sim
