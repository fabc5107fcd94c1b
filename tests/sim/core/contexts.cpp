#include "core/contexts.hpp"

#include <algorithm>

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
  for (context& other : sim().other_contexts) {
    if (handle == handle_of(&other)) return other;
  }
  refuse(CUDA_ERROR_INVALID_CONTEXT);
}

context& given_or_current(CUcontext handle) {
  return context_at(handle != nullptr ? handle : handle_of(this_thread.current));
}

void start_life(context& fresh) {
  fresh.active = fresh.ever_active = true;
  fresh.id = ++sim().last_id;
  fresh.legacy_stream = make_stream(fresh, stream_kind::legacy);
}

context& activate(int device) {
  check_device(device);
  context& primary = sim().contexts[device];
  if (!primary.active) start_life(primary);
  return primary;
}

/// Destroys what the context owns. Its queued work has run or been dropped, unless it is green.
void end_life(context& doomed) {
  state& all = sim();
  all.streams.erase_if([&](const stream& lane) { return lane.made_in == &doomed; });
  all.events.erase_if([&](const event& mark) { return mark.owner == &doomed; });
  all.modules.erase_if([&](const code_module& code) { return code.owner == &doomed; });
  all.functions.erase_if([&](const kernel_function& code) { return code.owner == &doomed; });
  release_context_memory(doomed);

  context fresh;
  fresh.device = doomed.device;
  fresh.ever_active = true;
  doomed = std::move(fresh);
}

/// The work of a primary context includes that of its green ones.
void wait_for_work_of(context& waiter) {
  std::vector<operation_ptr> own = sim().work.pending_on(waiter.device);
  std::erase_if(own, [&](const operation_ptr& work) {
    context* const made_in = work->lane->made_in;
    return made_in != &waiter && made_in->owner() != &waiter && made_in->active;
  });
  sim().work.wait_for(own);
}

context& make_other_context(int device) {
  check_device(device);
  auto& others = sim().other_contexts;
  const auto dead = std::ranges::find(others, false, &context::active);
  context& made = dead != others.end() ? *dead : others.emplace_back();
  made.device = device;
  start_life(made);
  return made;
}

void push(context& top) {
  if (this_thread.current != nullptr)
    sim().covered[this_thread.number].push_back(this_thread.current);
  this_thread.current = &top;
}

void pop() {
  this_thread.current = nullptr;
  const auto stack = sim().covered.find(this_thread.number);
  if (stack == sim().covered.end()) return;
  this_thread.current = stack->second.back();
  stack->second.pop_back();
  if (stack->second.empty()) sim().covered.erase(stack);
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

context& runtime_context(int device) {
  context& primary = activate(device);
  primary.kept_until_reset = true;
  return primary;
}

void reset_device(int device) {
  state& all = sim();
  context& primary = all.contexts[device];
  if (!primary.active) return;
  all.work.drop(device, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  abandon_captures_on(device);
  for (context& other : all.contexts.values) other.peer_enabled[device] = false;
  for (auto& [symbol, variable] : all.variables) variable.address[device] = 0;
  end_life(primary);
}

void create_context(CUcontext* result, CUdevice device) {
  require(result != nullptr);
  context& made = make_other_context(device);
  *result = handle_of(&made);
  push(made);
}

void destroy_context(CUcontext handle) {
  context& doomed = context_at(handle);
  require(&doomed != &sim().contexts[doomed.device], CUDA_ERROR_INVALID_CONTEXT);
  if (doomed.green_of == nullptr) wait_for_work_of(doomed);
  if (this_thread.current == &doomed) pop();
  end_life(doomed);
}

CUcontext create_green_context(CUdevice device) {
  context& made = make_other_context(device);
  made.green_of = &runtime_context(device);
  return handle_of(&made);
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
  context& current = current_context();
  const int device = current.device;
  forbid_while_device_captures(device);
  wait_for_work_of(current);
  check_healthy(device);
  release_idle_pool_memory();
}

void retain_primary_context(CUcontext* result, CUdevice device) {
  require(result != nullptr);
  *result = handle_of(&activate(device));
  ++sim().primary_references[device];
}

void release_primary_context(CUdevice device) {
  check_device(device);
  int& references = sim().primary_references[device];
  require(references > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--references == 0 && !sim().contexts[device].kept_until_reset) reset_device(device);
}

void get_primary_context_state(CUdevice device, unsigned* flags, int* active) {
  check_device(device);
  out(flags) = 0;
  out(active) = sim().contexts[device].active ? 1 : 0;
}

void get_current_context(CUcontext* result) { out(result) = handle_of(this_thread.current); }

void set_current_context(CUcontext handle) {
  if (handle == nullptr) return pop();
  this_thread.current = &any_context_at(handle);
}

void push_context(CUcontext handle) {
  require(handle != nullptr);
  push(any_context_at(handle));
}

void pop_context(CUcontext* result) {
  require(this_thread.current != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  if (result != nullptr) *result = handle_of(this_thread.current);
  pop();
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
