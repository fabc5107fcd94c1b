#pragma once

#include <array>
#include <cstddef>

#include <gpuferry/detail/cuda/context.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What CUDA knows of an address. Ordinary host memory has no type and no size.
struct pointer_attributes {
  unsigned type = 0;  ///< A `CUmemorytype`.
  unsigned managed = 0;
  int device = 0;
  CUdeviceptr start = 0;
  std::size_t size = 0;
  void* host_pointer = nullptr;  ///< Null if the CPU has no access.

  [[nodiscard]] bool known() const noexcept { return type != 0; }

  /// Whether it is in a reservation of virtual memory, where nothing is mapped.
  [[nodiscard]] bool unmapped() const noexcept { return type == 0 && size != 0; }

  /// The bytes from `pointer` to the end of its allocation or registration. CUDA gives no start for
  /// a host pool's allocations, and then this wraps round to more than any copy.
  [[nodiscard]] std::size_t bytes_from(const void* pointer) const noexcept {
    return start + size - device_address(pointer);
  }
};

/// Needs no context and creates none.
[[nodiscard]] inline pointer_attributes query_pointer(const void* pointer) {
  pointer_attributes attributes;
  std::array wanted{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                    CU_POINTER_ATTRIBUTE_RANGE_SIZE,     CU_POINTER_ATTRIBUTE_HOST_POINTER};
  std::array<void*, wanted.size()> answers{&attributes.type,   &attributes.managed,
                                           &attributes.device, &attributes.start,
                                           &attributes.size,   &attributes.host_pointer};
  driver().pointer_attributes(wanted.size(), wanted.data(), answers.data(),
                              device_address(pointer));
  return attributes;
}

/// False for ordinary host memory.
[[nodiscard]] inline bool is_known_to_cuda(const void* pointer) {
  unsigned type = 0;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void* answer = &type;
  driver().pointer_attributes(1, &wanted, &answer, device_address(pointer));
  return type != 0;
}

/// CUDA's number for the allocation at an address, which no later one has; 0 if there is none.
[[nodiscard]] inline unsigned long long buffer_id_of(const void* pointer) noexcept {
  unsigned long long id = 0;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void* answer = &id;
  driver().pointer_attributes.attempt(1, &wanted, &answer, device_address(pointer));
  return id;
}

/// False for device memory from a pool, for virtual memory and for managed memory.
[[nodiscard]] inline bool is_from_cuda_malloc(const void* pointer) noexcept {
  unsigned exportable = 0;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE;
  void* answer = &exportable;
  return driver().pointer_attributes.attempt(1, &wanted, &answer, device_address(pointer)) ==
             CUDA_SUCCESS &&
         exportable != 0;
}

/// Whether the context can use this memory at this address.
[[nodiscard, gnu::noinline]] inline bool is_mapped_in(const cuda_context& other,
                                                      const void* pointer) {
  const context_guard guard{other};
  CUdeviceptr mapped = 0;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  void* answer = &mapped;
  return driver().pointer_attributes.succeeds(1, &wanted, &answer, device_address(pointer)) &&
         mapped == device_address(pointer);
}

/// Whether the address is in a mapping of the virtual memory API.
[[nodiscard, gnu::noinline]] inline bool is_virtual_memory(const void* pointer) {
  CUmemGenericAllocationHandle mapping = 0;
  if (!driver().retain_mapping.succeeds(&mapping, const_cast<void*>(pointer))) {
    return false;
  }
  driver().release_mapping(mapping);
  return true;
}

/// Set by member, because CUDA 13.2 has `id` in a union and CUDA 12 does not.
[[nodiscard]] inline CUmemLocation location_of_device(int device) noexcept {
  CUmemLocation location{};
  location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = device;
  return location;
}

/// How device memory came to be, which decides what opens it to a peer.
enum class peer_visibility {
  with_peer_access,  ///< From cudaMalloc.
  granted,           ///< From a pool or the virtual memory API, and its owner let the peer in.
  not_granted,
};

[[nodiscard, gnu::noinline]] inline peer_visibility visibility_from(int peer, void* pointer) {
  const CUmemLocation location = location_of_device(peer);
  const auto status = [](bool granted) {
    return granted ? peer_visibility::granted : peer_visibility::not_granted;
  };

  CUmemoryPool pool = nullptr;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE;
  void* answer = &pool;
  driver().pointer_attributes(1, &wanted, &answer, device_address(pointer));
  if (pool != nullptr) {
    CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    CUmemLocation writable_location = location;
    return status(driver().pool_access.succeeds(&flags, pool, &writable_location) &&
                  flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  }

  if (!is_virtual_memory(pointer)) {
    return peer_visibility::with_peer_access;
  }
  unsigned long long flags = 0;
  return status(driver().mapping_access.succeeds(&flags, &location, device_address(pointer)) &&
                flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

}  // namespace GPUFERRY_NAMESPACE::detail
