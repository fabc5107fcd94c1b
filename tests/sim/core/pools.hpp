#pragma once

// Stream-ordered allocation. A pool accounts for memory at the call; the memory is usable only
// between the points where the stream reaches the allocation and the free.

#include "core/state.hpp"

namespace gpuferry_sim {

void return_to_pool(pool& origin, std::size_t size);
/// Shrinks every pool to its release threshold, as synchronising does.
void release_idle_pool_memory();

void create_pool(CUmemoryPool* result, const CUmemPoolProps* properties);
void destroy_pool(CUmemoryPool handle);
void get_default_pool(CUmemoryPool* result, CUdevice device);
void get_current_pool(CUmemoryPool* result, CUdevice device);
void set_current_pool(CUdevice device, CUmemoryPool handle);
void set_pool_attribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value);
void get_pool_attribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value);
void set_pool_access(CUmemoryPool handle, const CUmemAccessDesc* grants, std::size_t count);
void get_pool_access(CUmemAccess_flags* flags, CUmemoryPool handle, CUmemLocation* location);
void trim_pool(CUmemoryPool handle, std::size_t keep);

void allocate_from_pool(CUdeviceptr* result, std::size_t size, CUmemoryPool handle,
                        CUstream stream_handle);
void allocate_in_stream(CUdeviceptr* result, std::size_t size, CUstream stream_handle);
void free_in_stream(CUdeviceptr address, CUstream stream_handle);

}  // namespace gpuferry_sim
