#include <sys/mman.h>

#include "sim/conformance/plain_cuda.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "a copy stays within its allocations") {
  constexpr std::size_t size = 2 * mebibyte;
  const device_block memory{size};
  const pinned_block host{2 * size};
  const stream lane;
  CHECK(copy(nullptr, nullptr, 0, lane) == cudaSuccess);
  CHECK(copy(memory, nullptr, 1, lane) == cudaErrorInvalidValue);
  CHECK(copy(memory, host, 2 * size, lane) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyPeerAsync(memory, 0, host, 0, size, lane) == cudaSuccess);
}

TEST_CASE_METHOD(on_gpu_0, "fills repeat their element") {
  const device_block memory{16};
  must(DRIVER(cuMemsetD32Async)(address(memory), 0x04030201, 2, nullptr));
  must(DRIVER(cuMemsetD16Async)(address(memory + 8), 0x0605, 2, nullptr));
  must(DRIVER(cuMemsetD8Async)(address(memory + 12), 7, 3, nullptr));
  CHECK(download(memory, 16) == bytes{1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 5, 6, 7, 7, 7, 0});
}

TEST_CASE_METHOD(on_gpu_0, "pointers tell what they point to") {
  using gpuferry_test::memory_type;
  const device_block memory{2 * mebibyte};
  owner<void*, cudaFree> managed;
  must(cudaMallocManaged(managed.out(), page, cudaMemAttachGlobal));
  CHECK(memory_type(memory + 5) == cudaMemoryTypeDevice);
  CHECK(memory_type(pinned_block{page}) == cudaMemoryTypeHost);
  CHECK(memory_type(managed) == cudaMemoryTypeManaged);
  CHECK(memory_type(bytes(page).data()) == cudaMemoryTypeUnregistered);

  unsigned type = 0;
  CUdeviceptr start = 0;
  std::size_t size = 0;
  std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void*, 3> values{&type, &start, &size};
  must(DRIVER(cuPointerGetAttributes)(3, names.data(), values.data(), address(memory + 5)));
  CHECK(type == CU_MEMORYTYPE_DEVICE);
  CHECK(start == address(memory));
  CHECK(size == 2 * mebibyte);
  must(DRIVER(cuPointerGetAttributes)(3, names.data(), values.data(), address(&size)));
  CHECK(type == 0);
  CHECK(DRIVER(cuPointerGetAttribute)(&type, names[0], address(&size)) == CUDA_ERROR_INVALID_VALUE);
}

TEST_CASE_METHOD(on_gpu_0, "registrations are exact ranges") {
  const device_block memory{4 * page};
  const auto pages = static_cast<unsigned char*>(
      ::mmap(nullptr, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  unsigned char *const first = pages + page, *const second = pages + 2 * page;
  must(cudaHostRegister(first, page, 0));
  CHECK(cudaHostRegister(first + 64, page, 0) == cudaErrorHostMemoryAlreadyRegistered);
  CHECK(copy(memory, first, page + 1, nullptr) == cudaErrorInvalidValue);
  CHECK(copy(memory, pages, 2 * page, nullptr) == cudaSuccess);

  must(cudaHostRegister(second, 64, 0));
  CHECK(copy(memory, first, page + 64, nullptr) == cudaErrorInvalidValue);
  CHECK(cudaHostRegister(second + 1024, 64, 0) == cudaSuccess);
  CHECK(cudaFreeHost(first) == cudaErrorInvalidValue);
  for (unsigned char* start : {first, second, second + 1024}) must(cudaHostUnregister(start));
  CHECK(cudaHostUnregister(first) == cudaErrorHostMemoryNotRegistered);

  REQUIRE(::mprotect(pages, 4 * page, PROT_READ) == 0);
  CHECK(cudaHostRegister(pages, page, 0) == cudaErrorInvalidValue);
  ::munmap(pages, 4 * page);
}

TEST_CASE_METHOD(on_gpu_0, "a pool keeps idle memory up to its threshold, until it is trimmed") {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  owner<cudaMemPool_t, cudaMemPoolDestroy> pool;
  must(cudaMemPoolCreate(pool.out(), &properties));
  std::uint64_t amount = UINT64_MAX;
  must(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &amount));

  const pinned_block host{mebibyte};
  const stream lane;
  void* memory = nullptr;
  must(cudaMallocFromPoolAsync(&memory, mebibyte, pool, lane));
  must(cudaMemsetAsync(memory, 6, mebibyte, lane));
  must(copy(host, memory, mebibyte, lane));
  must(cudaFreeAsync(memory, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(holds(host, mebibyte, 6));

  must(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &amount));
  CHECK(amount >= mebibyte);
  must(cudaMemPoolTrimTo(pool, 0));
  must(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &amount));
  CHECK(amount == 0);

  cudaMemPool_t fallback = nullptr;
  must(cudaDeviceGetDefaultMemPool(&fallback, 0));
  CHECK(cudaMemPoolDestroy(fallback) == cudaErrorInvalidValue);
}

TEST_CASE_METHOD(on_gpu_0, "one physical allocation mapped twice shows the same bytes") {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc grant{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  std::size_t size = 0;
  CUdeviceptr base = 0;
  CUmemGenericAllocationHandle physical = 0, found = 0;
  must(DRIVER(cuMemGetAllocationGranularity)(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  must(DRIVER(cuMemAddressReserve)(&base, 2 * size, 0, 0, 0));
  must(DRIVER(cuMemCreate)(&physical, size, &properties, 0));
  for (const CUdeviceptr start : {base, base + size}) {
    must(DRIVER(cuMemMap)(start, size, 0, physical, 0));
  }
  must(DRIVER(cuMemSetAccess)(base, 2 * size, &grant, 1));

  unsigned long long access = 0;
  void* const memory = reinterpret_cast<void*>(base);
  must(DRIVER(cuMemGetAccess)(&access, &properties.location, base));
  CHECK(access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  must(DRIVER(cuMemRetainAllocationHandle)(&found, memory));
  CHECK(found == physical);
  must(DRIVER(cuMemRelease)(found));
  must(DRIVER(cuMemRelease)(physical));

  must(cudaMemset(memory, 9, size));
  CHECK(holds(memory, 2 * size, 9));
  for (const CUdeviceptr start : {base, base + size}) must(DRIVER(cuMemUnmap)(start, size));
  must(DRIVER(cuMemAddressFree)(base, 2 * size));
}

}  // namespace conformance
