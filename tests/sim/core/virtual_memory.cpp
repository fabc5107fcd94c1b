#include "core/virtual_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "core/devices.hpp"
#include "core/memory.hpp"

namespace gpuferry_sim {
namespace {

constexpr std::size_t granularity = std::size_t{2} << 20;

bool whole_granules(std::size_t size) { return size > 0 && size % granularity == 0; }

std::shared_ptr<physical_memory> physical_at(CUmemGenericAllocationHandle handle) {
  const auto found = sim().physical_handles.find(handle);
  require(found != sim().physical_handles.end());
  return found->second;
}

std::shared_ptr<allocation> mapping_at(CUdeviceptr address) {
  std::shared_ptr<allocation> mapping = allocation_at(address);
  require(mapping && mapping->kind == memory_kind::mapped);
  return mapping;
}

/// The mappings that exactly cover a range.
std::vector<std::shared_ptr<allocation>> mappings_covering(CUdeviceptr address, std::size_t size) {
  require(whole_granules(size));
  std::vector<std::shared_ptr<allocation>> mappings;
  for (CUdeviceptr next = address; next != address + size; next += mappings.back()->size) {
    mappings.push_back(mapping_at(next));
    require(mappings.back()->base == next && next + mappings.back()->size <= address + size);
  }
  return mappings;
}

bool unmapped(CUdeviceptr address, std::size_t size) {
  const auto next = sim().allocations.lower_bound(address);
  return !allocation_at(address) &&
         (next == sim().allocations.end() || next->first >= address + size);
}

}  // namespace

reservation::reservation(std::size_t size, std::size_t alignment)
    : addresses{sim().device_addresses, size, alignment} {
  // One window mirrors all device addresses, so that adjacent reservations are adjacent in it too.
  static std::byte* const mirror = map_inaccessible(nullptr, address_space::extent);
  require(mirror != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  window = mirror + sim().device_addresses.offset_of(addresses.base());
}

physical_memory::physical_memory(int on_device, std::size_t bytes)
    : device{on_device},
      size{bytes},
      file{::memfd_create("gpuferry_sim", MFD_CLOEXEC)},
      handle{++sim().last_id} {
  require(file >= 0, CUDA_ERROR_OUT_OF_MEMORY);
  if (::ftruncate(file, static_cast<off_t>(size)) != 0) {
    ::close(file);
    refuse(CUDA_ERROR_OUT_OF_MEMORY);
  }
  sim().memory[device].taken += size;
  sim().live_device_bytes += size;
}

physical_memory::~physical_memory() {
  ::close(file);
  sim().memory[device].taken -= size;
  sim().live_device_bytes -= size;
}

void get_granularity(std::size_t* result, const CUmemAllocationProp* properties,
                     CUmemAllocationGranularity_flags option) {
  require(properties != nullptr && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  out(result) = granularity;
}

void reserve_addresses(CUdeviceptr* result, std::size_t size, std::size_t alignment, CUdeviceptr,
                       unsigned long long flags) {
  require(result != nullptr && whole_granules(size) && flags == 0);
  require(alignment == 0 || std::has_single_bit(alignment));
  const auto range = std::make_shared<reservation>(size, std::max(alignment, granularity));
  *result = range->addresses.base();
  sim().reservations.emplace(*result, range);
}

void free_addresses(CUdeviceptr address, std::size_t size) {
  const auto found = sim().reservations.find(address);
  require(found != sim().reservations.end() && found->second->addresses.size() == size);
  require(unmapped(address, size));
  sim().reservations.erase(found);
}

void create_physical(CUmemGenericAllocationHandle* result, std::size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  require(result != nullptr && whole_granules(size) && flags == 0);
  require(out(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  constexpr int host_numa = 3;  // CU_MEM_LOCATION_TYPE_HOST_NUMA, which CUDA 12.0 lacks.
  const bool on_host = static_cast<int>(properties->location.type) == host_numa;
  const int device = on_host ? 0 : device_at(properties->location);
  check_room_on(device, size);
  const auto memory = std::make_shared<physical_memory>(device, size);
  memory->in_host_memory = on_host;
  *result = memory->handle;
  sim().physical_handles.emplace(*result, memory);
}

void retain_physical(CUmemGenericAllocationHandle* result, void* address) {
  const std::shared_ptr<physical_memory> memory = mapping_at(address_of(address))->physical;
  out(result) = memory->handle;
  ++memory->retains;
  sim().physical_handles.emplace(memory->handle, memory);
}

void release_physical(CUmemGenericAllocationHandle handle) {
  if (--physical_at(handle)->retains == 0) sim().physical_handles.erase(handle);
}

void map_physical(CUdeviceptr address, std::size_t size, std::size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  const std::shared_ptr<physical_memory> memory = physical_at(handle);
  require(whole_granules(size) && address % granularity == 0 && flags == 0);
  require(offset == 0 && size <= memory->size);
  const auto next = sim().reservations.upper_bound(address);
  require(next != sim().reservations.begin());
  const auto& [start, range] = *std::prev(next);
  require(address + size <= start + range->addresses.size() && unmapped(address, size));

  auto mapping = std::make_shared<allocation>();
  mapping->kind = memory_kind::mapped;
  mapping->device = memory->device;
  mapping->in_host_memory = memory->in_host_memory;
  mapping->base = address;
  mapping->size = size;
  mapping->bytes = range->window + (address - start);
  mapping->reserved = range;
  mapping->physical = memory;
  require(::mmap(mapping->bytes, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, memory->file,
                 0) != MAP_FAILED,
          CUDA_ERROR_OUT_OF_MEMORY);
  list(mapping);
}

void unmap_physical(CUdeviceptr address, std::size_t size) {
  for (const std::shared_ptr<allocation>& mapping : mappings_covering(address, size)) {
    mapping->invalidate();
    mapping->physical = nullptr;
    map_inaccessible(mapping->bytes, mapping->size);
    remember_freed(mapping);
    sim().allocations.erase(mapping->base);
  }
}

void set_mapping_access(CUdeviceptr address, std::size_t size, const CUmemAccessDesc* grants,
                        std::size_t count) {
  require(grants != nullptr && count > 0);
  const auto mappings = mappings_covering(address, size);
  for (const std::shared_ptr<allocation>& mapping : mappings) {
    for (const CUmemAccessDesc& grant : std::span{grants, count}) {
      const int device = device_at(grant.location);
      require(device == mapping->device || sim().hardware.capable(device, mapping->device),
              CUDA_ERROR_INVALID_DEVICE);
    }
  }
  for (const std::shared_ptr<allocation>& mapping : mappings) {
    for (const CUmemAccessDesc& grant : std::span{grants, count}) {
      mapping->access[grant.location.id] = grant.flags;
    }
    mapping->read_only = mapping->access[mapping->device] == CU_MEM_ACCESS_FLAGS_PROT_READ;
  }
}

void get_mapping_access(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address) {
  out(flags) = mapping_at(address)->access[device_at(out(location))];
}

}  // namespace gpuferry_sim
