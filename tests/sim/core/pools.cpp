#include "core/pools.hpp"

#include <algorithm>

#include "core/capture.hpp"
#include "core/devices.hpp"
#include "core/memory.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

std::shared_ptr<pool> pool_at(CUmemoryPool handle) {
  require(handle != nullptr);
  return sim().pools.at(handle);
}

std::shared_ptr<pool> make_pool(int device) {
  auto made = std::make_shared<pool>();
  made->device = device;
  made->granted[device] = true;
  made->handle = sim().pools.insert(made);
  return made;
}

void shrink(pool& source, std::uint64_t keep) {
  const std::uint64_t target = std::clamp(keep, source.used, source.reserved);
  sim().memory[source.device].taken -= source.reserved - target;
  source.reserved = target;
}

bool can_be_granted(const pool& source, int device) {
  return device == source.device || sim().hardware.capable(device, source.device);
}

int& reuse_policy(pool& source, CUmemPool_attribute attribute) {
  const auto index =
      static_cast<std::size_t>(attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES);
  require(index < source.reuse_policies.size());
  return source.reuse_policies[index];
}

/// The 64-bit attribute of that name, or null if it is not one.
std::uint64_t* size_attribute(pool& source, CUmemPool_attribute attribute) {
  switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
      return &source.release_threshold;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
      return &source.reserved;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
      return &source.reserved_high;
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT:
      return &source.used;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
      return &source.used_high;
    default:
      return nullptr;
  }
}

}  // namespace

void return_to_pool(pool& origin, std::size_t size) {
  origin.used -= size;
  if (origin.destroyed) shrink(origin, 0);
}

void release_idle_pool_memory() {
  for (const auto& [handle, source] : sim().pools) shrink(*source, source->release_threshold);
}

void create_pool(CUmemoryPool* result, const CUmemPoolProps* properties) {
  require(!sim().dice.behaves(behaviour::no_memory_pools), CUDA_ERROR_NOT_SUPPORTED);
  require(result != nullptr && out(properties).allocType == CU_MEM_ALLOCATION_TYPE_PINNED);
  *result = make_pool(device_at(properties->location))->handle;
}

void destroy_pool(CUmemoryPool handle) {
  const std::shared_ptr<pool> doomed = pool_at(handle);
  require(!doomed->is_default);
  doomed->destroyed = true;
  shrink(*doomed, 0);
  std::shared_ptr<pool>& current = sim().memory[doomed->device].current_pool;
  if (current == doomed) current = nullptr;
  sim().pools.erase(handle);
}

void get_default_pool(CUmemoryPool* result, CUdevice device) {
  check_device(device);
  require(!sim().dice.behaves(behaviour::no_memory_pools), CUDA_ERROR_NOT_SUPPORTED);
  std::shared_ptr<pool>& fallback = sim().memory[device].default_pool;
  if (!fallback) {
    fallback = make_pool(device);
    fallback->is_default = true;
  }
  out(result) = fallback->handle;
}

void get_current_pool(CUmemoryPool* result, CUdevice device) {
  get_default_pool(result, device);
  if (const auto& current = sim().memory[device].current_pool) *result = current->handle;
}

void set_current_pool(CUdevice device, CUmemoryPool handle) {
  check_device(device);
  require(pool_at(handle)->device == device);
  sim().memory[device].current_pool = pool_at(handle);
}

void set_pool_attribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value) {
  pool& source = *pool_at(handle);
  std::uint64_t* const size = size_attribute(source, attribute);
  if (size == nullptr) {
    reuse_policy(source, attribute) = out(static_cast<int*>(value));
    return;
  }
  const std::uint64_t wanted = out(static_cast<std::uint64_t*>(value));
  const bool resets_peak =
      wanted == 0 && (size == &source.used_high || size == &source.reserved_high);
  require(size == &source.release_threshold || resets_peak);
  *size = wanted;
}

void get_pool_attribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value) {
  forbid_unsafe_call();
  pool& source = *pool_at(handle);
  if (const std::uint64_t* size = size_attribute(source, attribute)) {
    out(static_cast<std::uint64_t*>(value)) = *size;
  } else {
    out(static_cast<int*>(value)) = reuse_policy(source, attribute);
  }
}

void set_pool_access(CUmemoryPool handle, const CUmemAccessDesc* grants, std::size_t count) {
  pool& source = *pool_at(handle);
  require(grants != nullptr || count == 0);
  const bool unchecked = !source.ever_used && sim().dice.behaves(behaviour::pool_grant_fails_late);
  per_device<bool> granted = source.granted;
  for (const CUmemAccessDesc& grant : std::span{grants, count}) {
    const int device = device_at(grant.location);
    const bool allowed = grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    require(allowed || grant.flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    require(allowed ? unchecked || can_be_granted(source, device) : device != source.device,
            CUDA_ERROR_INVALID_DEVICE);
    granted[device] = allowed;
  }
  source.granted = granted;
}

void get_pool_access(CUmemAccess_flags* flags, CUmemoryPool handle, CUmemLocation* location) {
  const bool granted = pool_at(handle)->granted[device_at(out(location))];
  out(flags) = granted ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

void trim_pool(CUmemoryPool handle, std::size_t keep) { shrink(*pool_at(handle), keep); }

void allocate_from_pool(CUdeviceptr* result, std::size_t size, CUmemoryPool handle,
                        CUstream stream_handle) {
  const std::shared_ptr<pool> source = pool_at(handle);
  const stream_ptr lane = usable_stream(stream_handle);
  out(result) = 0;
  if (size == 0) return;
  for (int device = 0; device < sim().hardware.devices; ++device) {
    require(!source->granted[device] || can_be_granted(*source, device), CUDA_ERROR_INVALID_DEVICE);
  }
  const std::size_t growth = size - std::min<std::size_t>(size, source->reserved - source->used);
  if (growth > 0) check_room_on(source->device, growth);

  const auto memory = make_gpu_allocation(memory_kind::pool, source->device, size);
  memory->origin = source;
  memory->usable = false;
  memory->graph_owned = lane->capturing != nullptr;
  sim().memory[source->device].taken += growth;
  source->ever_used = true;
  source->reserved_high = std::max(source->reserved_high, source->reserved += growth);
  source->used_high = std::max(source->used_high, source->used += size);
  enqueue(lane, lifetime_change{memory, true});
  *result = memory->base;
}

void allocate_in_stream(CUdeviceptr* result, std::size_t size, CUstream stream_handle) {
  CUmemoryPool current = nullptr;
  get_current_pool(&current, stream_at(stream_handle)->device);
  allocate_from_pool(result, size, current, stream_handle);
}

void free_in_stream(CUdeviceptr address, CUstream stream_handle) {
  const stream_ptr lane = usable_stream(stream_handle);
  if (address == 0) return;
  const std::shared_ptr<allocation> memory = allocation_at(address);
  require(memory && memory->base == address);
  require(memory->kind == memory_kind::pool || memory->kind == memory_kind::device);
  require(!lane->capturing || memory->graph_owned);
  forget(*memory);
  enqueue(lane, lifetime_change{memory, false});
}

}  // namespace gpuferry_sim
