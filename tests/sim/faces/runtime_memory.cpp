// The runtime API: allocation, pools, pointer attributes, copies and fills.

#include "core/copies.hpp"
#include "core/memory.hpp"
#include "core/pools.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

namespace {

/// Calls a core function that yields a device address, and stores that as a pointer.
template <class Function, class... Arguments>
void yield_pointer(void** result, Function function, Arguments... arguments) {
  require(result != nullptr);
  CUdeviceptr address = 0;
  function(&address, arguments...);
  *result = pointer_to(address);
}

CUmemLocation driver_location(const cudaMemLocation& location) {
  CUmemLocation converted{};
  converted.type = static_cast<CUmemLocationType>(location.type);
  converted.id = location.id;
  return converted;
}

void copy_of_kind(void* dst, const void* src, size_t size, cudaMemcpyKind kind, cudaStream_t lane,
                  bool synchronous) {
  copy_linear(address_of(dst), address_of(src), size, lane, form_of_kind(kind, synchronous));
}

void copy_by_ordinals(void* dst, int to, const void* src, int from, size_t size, cudaStream_t lane,
                      bool synchronous) {
  copy_between_contexts(address_of(dst), handle_of(&runtime_context(to)), address_of(src),
                        handle_of(&runtime_context(from)), size, lane, synchronous);
}

void fill_with_byte(void* dst, int value, size_t size, cudaStream_t lane, bool synchronous) {
  const std::uint32_t pattern = static_cast<unsigned char>(value) * 0x01010101u;
  fill_linear(address_of(dst), pattern, 1, size, lane, synchronous);
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** result, size_t size) {
  return context_call(__func__, [&] {
    out(result) = nullptr;
    if (size > 0) yield_pointer(result, allocate_device, size);
  });
}

cudaError_t cudaMallocManaged(void** result, size_t size, unsigned flags) {
  return context_call(__func__, [&] { yield_pointer(result, allocate_managed, size, flags); });
}

cudaError_t cudaFree(void* pointer) {
  return context_call(__func__, [&] { free_device(address_of(pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return context_call(__func__, [&] { get_memory_info(available, total); });
}

cudaError_t cudaMallocHost(void** result, size_t size) {
  return context_call(__func__, [&] { allocate_pinned(result, size, 0); });
}

cudaError_t cudaHostAlloc(void** result, size_t size, unsigned flags) {
  return context_call(__func__, [&] { allocate_pinned(result, size, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return context_call(__func__, [&] { free_pinned(pointer); });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return context_call(__func__, [&] { register_host(pointer, size, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return context_call(__func__, [&] { unregister_host(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
  return context_call(__func__, [&] { yield_pointer(result, get_device_pointer, pointer, flags); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return runtime_call(__func__, [&] {
    out(result) = {};
    result->device = cudaInvalidDeviceId;
    std::shared_ptr<allocation> memory = allocation_at(address_of(pointer));
    if (memory && memory->awaits_graph()) memory = nullptr;
    if (!memory || !memory->on_gpu()) result->hostPointer = const_cast<void*>(pointer);
    if (!memory) return;
    result->type = memory->page_locked() || memory->in_host_memory ? cudaMemoryTypeHost
                   : memory->on_gpu()                              ? cudaMemoryTypeDevice
                                                                   : cudaMemoryTypeManaged;
    result->device = reported_device(*memory);
    if (reaches(runtime_device(), *memory)) result->devicePointer = const_cast<void*>(pointer);
  });
}

cudaError_t cudaGetSymbolAddress(void** result, const void* symbol) {
  return context_call(__func__, [&] { yield_pointer(result, get_symbol_address, symbol); });
}

cudaError_t cudaMallocAsync(void** result, size_t size, cudaStream_t lane) {
  return stream_call(__func__, lane,
                     [&] { yield_pointer(result, allocate_in_stream, size, lane); });
}

cudaError_t cudaMallocFromPoolAsync(void** result, size_t size, cudaMemPool_t source,
                                    cudaStream_t lane) {
  return stream_call(__func__, lane,
                     [&] { yield_pointer(result, allocate_from_pool, size, source, lane); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t lane) {
  return stream_call(__func__, lane, [&] { free_in_stream(address_of(pointer), lane); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* properties) {
  return runtime_call(__func__, [&] {
    CUmemPoolProps converted{};
    converted.allocType = static_cast<CUmemAllocationType>(out(properties).allocType);
    converted.location = driver_location(properties->location);
    create_pool(result, &converted);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t source) {
  return runtime_call(__func__, [&] { destroy_pool(source); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* result, int device) {
  return runtime_call(__func__, [&] { get_default_pool(result, device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* result, int device) {
  return runtime_call(__func__, [&] { get_current_pool(result, device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t source) {
  return runtime_call(__func__, [&] { set_current_pool(device, source); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t source, cudaMemPoolAttr attribute, void* value) {
  return runtime_call(__func__, [&] {
    set_pool_attribute(source, static_cast<CUmemPool_attribute>(attribute), value);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t source, cudaMemPoolAttr attribute, void* value) {
  return runtime_call(__func__, [&] {
    get_pool_attribute(source, static_cast<CUmemPool_attribute>(attribute), value);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t source, const cudaMemAccessDesc* grants,
                                 size_t count) {
  return runtime_call(__func__, [&] {
    require(grants != nullptr || count == 0);
    std::vector<CUmemAccessDesc> converted;
    for (const cudaMemAccessDesc& grant : std::span{grants, count}) {
      converted.push_back(
          {driver_location(grant.location), static_cast<CUmemAccess_flags>(grant.flags)});
    }
    set_pool_access(source, converted.data(), count);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t source,
                                 cudaMemLocation* location) {
  return runtime_call(__func__, [&] {
    CUmemLocation converted = driver_location(out(location));
    CUmemAccess_flags access{};
    get_pool_access(&access, source, &converted);
    out(flags) = static_cast<cudaMemAccessFlags>(access);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t source, size_t keep) {
  return runtime_call(__func__, [&] { trim_pool(source, keep); });
}

cudaError_t cudaMemcpy(void* dst, const void* src, size_t size, cudaMemcpyKind kind) {
  return context_call(__func__, [&] { copy_of_kind(dst, src, size, kind, nullptr, true); });
}

cudaError_t cudaMemcpy_ptds(void* dst, const void* src, size_t size, cudaMemcpyKind kind) {
  return context_call("cudaMemcpy",
                      [&] { copy_of_kind(dst, src, size, kind, cudaStreamPerThread, true); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t size, cudaMemcpyKind kind,
                            cudaStream_t lane) {
  return context_call(__func__, [&] { copy_of_kind(dst, src, size, kind, lane, false); });
}

cudaError_t cudaMemcpyPeer(void* dst, int to, const void* src, int from, size_t size) {
  return context_call(__func__, [&] { copy_by_ordinals(dst, to, src, from, size, nullptr, true); });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int to, const void* src, int from, size_t size,
                                cudaStream_t lane) {
  return context_call(__func__, [&] { copy_by_ordinals(dst, to, src, from, size, lane, false); });
}

cudaError_t cudaMemset(void* dst, int value, size_t size) {
  return context_call(__func__, [&] { fill_with_byte(dst, value, size, nullptr, true); });
}

cudaError_t cudaMemset_ptds(void* dst, int value, size_t size) {
  return context_call("cudaMemset",
                      [&] { fill_with_byte(dst, value, size, cudaStreamPerThread, true); });
}

cudaError_t cudaMemsetAsync(void* dst, int value, size_t size, cudaStream_t lane) {
  return context_call(__func__, [&] { fill_with_byte(dst, value, size, lane, false); });
}

}  // extern "C"
