// The driver functions that take or give an ordinal, or decide access between GPUs.

#include "driver.hpp"

#include <array>
#include <cstring>
#include <map>
#include <span>

#include "core/identity.hpp"
#include "gpus.hpp"

namespace gpuferry_shim {
namespace {

void device_name(char* name, int length, CUdevice gpu) {
  require_gpu(gpu);
  must(REAL(cuDeviceGetName, 2000)(name, length, real_gpu));
}

void device_attribute(int* value, CUdevice_attribute attribute, CUdevice gpu) {
  require_gpu(gpu);
  must(REAL(cuDeviceGetAttribute, 2000)(value, attribute, real_gpu));
}

void device_bus_id(char* id, int length, CUdevice gpu) {
  require_gpu(gpu);
  must(REAL(cuDeviceGetPCIBusId, 4010)(id, length, real_gpu));
}

void device_uuid(CUuuid* uuid, CUdevice gpu) {
  require_gpu(gpu);
  std::memcpy(uuid->bytes, gpuferry_sim::uuid_of(gpu).data(), sizeof uuid->bytes);
}

void can_access_peer(int* capable, CUdevice from, CUdevice to) {
  require_gpu(from);
  require_gpu(to);
  *capable = hardware().capable(from, to) ? 1 : 0;
}

void peer_attribute(int* value, CUdevice_P2PAttribute attribute, CUdevice from, CUdevice to) {
  require(from != to, CUDA_ERROR_INVALID_DEVICE);
  can_access_peer(value, from, to);
  const bool lacking =
      attribute == CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK ||
      (attribute == CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED && !hardware().has_nvlink());
  if (lacking) *value = 0;
}

void retain_primary(CUcontext* context, CUdevice gpu) { *context = primary_context(gpu); }

void primary_state(CUdevice gpu, unsigned* flags, int* active) {
  *flags = 0;
  *active = has_context(gpu) ? 1 : 0;
}

void set_context(CUcontext context) { must(REAL(cuCtxSetCurrent, 4000)(successor_of(context))); }

void context_id(CUcontext context, unsigned long long* id) {
  CUcontext living = successor_of(context);
  require(context == nullptr || living != nullptr, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  must(REAL(cuCtxGetId, 12000)(living, id));
}

void context_device(CUdevice* gpu) {
  must(REAL(cuCtxGetDevice, 2000)(gpu));
  *gpu = gpu_of(current_context());
}

int current_gpu() {
  int gpu = 0;
  context_device(&gpu);
  return gpu;
}

void enable_peer_context(CUcontext peer, unsigned flags) {
  require(flags == 0);
  enable_peer(current_gpu(), gpu_of(peer));
}

void disable_peer_context(CUcontext peer) { disable_peer(current_gpu(), gpu_of(peer)); }

void pointer_attributes(unsigned count, CUpointer_attribute* asked, void** answers,
                        CUdeviceptr address) {
  const auto ask = REAL(cuPointerGetAttributes, 7000);
  must(ask(count, asked, answers, address));
  unsigned type = 0;
  unsigned managed = 0;
  std::array kind{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  std::array<void*, 2> kind_answers{&type, &managed};
  must(ask(2, kind.data(), kind_answers.data(), address));

  for (unsigned i = 0; i < count && type != 0; ++i) {
    if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) {
      *static_cast<int*>(answers[i]) = owner_of(address);
    } else if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && type == CU_MEMORYTYPE_DEVICE &&
               managed == 0) {
      *static_cast<CUdeviceptr*>(answers[i]) = is_open_to_current_gpu(address) ? address : 0;
    }
  }
}

void create_pool(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  require_gpu(properties->location.id);
  CUmemPoolProps on_real_gpu = *properties;
  on_real_gpu.location.id = real_gpu;
  must(REAL(cuMemPoolCreate, 11020)(pool, &on_real_gpu));
  adopt_pool(*pool, properties->location.id);
}

void grant_pool(CUmemoryPool pool, const CUmemAccessDesc* grants, std::size_t count) {
  for (const CUmemAccessDesc& grant : std::span{grants, count}) {
    set_pool_access(pool, grant.location.id, grant.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE);
  }
}

void pool_access(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location) {
  *flags = has_pool_access(pool, location->id) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                               : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

/// The virtual memory API serves GPU 0 alone.
void mapping_access(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address) {
  require_gpu(location->id);
  *flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
  if (location->id == 0) must(REAL(cuMemGetAccess, 10020)(flags, location, address));
}

void find_function(const char* name, void** function, int version, cuuint64_t flags,
                   CUdriverProcAddressQueryResult* status) {
  must(REAL(cuGetProcAddress, 12000)(name, function, version, flags, status));
  if (void* stand_in = stand_in_for(name)) *function = stand_in;
}

template <auto Function, class... Arguments>
CUresult with_result(Arguments... arguments) {
  return result_of([&] { Function(arguments...); });
}

/// The conversion to `Signature` checks the parameters against the driver's.
template <class Signature>
void* erased(Signature function) {
  return reinterpret_cast<void*>(function);
}

}  // namespace

void* stand_in_for(std::string_view name) {
#define ENTRY(name, version, function) \
  { #name, erased < PFN_##name##_v##version>(with_result <function>) }
  static const auto* const table = new std::map<std::string_view, void*>{
      ENTRY(cuGetProcAddress, 12000, find_function),
      ENTRY(cuDeviceGetName, 2000, device_name),
      ENTRY(cuDeviceGetAttribute, 2000, device_attribute),
      ENTRY(cuDeviceGetPCIBusId, 4010, device_bus_id),
      ENTRY(cuDeviceGetUuid, 11040, device_uuid),
      ENTRY(cuDeviceCanAccessPeer, 4000, can_access_peer),
      ENTRY(cuDeviceGetP2PAttribute, 8000, peer_attribute),
      ENTRY(cuDevicePrimaryCtxRetain, 7000, retain_primary),
      ENTRY(cuDevicePrimaryCtxGetState, 7000, primary_state),
      ENTRY(cuCtxSetCurrent, 4000, set_context),
      ENTRY(cuCtxGetId, 12000, context_id),
      ENTRY(cuCtxGetDevice, 2000, context_device),
      ENTRY(cuCtxEnablePeerAccess, 4000, enable_peer_context),
      ENTRY(cuCtxDisablePeerAccess, 4000, disable_peer_context),
      ENTRY(cuPointerGetAttributes, 7000, pointer_attributes),
      ENTRY(cuMemPoolCreate, 11020, create_pool),
      ENTRY(cuMemPoolSetAccess, 11020, grant_pool),
      ENTRY(cuMemPoolGetAccess, 11020, pool_access),
      ENTRY(cuMemGetAccess, 10020, mapping_access),
  };
#undef ENTRY
  const auto found = table->find(name);
  return found != table->end() ? found->second : nullptr;
}

}  // namespace gpuferry_shim
