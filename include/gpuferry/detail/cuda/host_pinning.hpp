#pragma once

#include <cstddef>

#include <gpuferry/detail/cuda/streams.hpp>
#include <gpuferry/detail/host/host_memory.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Registers host memory with every device.
inline CUresult pin(const void* data, std::size_t bytes, const cuda_context& context,
                    unsigned extra_flags = 0) noexcept {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().register_host.attempt(
      const_cast<void*>(data), bytes,
      CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP | extra_flags);
}

/// Blocks behind queued work. True if the memory is no longer registered.
inline bool unpin(void* data, const cuda_context& context) noexcept {
  if (!context.alive()) {
    return true;
  }
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().unregister_host.succeeds(data);
}

/// Blocks behind queued work. False if that fails; if it never can work, the context then says so.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool pin_and_unpin_a_page(
    const cuda_context& context) {
  if (context.lacks_registration) {
    return false;
  }
  mapping page{1, any_numa_node};
  const CUresult result = pin(page.data(), page.size(), context);
  if (result == CUDA_ERROR_NOT_SUPPORTED) {
    context.lacks_registration = true;
  } else if (result == CUDA_SUCCESS && !unpin(page.data(), context)) {
    page.leak();
    return false;
  }
  return result == CUDA_SUCCESS;
}

/// The host NUMA node nearest to a device.
[[nodiscard]] inline int numa_node_of(int device) noexcept {
  constexpr int host_numa_id = 134;  // CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, which CUDA 12.0 lacks.
  int node = any_numa_node;
  const bool known = driver().device_attribute.succeeds(
      &node, static_cast<CUdevice_attribute>(host_numa_id), device);
  return known ? node : any_numa_node;
}

}  // namespace GPUFERRY_NAMESPACE::detail
