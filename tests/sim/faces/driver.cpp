// The driver API. Programs get these functions from the runtime, or from libcuda.so.1.

#include "faces/driver.hpp"

#include <cudaTypedefs.h>

#include <algorithm>
#include <array>

#include "core/batches.hpp"
#include "core/call.hpp"
#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/copies.hpp"
#include "core/devices.hpp"
#include "core/events.hpp"
#include "core/graphs.hpp"
#include "core/ipc.hpp"
#include "core/kernels.hpp"
#include "core/memory.hpp"
#include "core/pointers.hpp"
#include "core/pools.hpp"
#include "core/streams.hpp"
#include "core/virtual_memory.hpp"
#include "faces/error_text.hpp"

namespace gpuferry_sim {
namespace {

// Functions whose signatures differ from the core's.
namespace adapted {

using std::size_t;

void start(unsigned flags) { require(flags == 0); }
void driver_version(int* version) { out(version) = gpuferry_sim::driver_version(); }

void error_name(CUresult code, const char** result) {
  const error_text* const text = find_error_text(static_cast<int>(code));
  out(result) = text != nullptr ? text->driver_name : nullptr;
  require(*result != nullptr);
}

void error_string(CUresult code, const char** result) {
  error_name(code, result);
  *result = find_error_text(static_cast<int>(code))->description;
}

void proc_address(const char* name, void** function, int version, cuuint64_t flags,
                  CUdriverProcAddressQueryResult* status) {
  require(name != nullptr && version >= 0 && version <= gpuferry_sim::driver_version() &&
          flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  const driver_lookup found = find_driver_function(
      name, static_cast<unsigned>(version), flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  out(function) = found.function;
  if (status == nullptr) return;
  *status = found.function != nullptr   ? CU_GET_PROC_ADDRESS_SUCCESS
            : found.needs_newer_version ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                                        : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

void device_at(CUdevice* device, int ordinal) {
  check_device(ordinal);
  out(device) = ordinal;
}

void stream_priority(CUstream handle, int* priority) {
  out(priority) = stream_at(handle)->priority;
}

void priority_range(int* least, int* greatest) {
  context_at(handle_of(this_thread.current));
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = highest_stream_priority;
}

void current_device(CUdevice* device) { get_context_device(device, nullptr); }
void new_context(CUcontext* result, CUexecAffinityParam*, int limits, unsigned, CUdevice device) {
  if (limits != 0) abort_with("not simulated", "a context with execution affinity");
  create_context(result, device);
}

#if CUDA_VERSION >= 12040
// A green context's handle is that of its context, and it has all the SMs.
void device_resource(CUdevice device, CUdevResource* resource, CUdevResourceType type) {
  check_device(device);
  out(resource) = {};
  resource->type = type;
}
void describe_resource(CUdevResourceDesc* result, CUdevResource* resources, unsigned count) {
  require(resources != nullptr && count > 0);
  out(result) = reinterpret_cast<CUdevResourceDesc>(resources);
}
void new_green(CUgreenCtx* result, CUdevResourceDesc resources, CUdevice device, unsigned flags) {
  require(resources != nullptr && flags == CU_GREEN_CTX_DEFAULT_STREAM);
  out(result) = reinterpret_cast<CUgreenCtx>(create_green_context(device));
}
void from_green(CUcontext* result, CUgreenCtx green) {
  out(result) = handle_of(&context_at(reinterpret_cast<CUcontext>(green)));
}
void destroy_green(CUgreenCtx green) { destroy_context(reinterpret_cast<CUcontext>(green)); }
void green_of_stream(CUstream handle, CUgreenCtx* result) {
  context* const made_in = stream_at(handle)->made_in;
  out(result) = made_in->green_of != nullptr ? reinterpret_cast<CUgreenCtx>(made_in) : nullptr;
}
#endif

void new_stream(CUstream* result, unsigned flags) { create_stream(result, flags, 0); }
void record(CUevent mark, CUstream lane) { record_event(mark, lane, 0); }

void copy(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(dst, src, size, lane, {});
}
void upload(CUdeviceptr dst, const void* src, size_t size, CUstream lane) {
  copy_linear(dst, address_of(src), size, lane, {stated::device, stated::host});
}
void download(void* dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(address_of(dst), src, size, lane, {stated::host, stated::device});
}
void copy_on_device(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(dst, src, size, lane, {stated::device, stated::device});
}
void copy_peer(CUdeviceptr dst, CUcontext to, CUdeviceptr src, CUcontext from, size_t size,
               CUstream lane) {
  copy_between_contexts(dst, to, src, from, size, lane, false);
}

void copy_now(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(dst, src, size, lane, {.synchronous = true});
}
void upload_now(CUdeviceptr dst, const void* src, size_t size, CUstream lane) {
  copy_linear(dst, address_of(src), size, lane, {stated::device, stated::host, true});
}
void download_now(void* dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(address_of(dst), src, size, lane, {stated::host, stated::device, true});
}
void copy_on_device_now(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream lane) {
  copy_linear(dst, src, size, lane, {stated::device, stated::device, true});
}
void copy_peer_now(CUdeviceptr dst, CUcontext to, CUdeviceptr src, CUcontext from, size_t size,
                   CUstream lane) {
  copy_between_contexts(dst, to, src, from, size, lane, true);
}

template <bool Synchronous>
void rows(const CUDA_MEMCPY2D* job, CUstream lane) {
  copy_2d(job, lane, Synchronous);
}
template <bool Synchronous>
void planes(const CUDA_MEMCPY3D* job, CUstream lane) {
  copy_3d(job, lane, Synchronous);
}

void reset_primary(CUdevice device) {
  check_device(device);
  reset_device(device);
}

void allocate_host(void** result, size_t size) { allocate_pinned(result, size, 0); }

template <class Element, bool Synchronous = false>
void fill(CUdeviceptr dst, Element value, size_t count, CUstream lane) {
  constexpr std::uint32_t repeat = 0xFFFFFFFFu / std::numeric_limits<Element>::max();
  fill_linear(dst, value * repeat, sizeof value, count, lane, Synchronous);
}

}  // namespace adapted

template <std::size_t Size>
struct name_literal {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): that is the type of a string literal.
  constexpr name_literal(const char (&name)[Size]) { std::copy_n(name, Size, text.data()); }
  std::array<char, Size> text{};
};

template <class Argument>
Argument null_means_per_thread(Argument argument) {
  if constexpr (std::is_same_v<Argument, CUstream>) {
    if (argument == nullptr) return CU_STREAM_PER_THREAD;
  }
  return argument;
}

/// Turns a core function into a driver function. `Signature` is CUDA's own typedef, so a mismatch
/// does not compile.
template <name_literal Name, auto Function, call_kind Kind, class Signature>
struct exposed;

template <name_literal Name, auto Function, call_kind Kind, class... Arguments>
struct exposed<Name, Function, Kind, CUresult (*)(Arguments...)> {
  static CUresult legacy(Arguments... arguments) {
    return call(Name.text.data(), Kind, [&] { return Function(arguments...); });
  }
  static CUresult per_thread(Arguments... arguments) {
    return legacy(null_means_per_thread(arguments)...);
  }
};

/// The same for a call that takes no stream: the core function gets the default one at its end.
template <name_literal Name, auto Function, class Signature>
struct exposed_synchronous;

template <name_literal Name, auto Function, class... Arguments>
struct exposed_synchronous<Name, Function, CUresult (*)(Arguments...)> {
  using with_stream =
      exposed<Name, Function, call_kind::ordinary, CUresult (*)(Arguments..., CUstream)>;
  static CUresult legacy(Arguments... arguments) {
    return with_stream::legacy(arguments..., nullptr);
  }
  static CUresult per_thread(Arguments... arguments) {
    return with_stream::per_thread(arguments..., nullptr);
  }
};

struct entry_point {
  std::string_view name;
  unsigned since;
  void* legacy;
  void* per_thread;
};

template <name_literal Name, class Signature, auto Function, call_kind Kind = call_kind::ordinary>
entry_point make_entry(unsigned since) {
  using wrapper = exposed<Name, Function, Kind, Signature>;
  return {Name.text.data(), since, reinterpret_cast<void*>(wrapper::legacy),
          reinterpret_cast<void*>(wrapper::per_thread)};
}

template <name_literal Name, class Signature, auto Function>
entry_point make_synchronous_entry(unsigned since) {
  using wrapper = exposed_synchronous<Name, Function, Signature>;
  return {Name.text.data(), since, reinterpret_cast<void*>(wrapper::legacy),
          reinterpret_cast<void*>(wrapper::per_thread)};
}

#define ENTRY(name, since, ...) make_entry<#name, PFN_##name##_v##since, __VA_ARGS__>(since)
#define SYNCHRONOUS(name, since, ...) \
  make_synchronous_entry<#name, PFN_##name##_v##since, __VA_ARGS__>(since)

std::span<const entry_point> entry_points() {
  using enum call_kind;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): its length depends on the version of CUDA.
  static const entry_point table[] = {
    ENTRY(cuInit, 2000, adapted::start),
    ENTRY(cuDriverGetVersion, 2020, adapted::driver_version, driverless),
    ENTRY(cuGetProcAddress, 12000, adapted::proc_address, driverless),
    ENTRY(cuGetErrorString, 6000, adapted::error_string, driverless),
    ENTRY(cuGetErrorName, 6000, adapted::error_name, driverless),

    ENTRY(cuDeviceGetCount, 2000, get_device_count),
    ENTRY(cuDeviceGet, 2000, adapted::device_at),
    ENTRY(cuDeviceTotalMem, 3020, get_total_memory),
    ENTRY(cuDeviceGetName, 2000, get_device_name),
    // Both of its versions have one signature; they differ only under MIG.
    make_entry<"cuDeviceGetUuid", PFN_cuDeviceGetUuid_v11040, get_device_uuid>(9020),
    ENTRY(cuDeviceGetAttribute, 2000, get_device_attribute),
    ENTRY(cuDeviceGetPCIBusId, 4010, get_pci_bus_id),
    ENTRY(cuDeviceCanAccessPeer, 4000, can_access_peer),
    ENTRY(cuDeviceGetP2PAttribute, 8000, get_p2p_attribute),

    ENTRY(cuDevicePrimaryCtxRetain, 7000, retain_primary_context),
    ENTRY(cuDevicePrimaryCtxRelease, 11000, release_primary_context),
    ENTRY(cuDevicePrimaryCtxReset, 11000, adapted::reset_primary),
    ENTRY(cuDevicePrimaryCtxGetState, 7000, get_primary_context_state),
    ENTRY(cuCtxGetCurrent, 4000, get_current_context, infallible),
    ENTRY(cuCtxSetCurrent, 4000, set_current_context, infallible),
    ENTRY(cuCtxPushCurrent, 4000, push_context),
    ENTRY(cuCtxPopCurrent, 4000, pop_context),
    ENTRY(cuCtxGetDevice, 2000, adapted::current_device, infallible),
    ENTRY(cuCtxGetId, 12000, get_context_id),
    ENTRY(cuCtxCreate, 11040, adapted::new_context),
    ENTRY(cuCtxDestroy, 4000, destroy_context),
    ENTRY(cuCtxSynchronize, 2000, synchronize_context),
#if CUDA_VERSION >= 12040
    ENTRY(cuDeviceGetDevResource, 12040, adapted::device_resource),
    ENTRY(cuDevResourceGenerateDesc, 12040, adapted::describe_resource),
    ENTRY(cuGreenCtxCreate, 12040, adapted::new_green),
    ENTRY(cuGreenCtxDestroy, 12040, adapted::destroy_green),
    ENTRY(cuCtxFromGreenCtx, 12040, adapted::from_green),
    ENTRY(cuStreamGetGreenCtx, 12040, adapted::green_of_stream, infallible),
#endif
    ENTRY(cuCtxEnablePeerAccess, 4000, enable_peer_access),
    ENTRY(cuCtxDisablePeerAccess, 4000, disable_peer_access),

    ENTRY(cuStreamCreate, 2000, adapted::new_stream),
    ENTRY(cuStreamCreateWithPriority, 5050, create_stream),
    ENTRY(cuStreamGetPriority, 5050, adapted::stream_priority),
    ENTRY(cuCtxGetStreamPriorityRange, 5050, adapted::priority_range),
    ENTRY(cuStreamDestroy, 4000, destroy_stream),
    ENTRY(cuStreamSynchronize, 2000, synchronize_stream),
    ENTRY(cuStreamQuery, 2000, query_stream),
    ENTRY(cuStreamWaitEvent, 3020, wait_for_event),
    ENTRY(cuStreamGetCtx, 9020, get_stream_context),
    ENTRY(cuStreamGetFlags, 5050, get_stream_flags),
    ENTRY(cuStreamGetId, 12000, get_stream_id),
    ENTRY(cuStreamWaitValue32, 11070, wait_for_value),
    ENTRY(cuStreamWriteValue32, 11070, write_value),
    ENTRY(cuStreamBatchMemOp, 11070, batch_value_operations),
    ENTRY(cuLaunchHostFunc, 10000, launch_host_function),

    ENTRY(cuEventCreate, 2000, create_event),
    ENTRY(cuEventDestroy, 4000, destroy_event),
    ENTRY(cuEventRecord, 2000, adapted::record),
    ENTRY(cuEventRecordWithFlags, 11010, record_event),
    ENTRY(cuEventQuery, 2000, query_event),
    ENTRY(cuEventSynchronize, 2000, synchronize_event),
    ENTRY(cuEventElapsedTime, 2000, get_elapsed_time),

    ENTRY(cuStreamIsCapturing, 10000, get_capture_status),
    ENTRY(cuStreamGetCaptureInfo, 11030, get_capture_info),
    ENTRY(cuThreadExchangeStreamCaptureMode, 10010, exchange_capture_mode, infallible),
    ENTRY(cuUserObjectCreate, 11030, create_user_object),
    ENTRY(cuUserObjectRelease, 11030, release_user_object),
    ENTRY(cuGraphRetainUserObject, 11030, graph_retain_user_object),

    ENTRY(cuMemAlloc, 3020, allocate_device),
    ENTRY(cuMemFree, 3020, free_device),
    ENTRY(cuMemAllocManaged, 6000, allocate_managed),
    ENTRY(cuMemGetInfo, 3020, get_memory_info),
    ENTRY(cuMemGetAddressRange, 3020, get_address_range),
    ENTRY(cuMemHostAlloc, 2020, allocate_pinned),
    ENTRY(cuMemAllocHost, 3020, adapted::allocate_host),
    ENTRY(cuMemFreeHost, 2000, free_pinned),
    ENTRY(cuMemHostRegister, 6050, register_host),
    ENTRY(cuMemHostUnregister, 4000, unregister_host),
    ENTRY(cuMemHostGetFlags, 2030, get_host_flags),
    ENTRY(cuMemHostGetDevicePointer, 3020, get_device_pointer),
    ENTRY(cuPointerGetAttribute, 4000, get_pointer_attribute),
    ENTRY(cuPointerGetAttributes, 7000, get_pointer_attributes),

    ENTRY(cuMemPoolCreate, 11020, create_pool),
    ENTRY(cuMemPoolDestroy, 11020, destroy_pool),
    ENTRY(cuMemPoolSetAttribute, 11020, set_pool_attribute),
    ENTRY(cuMemPoolGetAttribute, 11020, get_pool_attribute),
    ENTRY(cuMemPoolSetAccess, 11020, set_pool_access),
    ENTRY(cuMemPoolGetAccess, 11020, get_pool_access),
    ENTRY(cuMemPoolTrimTo, 11020, trim_pool),
    ENTRY(cuMemAllocFromPoolAsync, 11020, allocate_from_pool),
    ENTRY(cuMemFreeAsync, 11020, free_in_stream),

    ENTRY(cuMemGetAllocationGranularity, 10020, get_granularity),
    ENTRY(cuMemAddressReserve, 10020, reserve_addresses),
    ENTRY(cuMemAddressFree, 10020, free_addresses),
    ENTRY(cuMemCreate, 10020, create_physical),
    ENTRY(cuMemRetainAllocationHandle, 11000, retain_physical),
    ENTRY(cuMemRelease, 10020, release_physical),
    ENTRY(cuMemMap, 10020, map_physical),
    ENTRY(cuMemUnmap, 10020, unmap_physical),
    ENTRY(cuMemSetAccess, 10020, set_mapping_access),
    ENTRY(cuMemGetAccess, 10020, get_mapping_access),

    ENTRY(cuIpcGetMemHandle, 4010, export_memory),
    ENTRY(cuIpcOpenMemHandle, 11000, open_memory),
    ENTRY(cuIpcCloseMemHandle, 4010, close_memory),
    ENTRY(cuIpcGetEventHandle, 4010, export_event),
    ENTRY(cuIpcOpenEventHandle, 4010, open_event),

    ENTRY(cuModuleLoadData, 2000, load_module),
    ENTRY(cuModuleGetFunction, 2000, get_module_function),
    ENTRY(cuModuleUnload, 2000, unload_module),
    ENTRY(cuLaunchKernel, 4000, launch_kernel),
    ENTRY(cuLaunchKernelEx, 11060, launch_configured),
    ENTRY(cuFuncSetAttribute, 9000, set_function_attribute),

    SYNCHRONOUS(cuMemcpy, 4000, adapted::copy_now),
    SYNCHRONOUS(cuMemcpyHtoD, 3020, adapted::upload_now),
    SYNCHRONOUS(cuMemcpyDtoH, 3020, adapted::download_now),
    SYNCHRONOUS(cuMemcpyDtoD, 3020, adapted::copy_on_device_now),
    SYNCHRONOUS(cuMemcpyPeer, 4000, adapted::copy_peer_now),
    SYNCHRONOUS(cuMemcpy2D, 3020, adapted::rows<true>),
    SYNCHRONOUS(cuMemcpy2DUnaligned, 3020, adapted::rows<true>),
    SYNCHRONOUS(cuMemcpy3D, 3020, adapted::planes<true>),
    SYNCHRONOUS(cuMemsetD8, 3020, adapted::fill<unsigned char, true>),
    SYNCHRONOUS(cuMemsetD16, 3020, adapted::fill<unsigned short, true>),
    SYNCHRONOUS(cuMemsetD32, 3020, adapted::fill<unsigned, true>),

    ENTRY(cuMemcpyAsync, 4000, adapted::copy),
    ENTRY(cuMemcpyHtoDAsync, 3020, adapted::upload),
    ENTRY(cuMemcpyDtoHAsync, 3020, adapted::download),
    ENTRY(cuMemcpyDtoDAsync, 3020, adapted::copy_on_device),
    ENTRY(cuMemcpyPeerAsync, 4000, adapted::copy_peer),
    ENTRY(cuMemcpy2DAsync, 3020, adapted::rows<false>),
    ENTRY(cuMemcpy3DAsync, 3020, adapted::planes<false>),
#if CUDA_VERSION >= 12080
    ENTRY(cuMemcpyBatchAsync, 12080, copy_batch),
#endif
    ENTRY(cuMemsetD8Async, 3020, adapted::fill<unsigned char>),
    ENTRY(cuMemsetD16Async, 3020, adapted::fill<unsigned short>),
    ENTRY(cuMemsetD32Async, 3020, adapted::fill<unsigned>),
  };
  return table;
}

#undef ENTRY
#undef SYNCHRONOUS

/// The versions from which a name stands for a signature other than the one above. Asking for one
/// finds nothing, which is safer than calling a function with the wrong arguments.
constexpr auto changed_signatures = std::to_array<std::pair<std::string_view, unsigned>>({
    {"cuStreamGetCaptureInfo", 12030},
    {"cuStreamGetCtx", 12050},
    {"cuCtxCreate", 12050},
    {"cuCtxGetDevice", 13000},
    {"cuCtxSynchronize", 13000},
    {"cuMemcpyBatchAsync", 13000},
});

}  // namespace

driver_lookup find_driver_function(std::string_view name, unsigned version,
                                   bool per_thread_stream) {
  for (const auto& [changed, since] : changed_signatures) {
    if (name == changed && version >= since) return {};
  }
  for (const entry_point& entry : entry_points()) {
    if (entry.name != name) continue;
    if (version < entry.since) return {nullptr, true};
    return {per_thread_stream ? entry.per_thread : entry.legacy};
  }
  return {};
}

}  // namespace gpuferry_sim

void* gpuferry_sim_driver_function(std::string_view name) {
  return gpuferry_sim::find_driver_function(name, gpuferry_sim::oldest_driver, false).function;
}
