// libcuda.so.1: the names under which a program that links the driver finds its functions. They
// lead into libgpuferry_sim.so, so a process has one simulated machine whichever it calls.

#include <cuda.h>

#include <string_view>

#include "core/status.hpp"
#include "faces/driver.hpp"

// From CUDA 13 this stands for the second version. Programs built with CUDA 12 call the first.
#undef cuEventElapsedTime

namespace {

template <class... Arguments>
CUresult pass_on(std::string_view symbol, Arguments... arguments) {
  void* const function = gpuferry_sim_driver_function(symbol.substr(0, symbol.find("_v")));
  return reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
}

}  // namespace

extern "C" {

// Starting, and errors

CUresult cuInit(unsigned flags) { return pass_on(__func__, flags); }
CUresult cuDriverGetVersion(int* version) { return pass_on(__func__, version); }
CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  return pass_on(__func__, name, function, version, flags, status);
}
CUresult cuGetErrorName(CUresult code, const char** text) { return pass_on(__func__, code, text); }
CUresult cuGetErrorString(CUresult code, const char** text) {
  return pass_on(__func__, code, text);
}

// Devices

CUresult cuDeviceGetCount(int* count) { return pass_on(__func__, count); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return pass_on(__func__, device, ordinal); }
CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return pass_on(__func__, name, length, device);
}
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return pass_on(__func__, uuid, device);
}
CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device) {
  return pass_on(__func__, text, length, device);
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return pass_on(__func__, value, attribute, device);
}
CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return pass_on(__func__, bytes, device);
}
CUresult cuDeviceCanAccessPeer(int* capable, CUdevice device, CUdevice peer) {
  return pass_on(__func__, capable, device, peer);
}

// Contexts

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return pass_on(__func__, context, device);
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) { return pass_on(__func__, device); }
CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) { return pass_on(__func__, device); }
CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  return pass_on(__func__, device, flags, active);
}
CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* limits, int count, unsigned flags,
                        CUdevice device) {
  return pass_on(__func__, context, limits, count, flags, device);
}
CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v3(context, nullptr, 0, flags, device);
}
#if CUDA_VERSION >= 12050
CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* options, unsigned flags,
                        CUdevice device) {
  if (options == nullptr) return cuCtxCreate_v2(context, flags, device);
  if (options->cigParams != nullptr)
    gpuferry_sim::abort_with("not simulated", "a context that is shared with graphics");
  return cuCtxCreate_v3(context, options->execAffinityParams, options->numExecAffinityParams, flags,
                        device);
}
#endif
CUresult cuCtxDestroy_v2(CUcontext context) { return pass_on(__func__, context); }
CUresult cuCtxGetCurrent(CUcontext* context) { return pass_on(__func__, context); }
CUresult cuCtxSetCurrent(CUcontext context) { return pass_on(__func__, context); }
CUresult cuCtxPushCurrent_v2(CUcontext context) { return pass_on(__func__, context); }
CUresult cuCtxPopCurrent_v2(CUcontext* context) { return pass_on(__func__, context); }
CUresult cuCtxGetDevice(CUdevice* device) { return pass_on(__func__, device); }
CUresult cuCtxSynchronize() { return pass_on(__func__); }
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return pass_on(__func__, peer, flags);
}
CUresult cuCtxDisablePeerAccess(CUcontext peer) { return pass_on(__func__, peer); }

// Memory

CUresult cuMemGetInfo_v2(size_t* available, size_t* total) {
  return pass_on(__func__, available, total);
}
CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  return pass_on(__func__, address, size);
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return pass_on(__func__, address, size, flags);
}
CUresult cuMemFree_v2(CUdeviceptr address) { return pass_on(__func__, address); }
CUresult cuMemAllocHost_v2(void** pointer, size_t size) { return pass_on(__func__, pointer, size); }
CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return pass_on(__func__, pointer, size, flags);
}
CUresult cuMemFreeHost(void* pointer) { return pass_on(__func__, pointer); }
CUresult cuMemHostRegister_v2(void* pointer, size_t size, unsigned flags) {
  return pass_on(__func__, pointer, size, flags);
}
CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return pass_on(__func__, flags, pointer);
}
CUresult cuMemHostUnregister(void* pointer) { return pass_on(__func__, pointer); }
CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* address, void* pointer, unsigned flags) {
  return pass_on(__func__, address, pointer, flags);
}
CUresult cuMemGetAddressRange_v2(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return pass_on(__func__, base, size, address);
}
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return pass_on(__func__, value, attribute, address);
}
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  return pass_on(__func__, count, attributes, values, address);
}

// Copies and fills

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size) {
  return pass_on(__func__, dst, src, size);
}
CUresult cuMemcpyHtoD_v2(CUdeviceptr dst, const void* src, size_t size) {
  return pass_on(__func__, dst, src, size);
}
CUresult cuMemcpyDtoH_v2(void* dst, CUdeviceptr src, size_t size) {
  return pass_on(__func__, dst, src, size);
}
CUresult cuMemcpyDtoD_v2(CUdeviceptr dst, CUdeviceptr src, size_t size) {
  return pass_on(__func__, dst, src, size);
}
CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext to, CUdeviceptr src, CUcontext from, size_t size) {
  return pass_on(__func__, dst, to, src, from, size);
}
CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream) {
  return pass_on(__func__, dst, src, size, stream);
}
CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr dst, const void* src, size_t size, CUstream stream) {
  return pass_on(__func__, dst, src, size, stream);
}
CUresult cuMemcpyDtoHAsync_v2(void* dst, CUdeviceptr src, size_t size, CUstream stream) {
  return pass_on(__func__, dst, src, size, stream);
}
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream) {
  return pass_on(__func__, dst, src, size, stream);
}
CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext to, CUdeviceptr src, CUcontext from,
                           size_t size, CUstream stream) {
  return pass_on(__func__, dst, to, src, from, size, stream);
}
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* job, CUstream stream) {
  return pass_on(__func__, job, stream);
}
CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D* job) { return pass_on(__func__, job); }
CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D* job) { return pass_on(__func__, job); }
CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D* job) { return pass_on(__func__, job); }
CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* job, CUstream stream) {
  return pass_on(__func__, job, stream);
}
CUresult cuMemsetD8_v2(CUdeviceptr dst, unsigned char value, size_t count) {
  return pass_on(__func__, dst, value, count);
}
CUresult cuMemsetD16_v2(CUdeviceptr dst, unsigned short value, size_t count) {
  return pass_on(__func__, dst, value, count);
}
CUresult cuMemsetD32_v2(CUdeviceptr dst, unsigned value, size_t count) {
  return pass_on(__func__, dst, value, count);
}
CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream) {
  return pass_on(__func__, dst, value, count, stream);
}
CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream) {
  return pass_on(__func__, dst, value, count, stream);
}
CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count, CUstream stream) {
  return pass_on(__func__, dst, value, count, stream);
}

// Streams and events

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return pass_on(__func__, stream, flags);
}
CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return pass_on(__func__, stream, flags, priority);
}
CUresult cuStreamDestroy_v2(CUstream stream) { return pass_on(__func__, stream); }
CUresult cuStreamQuery(CUstream stream) { return pass_on(__func__, stream); }
CUresult cuStreamSynchronize(CUstream stream) { return pass_on(__func__, stream); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return pass_on(__func__, stream, event, flags);
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return pass_on(__func__, stream, status);
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return pass_on(__func__, stream, function, data);
}
CUresult cuEventCreate(CUevent* event, unsigned flags) { return pass_on(__func__, event, flags); }
CUresult cuEventDestroy_v2(CUevent event) { return pass_on(__func__, event); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return pass_on(__func__, event, stream); }
CUresult cuEventQuery(CUevent event) { return pass_on(__func__, event); }
CUresult cuEventSynchronize(CUevent event) { return pass_on(__func__, event); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return pass_on(__func__, milliseconds, start, end);
}
CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end) {
  return pass_on(__func__, milliseconds, start, end);
}

}  // extern "C"
