#pragma once

// Every way that CUDA can allocate, for GPU 0.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/foreign_context.hpp"
#include "support/machine.hpp"

namespace gpuferry_test {

using allocated = std::shared_ptr<byte>;

inline constexpr std::size_t granule = 2 * mib;
inline CUmemLocation location(int type) {
  CUmemLocation made{};
  made.type = static_cast<CUmemLocationType>(type);
  return made;
}

inline const CUmemLocation gpu_0 = location(CU_MEM_LOCATION_TYPE_DEVICE);
/// CUDA 12.0 has no name for this type of location.
inline const CUmemLocation host_node_0 = location(3);

/// Virtual memory at `home`, in one mapping for each granule, which only `users` may access.
inline allocated allocate_virtual(std::size_t size, CUmemLocation home,
                                  const std::vector<CUmemLocation>& users) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = home;
  CUdeviceptr address = 0;
  must(DRIVER(cuMemAddressReserve)(&address, size, 0, 0, 0));
  for (std::size_t offset = 0; offset < size; offset += granule) {
    CUmemGenericAllocationHandle handle{};
    must(DRIVER(cuMemCreate)(&handle, granule, &properties, 0));
    must(DRIVER(cuMemMap)(address + offset, granule, 0, handle, 0));
    must(DRIVER(cuMemRelease)(handle));
  }
  for (const CUmemLocation& user : users) {
    const CUmemAccessDesc access{user, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    must(DRIVER(cuMemSetAccess)(address, size, &access, 1));
  }
  return {reinterpret_cast<byte*>(address), [=](byte*) {
            DRIVER(cuMemUnmap)(address, size);
            DRIVER(cuMemAddressFree)(address, size);
          }};
}

/// Stream-ordered memory from a new pool at `home`.
inline allocated allocate_pooled(std::size_t size, CUmemLocation home, bool open_to_gpu) {
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = home;
  CUmemoryPool pool = nullptr;
  must(DRIVER(cuMemPoolCreate)(&pool, &properties));
  const CUmemAccessDesc access{gpu_0, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  if (open_to_gpu) must(DRIVER(cuMemPoolSetAccess)(pool, &access, 1));
  void* address = nullptr;
  must(cudaMallocFromPoolAsync(&address, size, pool, nullptr));
  must(cudaStreamSynchronize(nullptr));
  return {static_cast<byte*>(address), [=](byte* data) {
            cudaFreeAsync(data, nullptr);
            cudaStreamSynchronize(nullptr);
            cudaMemPoolDestroy(pool);
          }};
}

/// What a graph allocates when it is launched, and does not free.
inline allocated allocate_by_graph(std::size_t size) {
  const gf::stream stream{gf::device{0}};
  void* address = nullptr;
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t executable = nullptr;
  must(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  must(cudaMallocAsync(&address, size, stream.get()));
  must(cudaStreamEndCapture(stream.get(), &captured));
  must(cudaGraphInstantiate(&executable, captured, 0));
  must(cudaGraphLaunch(executable, stream.get()));
  stream.synchronize();
  return {static_cast<byte*>(address), [=](byte* data) {
            cudaFree(data);
            cudaGraphExecDestroy(executable);
            cudaGraphDestroy(captured);
          }};
}

/// A `__device__` array, at its address on the GPU.
inline allocated allocate_variable(std::size_t size) {
  const std::string ptx =
      ".version 7.0\n.target sm_75\n.address_size 64\n"
      ".visible .global .align 16 .b8 table[" +
      std::to_string(size) + "];\n";
  CUmodule code = nullptr;
  CUdeviceptr address = 0;
  must(DRIVER(cuModuleLoadData)(&code, ptx.c_str()));
  must(DRIVER(cuModuleGetGlobal)(&address, nullptr, code, "table"));
  return {reinterpret_cast<byte*>(address), [=](byte*) { DRIVER(cuModuleUnload)(code); }};
}

/// `make(&address)` allocates, and `release` frees.
template <class Make>
allocated allocate_by(Make make, cudaError_t (*release)(void*)) {
  void* address = nullptr;
  must(make(&address));
  return {static_cast<byte*>(address), release};
}

/// The memory of an object that has `data()`.
template <class Owner>
allocated memory_of(Owner owner) {
  const auto kept = std::make_shared<Owner>(std::move(owner));
  return {kept, kept->data()};
}

struct named_memory {
  std::string name;
  allocated data;
};

/// One allocation of each kind, of a whole number of granules. GPU 0 must be current.
inline std::vector<named_memory> allocate_in_every_way(std::size_t size, const gf::stream& stream) {
  const auto plain = [&](void** p) { return cudaMalloc(p, size); };
  const auto pinned = [&](unsigned flags) {
    return allocate_by([&](void** p) { return cudaHostAlloc(p, size, flags); }, cudaFreeHost);
  };
  const allocated heap = memory_of(bytes(size));
  must(cudaHostRegister(heap.get(), size, cudaHostRegisterDefault));
  const auto other = std::make_shared<foreign_context>(0, false);

  std::vector<named_memory> all{
      {"pageable", memory_of(bytes(size))},
      {"cudaMalloc", allocate_by(plain, cudaFree)},
      {"cudaMalloc in another context",
       {other, other->while_current(
                   [&] { return allocate_by(plain, [](void*) { return cudaSuccess; }).get(); })}},
      {"cudaMallocFromPoolAsync", allocate_pooled(size, gpu_0, false)},
      {"a graph's cudaMallocAsync", allocate_by_graph(size)},
      {"cudaMallocManaged",
       allocate_by([&](void** p) { return cudaMallocManaged(p, size, cudaMemAttachGlobal); },
                   cudaFree)},
      {"cudaHostAlloc", pinned(cudaHostAllocDefault)},
      {"cudaHostRegister", {heap.get(), [heap](byte* data) { cudaHostUnregister(data); }}},
      {"cuMemCreate", allocate_virtual(size, gpu_0, {gpu_0})},
      {"cuMemCreate on the host, for the GPU only", allocate_virtual(size, host_node_0, {gpu_0})},
      {"device_buffer", memory_of(gf::device_buffer<byte>(size, gf::device{0}))},
      {"pool device_buffer", memory_of(gf::device_buffer<byte>(size, stream))},
      {"pinned_host_buffer", memory_of(gf::pinned_host_buffer<byte>(size))}};
  if (!simulated()) {
    all.insert(
        all.end(),
        {{"cudaHostAlloc, write-combined", pinned(cudaHostAllocWriteCombined)},
         {"cuMemCreate on the host", allocate_virtual(size, host_node_0, {gpu_0, host_node_0})},
         {"a host pool", allocate_pooled(size, host_node_0, false)},
         {"a host pool that the GPU may access", allocate_pooled(size, host_node_0, true)},
         {"a __device__ array", allocate_variable(size)}});
  }
  stream.synchronize();
  return all;
}

}  // namespace gpuferry_test
