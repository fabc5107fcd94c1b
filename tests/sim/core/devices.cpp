#include "core/devices.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <limits>

#include "core/identity.hpp"
#include "core/state.hpp"

namespace gpuferry_sim {
namespace {

int bus_of(int device) {
  return pci_bus(sim().hardware.slots[sim().dice.behaves(behaviour::shared_bus_id) ? 0 : device]);
}

int attribute_value(CUdevice_attribute attribute, int device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_GPU_OVERLAP:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
    case CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
      return 1;
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
      return sim().dice.behaves(behaviour::registered_at_another_address) ? 0 : 1;
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
      return sim().dice.behaves(behaviour::no_host_registration) ? 0 : 1;
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
      return sim().dice.behaves(behaviour::no_memory_pools) ? 0 : 1;
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES:
      return sim().dice.behaves(behaviour::host_page_tables) ? 1 : 0;
#if CUDA_VERSION >= 12020
    case CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID:
      return sim().dice.behaves(behaviour::two_numa_nodes) ? device % 2
                                                           : sim().hardware.socket(device);
#endif
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
      return sim().dice.behaves(behaviour::reaches_pageable_memory) ? 1 : 0;
#if CUDA_VERSION >= 12030
    case CU_DEVICE_ATTRIBUTE_MPS_ENABLED:
      return sim().dice.behaves(behaviour::served_by_mps) ? 1 : 0;
#endif
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT:
      return sim().links.copy_engines;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return 9;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return 132;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
      return std::numeric_limits<int>::max();
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
      return bus_of(device);
    default:
      return 0;
  }
}

}  // namespace

void check_device(int device) {
  require(device >= 0 && device < sim().hardware.devices, CUDA_ERROR_INVALID_DEVICE);
}

int device_at(const CUmemLocation& location) {
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  check_device(location.id);
  return location.id;
}

int driver_version() {
  const int installed = sim().driver_version;
  return sim().dice.behaves(behaviour::driver_12_4) ? std::min(12040, installed) : installed;
}

void get_device_count(int* count) { out(count) = sim().hardware.devices; }

void get_device_name(char* name, int length, CUdevice device) {
  check_device(device);
  require(name != nullptr && length > 0);
  const std::string text = "Simulated GPU (" + std::string{sim().hardware.name} + ")";
  name[text.copy(name, static_cast<std::size_t>(length) - 1)] = '\0';
}

void get_device_uuid(CUuuid* uuid, CUdevice device) {
  check_device(device);
  std::memcpy(out(uuid).bytes, uuid_of(sim().hardware.slots[device]).data(), sizeof uuid->bytes);
}

void get_device_attribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  check_device(device);
  require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
  out(value) = attribute_value(attribute, device);
}

void get_pci_bus_id(char* text, int length, CUdevice device) {
  check_device(device);
  require(text != nullptr && length > 0);
  require(std::snprintf(text, static_cast<std::size_t>(length), "0000:%02X:00.0",
                        static_cast<unsigned>(bus_of(device))) < length);
}

void get_total_memory(std::size_t* bytes, CUdevice device) {
  check_device(device);
  out(bytes) = sim().memory[device].capacity;
}

void can_access_peer(int* capable, CUdevice device, CUdevice peer) {
  check_device(device);
  check_device(peer);
  out(capable) = sim().hardware.capable(device, peer) ? 1 : 0;
}

void get_p2p_attribute(int* value, CUdevice_P2PAttribute attribute, CUdevice from, CUdevice to) {
  check_device(from);
  check_device(to);
  require(from != to, CUDA_ERROR_INVALID_DEVICE);
  const machine& hardware = sim().hardware;
  switch (attribute) {
    case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
      out(value) = hardware.between == fabric::nvlink_cube ? 2 - hardware.links(from, to) : 0;
      return;
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED:
      out(value) = hardware.capable(from, to) ? 1 : 0;
      return;
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
      out(value) = hardware.capable(from, to) && hardware.has_nvlink() ? 1 : 0;
      return;
    default:
      refuse(CUDA_ERROR_INVALID_VALUE);
  }
}

}  // namespace gpuferry_sim
