#pragma once

// Plain device, managed, pinned and registered memory, and finding any memory by address.

#include "core/state.hpp"

namespace gpuferry_sim {

/// The allocation that holds an address, or null.
std::shared_ptr<allocation> allocation_at(CUdeviceptr address);
/// Notes that an allocation is leaving the list, for kernels that have yet to run.
void remember_freed(const std::shared_ptr<allocation>& memory);
/// The last freed allocation that held an address, or null.
const freed_range* freed_range_at(CUdeviceptr address);
/// A range as a copy sees it. Its first byte decides its kind, and it may not leave its allocation.
operand operand_at(CUdeviceptr address, std::size_t size);
/// Whether a GPU can address the memory.
bool reaches(int device, const allocation& memory);
/// Set in the device address of registered memory, where that differs from its host address.
inline constexpr CUdeviceptr other_address_bit = CUdeviceptr{1} << 62;
/// Where kernels find a byte of the memory.
CUdeviceptr device_address_of(const allocation& memory, CUdeviceptr address);
/// The GPU that a pointer's attributes name.
int reported_device(const allocation& memory);

/// Refuses unless the device has that much memory free.
void check_room_on(int device, std::size_t size);
/// Makes and lists memory on a GPU; the caller accounts for it.
std::shared_ptr<allocation> make_gpu_allocation(memory_kind kind, int device, std::size_t size);
/// Lists an allocation under its address, and gives it an id.
void list(const std::shared_ptr<allocation>& memory);
/// Stops listing and counting an allocation, which queued work may still use.
void forget(allocation& memory);
/// Blocks as freeing memory of the device does.
void wait_as_a_free_does(int device);
/// Frees what dies with a context.
void release_context_memory(const context& owner);

void allocate_device(CUdeviceptr* result, std::size_t size);
void allocate_managed(CUdeviceptr* result, std::size_t size, unsigned flags);
void free_device(CUdeviceptr address);
/// Gives the address of a `__device__` variable on the current GPU.
void get_symbol_address(CUdeviceptr* result, const void* symbol);
void get_address_range(CUdeviceptr* base, std::size_t* size, CUdeviceptr address);
void get_memory_info(std::size_t* available, std::size_t* total);

void allocate_pinned(void** result, std::size_t size, unsigned flags);
void free_pinned(void* pointer);
void register_host(void* pointer, std::size_t size, unsigned flags);
void get_host_flags(unsigned* flags, void* pointer);
void unregister_host(void* pointer);
void get_device_pointer(CUdeviceptr* result, void* pointer, unsigned flags);

}  // namespace gpuferry_sim
