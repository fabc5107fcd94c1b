// The runtime API: errors, versions, devices, peer access and driver entry points.

#include "core/devices.hpp"
#include "faces/driver.hpp"
#include "faces/error_text.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

namespace {

int attribute_of(int device, CUdevice_attribute attribute) {
  int value = 0;
  get_device_attribute(&value, attribute, device);
  return value;
}

const char* runtime_error_text(std::string_view name, cudaError_t code,
                               const char* error_text::*field) {
  call(name, call_kind::driverless, [] {});
  const error_text* const text = find_error_text(static_cast<int>(code));
  return text != nullptr ? text->*field : "unrecognized error code";
}

void look_up(const char* symbol, void** function, unsigned version, unsigned long long flags,
             cudaDriverEntryPointQueryResult* status) {
  require(symbol != nullptr && std::cmp_less_equal(version, driver_version()) &&
          flags <= cudaEnablePerThreadDefaultStream);
  const driver_lookup found =
      find_driver_function(symbol, version, flags == cudaEnablePerThreadDefaultStream);
  out(function) = found.function;
  if (status == nullptr) return;
  *status = found.function != nullptr   ? cudaDriverEntryPointSuccess
            : found.needs_newer_version ? cudaDriverEntryPointVersionNotSufficent
                                        : cudaDriverEntryPointSymbolNotFound;
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() {
  call(__func__, call_kind::driverless, [] {});
  return static_cast<cudaError_t>(std::exchange(this_thread.last_error, 0));
}

cudaError_t cudaPeekAtLastError() {
  call(__func__, call_kind::driverless, [] {});
  return static_cast<cudaError_t>(this_thread.last_error);
}

const char* cudaGetErrorName(cudaError_t code) {
  return runtime_error_text(__func__, code, &error_text::runtime_name);
}

const char* cudaGetErrorString(cudaError_t code) {
  return runtime_error_text(__func__, code, &error_text::description);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return runtime_call(
      __func__, [&] { out(version) = CUDART_VERSION; }, call_kind::driverless);
}

cudaError_t cudaDriverGetVersion(int* version) {
  const auto body = [&] {
    out(version) =
        sim().hardware.startup_error == cudaErrorInsufficientDriver ? 0 : driver_version();
  };
  return runtime_call(__func__, body, call_kind::driverless);
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  const auto body = [&] { look_up(symbol, function, CUDART_VERSION, flags, status); };
  return runtime_call(__func__, body, call_kind::infallible);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  const auto body = [&] { look_up(symbol, function, version, flags, status); };
  return runtime_call(__func__, body, call_kind::infallible);
}

cudaError_t cudaGetDeviceCount(int* count) {
  return runtime_call(__func__, [&] { get_device_count(count); });
}

cudaError_t cudaGetDevice(int* device) {
  return runtime_call(
      __func__, [&] { out(device) = runtime_device(); }, call_kind::infallible);
}

cudaError_t cudaSetDevice(int device) {
  return runtime_call(__func__, [&] {
    this_thread.current = &runtime_context(device);
    this_thread.runtime_device = device;
  });
}

cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
  return runtime_call(__func__, [&] { runtime_context(device); });
}

cudaError_t cudaDeviceSynchronize() { return context_call(__func__, synchronize_context); }

cudaError_t cudaDeviceReset() {
  return runtime_call(__func__, [] { reset_device(runtime_device()); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return runtime_call(__func__, [&] {
    get_device_attribute(value, static_cast<CUdevice_attribute>(attribute), device);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return runtime_call("cudaGetDeviceProperties", [&] {
    cudaDeviceProp all{};
    get_device_name(all.name, sizeof all.name, device);
    get_total_memory(&all.totalGlobalMem, device);
    all.memPitch = static_cast<std::size_t>(attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_PITCH));
    const std::pair<int*, CUdevice_attribute> fields[] = {
        {&all.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&all.multiProcessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&all.warpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {&all.maxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&all.asyncEngineCount, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT},
        {&all.unifiedAddressing, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING},
        {&all.canMapHostMemory, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY},
        {&all.managedMemory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY},
        {&all.concurrentManagedAccess, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
        {&all.hostRegisterSupported, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED},
        {&all.memoryPoolsSupported, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
        {&all.pciBusID, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
    };
    for (const auto& [field, attribute] : fields) *field = attribute_of(device, attribute);
    out(properties) = all;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return runtime_call(__func__, [&] { get_pci_bus_id(text, length, device); });
}

cudaError_t cudaDeviceCanAccessPeer(int* capable, int device, int peer) {
  return runtime_call(__func__, [&] { can_access_peer(capable, device, peer); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
  return runtime_call(__func__, [&] {
    get_p2p_attribute(value, static_cast<CUdevice_P2PAttribute>(attribute), from, to);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return context_call(__func__, [&] {
    context& other = runtime_context(peer);
    const int self = runtime_device();
    require(peer == self || sim().hardware.capable(self, peer) ||
                !sim().dice.behaves(behaviour::incapable_peer_is_invalid_device),
            CUDA_ERROR_INVALID_DEVICE);
    enable_peer_access(handle_of(&other), flags);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return context_call(__func__, [&] {
    check_device(peer);
    disable_peer_access(handle_of(&sim().contexts[peer]));
  });
}

}  // extern "C"
