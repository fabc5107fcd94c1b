#include "core/kernel_memory.hpp"

#include <algorithm>

#include "core/memory.hpp"

namespace gpuferry_sim {
namespace {

constexpr std::size_t pageable_window = 4096;

route peer_route(int device, int peer, bool writes) {
  return {route_kind::direct, writes ? device : peer, writes ? peer : device};
}

bool is_writable_by(int device, const allocation& memory) {
  return !memory.read_only && (memory.kind != memory_kind::mapped ||
                               memory.access[device] == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

}  // namespace

// What was freed after the launch comes first: a stream-ordered free may still lie ahead, and
// otherwise the address may have been reused.
const allocation* kernel_memory::owner_of(CUdeviceptr address) const {
  const freed_range* const freed = freed_range_at(address);
  const bool freed_since = freed != nullptr && freed->when > launched_;
  const std::shared_ptr<allocation> owner =
      freed_since ? freed->memory.lock() : allocation_at(address);
  if (freed_since && !owner) undefined_behaviour("a kernel ran on memory that was freed or closed");
  check_usable({owner});
  return owner.get();
}

kernel_memory::window kernel_memory::translate(direction& way, CUdeviceptr address) const {
  const state& all = sim();
  const allocation* const owner = owner_of(address);
  if (owner == nullptr) {
    const CUdeviceptr base = address / pageable_window * pageable_window;
    require(all.dice.behaves(behaviour::reaches_pageable_memory) && base != 0 &&
                !all.device_addresses.contains(address),
            CUDA_ERROR_ILLEGAL_ADDRESS);
    return {base, pageable_window, pointer_to(base), &way.host, SIZE_MAX};
  }
  require(reaches(device_, *owner) && device_address_of(*owner, address) == address &&
              (!way.writes || is_writable_by(device_, *owner)),
          CUDA_ERROR_ILLEGAL_ADDRESS);
  window found{owner->base, owner->size, owner->bytes, &way.host, SIZE_MAX};
  if (!owner->on_gpu()) return found;
  found.traffic = &way.gpus[owner->home()];
  if (owner->home() == device_) return found;
  found.intact = all.links.delivered_for_kernel(peer_route(device_, owner->home(), way.writes),
                                                found.traffic->expected, device_,
                                                owner->kind == memory_kind::pool);
  return found;
}

bool kernel_memory::begin_rehearsal() {
  const auto& faults = sim().links.faults;
  for (int peer = 0; peer < sim().hardware.installed(); ++peer) {
    if (faults[device_][peer] == link_fault::tail || faults[peer][device_] == link_fault::tail) {
      rehearsing_ = true;
    }
  }
  return rehearsing_;
}

void kernel_memory::end_rehearsal() {
  rehearsing_ = false;
  cached_.clear();
  for (direction* way : {&loads_, &stores_}) {
    way->recent = {};
    way->host = {};
    for (flow& traffic : way->gpus.values) traffic = {0, traffic.moved};
  }
}

double kernel_memory::settle(double start) {
  link_model& links = sim().links;
  double finish = start + link_model::copy_latency;
  const auto carry = [&](const route& way, std::size_t size) {
    if (size == 0) return;
    links.count(way, size);
    finish = std::max(finish, links.reserve(way, size, start));
  };
  carry({route_kind::upload, device_, device_}, loads_.host.moved);
  carry({route_kind::download, device_, device_}, stores_.host.moved);
  // As for a copy, bytes are local only if they both start and end on this GPU.
  carry({route_kind::local, device_, device_},
        std::min(loads_.gpus[device_].moved, stores_.gpus[device_].moved));
  for (int peer = 0; peer < sim().hardware.installed(); ++peer) {
    if (peer == device_) continue;
    carry(peer_route(device_, peer, false), loads_.gpus[peer].moved);
    carry(peer_route(device_, peer, true), stores_.gpus[peer].moved);
  }
  return finish;
}

}  // namespace gpuferry_sim
