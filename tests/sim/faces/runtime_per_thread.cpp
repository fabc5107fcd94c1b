// The names that CUDA_API_PER_THREAD_DEFAULT_STREAM selects, under which a null stream is the
// thread's own. As in cudart, cudaMemcpyPeerAsync has none.

#include <cuda_runtime_api.h>

namespace {

cudaStream_t own_if_null(cudaStream_t lane) { return lane != nullptr ? lane : cudaStreamPerThread; }

unsigned long long own_if_default(unsigned long long flags) {
  return flags == cudaEnableDefault ? unsigned{cudaEnablePerThreadDefaultStream} : flags;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t lane) {
  return cudaStreamSynchronize(own_if_null(lane));
}

cudaError_t cudaStreamQuery_ptsz(cudaStream_t lane) { return cudaStreamQuery(own_if_null(lane)); }

cudaError_t cudaStreamGetId_ptsz(cudaStream_t lane, unsigned long long* id) {
  return cudaStreamGetId(own_if_null(lane), id);
}

cudaError_t cudaStreamGetFlags_ptsz(cudaStream_t lane, unsigned* flags) {
  return cudaStreamGetFlags(own_if_null(lane), flags);
}

cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t lane, int* priority) {
  return cudaStreamGetPriority(own_if_null(lane), priority);
}

cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t lane, cudaEvent_t mark, unsigned flags) {
  return cudaStreamWaitEvent(own_if_null(lane), mark, flags);
}

cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t lane, cudaHostFn_t function, void* data) {
  return cudaLaunchHostFunc(own_if_null(lane), function, data);
}

cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t lane, cudaStreamCallback_t function, void* data,
                                       unsigned flags) {
  return cudaStreamAddCallback(own_if_null(lane), function, data, flags);
}

cudaError_t cudaEventRecord_ptsz(cudaEvent_t mark, cudaStream_t lane) {
  return cudaEventRecord(mark, own_if_null(lane));
}

cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t mark, cudaStream_t lane, unsigned flags) {
  return cudaEventRecordWithFlags(mark, own_if_null(lane), flags);
}

cudaError_t cudaMemcpyAsync_ptsz(void* dst, const void* src, size_t size, cudaMemcpyKind kind,
                                 cudaStream_t lane) {
  return cudaMemcpyAsync(dst, src, size, kind, own_if_null(lane));
}

cudaError_t cudaMemcpy2DAsync_ptsz(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                                   size_t width, size_t height, cudaMemcpyKind kind,
                                   cudaStream_t lane) {
  return cudaMemcpy2DAsync(dst, dst_pitch, src, src_pitch, width, height, kind, own_if_null(lane));
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemcpyBatchAsync_ptsz(void* const* dsts, const void* const* srcs,
                                      const size_t* sizes, size_t count,
                                      cudaMemcpyAttributes* attributes, size_t* starts,
                                      size_t attribute_count, cudaStream_t lane) {
  return cudaMemcpyBatchAsync(dsts, srcs, sizes, count, attributes, starts, attribute_count,
                              own_if_null(lane));
}
#elif CUDART_VERSION >= 12080
cudaError_t cudaMemcpyBatchAsync_ptsz(void** dsts, void** srcs, size_t* sizes, size_t count,
                                      cudaMemcpyAttributes* attributes, size_t* starts,
                                      size_t attribute_count, size_t* failed, cudaStream_t lane) {
  return cudaMemcpyBatchAsync(dsts, srcs, sizes, count, attributes, starts, attribute_count, failed,
                              own_if_null(lane));
}
#endif

cudaError_t cudaMemsetAsync_ptsz(void* dst, int value, size_t size, cudaStream_t lane) {
  return cudaMemsetAsync(dst, value, size, own_if_null(lane));
}

cudaError_t cudaMallocAsync_ptsz(void** result, size_t size, cudaStream_t lane) {
  return cudaMallocAsync(result, size, own_if_null(lane));
}

cudaError_t cudaMallocFromPoolAsync_ptsz(void** result, size_t size, cudaMemPool_t source,
                                         cudaStream_t lane) {
  return cudaMallocFromPoolAsync(result, size, source, own_if_null(lane));
}

cudaError_t cudaFreeAsync_ptsz(void* pointer, cudaStream_t lane) {
  return cudaFreeAsync(pointer, own_if_null(lane));
}

cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t handle, cudaStream_t lane) {
  return cudaGraphLaunch(handle, own_if_null(lane));
}

cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t lane, cudaStreamCaptureMode mode) {
  return cudaStreamBeginCapture(own_if_null(lane), mode);
}

cudaError_t cudaStreamEndCapture_ptsz(cudaStream_t lane, cudaGraph_t* result) {
  return cudaStreamEndCapture(own_if_null(lane), result);
}

cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t lane, cudaStreamCaptureStatus* status) {
  return cudaStreamIsCapturing(own_if_null(lane), status);
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice_ptsz(cudaStream_t lane, int* device) {
  return cudaStreamGetDevice(own_if_null(lane), device);
}
#endif

#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t lane, cudaStreamCaptureStatus* status,
                                          unsigned long long* id, cudaGraph_t* result,
                                          const cudaGraphNode_t** dependencies,
                                          const cudaGraphEdgeData** edges, size_t* count) {
  return cudaStreamGetCaptureInfo(own_if_null(lane), status, id, result, dependencies, edges,
                                  count);
}
#else
cudaError_t cudaStreamGetCaptureInfo_v2_ptsz(cudaStream_t lane, cudaStreamCaptureStatus* status,
                                             unsigned long long* id, cudaGraph_t* result,
                                             const cudaGraphNode_t** dependencies, size_t* count) {
  return cudaStreamGetCaptureInfo(own_if_null(lane), status, id, result, dependencies, count);
}
#endif

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion_ptsz(const char* symbol, void** function,
                                                  unsigned version, unsigned long long flags,
                                                  cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(symbol, function, version, own_if_default(flags), status);
}
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
cudaError_t cudaGetDriverEntryPoint_ptsz(const char* symbol, void** function,
                                         unsigned long long flags,
                                         cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPoint(symbol, function, own_if_default(flags), status);
}
#pragma GCC diagnostic pop

}  // extern "C"
