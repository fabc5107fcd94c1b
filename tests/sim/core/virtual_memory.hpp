#pragma once

// The virtual memory API: address ranges, physical memory, and mappings of one onto the other.

#include "core/state.hpp"

namespace gpuferry_sim {

/// Device addresses, and a host window of the same size in which mappings lie side by side.
struct reservation {
  reservation(std::size_t size, std::size_t alignment);

  address_range addresses;
  std::byte* window = nullptr;
};

/// Memory in a file, so that it can be mapped more than once.
struct physical_memory {
  physical_memory(int on_device, std::size_t bytes);
  physical_memory(const physical_memory&) = delete;
  physical_memory& operator=(const physical_memory&) = delete;
  ~physical_memory();

  int device;
  std::size_t size;
  int file;
  CUmemGenericAllocationHandle handle;
  int retains = 1;
  bool in_host_memory = false;
};

void get_granularity(std::size_t* result, const CUmemAllocationProp* properties,
                     CUmemAllocationGranularity_flags option);
void reserve_addresses(CUdeviceptr* result, std::size_t size, std::size_t alignment,
                       CUdeviceptr hint, unsigned long long flags);
void free_addresses(CUdeviceptr address, std::size_t size);
void create_physical(CUmemGenericAllocationHandle* result, std::size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags);
void retain_physical(CUmemGenericAllocationHandle* result, void* address);
void release_physical(CUmemGenericAllocationHandle handle);
void map_physical(CUdeviceptr address, std::size_t size, std::size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags);
void unmap_physical(CUdeviceptr address, std::size_t size);
void set_mapping_access(CUdeviceptr address, std::size_t size, const CUmemAccessDesc* grants,
                        std::size_t count);
void get_mapping_access(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address);

}  // namespace gpuferry_sim
