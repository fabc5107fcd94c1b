// The runtime API: capture, graphs and user objects.

#include "core/capture.hpp"
#include "core/graphs.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

namespace {

void describe_capture(cudaStream_t lane, cudaStreamCaptureStatus* status, unsigned long long* id,
                      cudaGraph_t* result, const cudaGraphNode_t** dependencies, size_t* count) {
  CUstreamCaptureStatus found{};
  cuuint64_t number = 0;
  get_capture_info(lane, &found, &number, result, dependencies, count);
  out(status) = static_cast<cudaStreamCaptureStatus>(found);
  if (id != nullptr) *id = number;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t lane, cudaStreamCaptureMode mode) {
  return stream_call(__func__, lane,
                     [&] { begin_capture(lane, static_cast<CUstreamCaptureMode>(mode)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t lane, cudaGraph_t* result) {
  return stream_call(__func__, lane, [&] { end_capture(lane, result); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t lane, cudaStreamCaptureStatus* status) {
  return stream_call(__func__, lane,
                     [&] { describe_capture(lane, status, nullptr, nullptr, nullptr, nullptr); });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t lane, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* result,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edges, size_t* count) {
  if (edges != nullptr) *edges = nullptr;
#else
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t lane, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* result,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
#endif
  return stream_call("cudaStreamGetCaptureInfo", lane,
                     [&] { describe_capture(lane, status, id, result, dependencies, count); });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  const auto body = [&] {
    auto converted = static_cast<CUstreamCaptureMode>(out(mode));
    exchange_capture_mode(&converted);
    *mode = static_cast<cudaStreamCaptureMode>(converted);
  };
  return runtime_call(__func__, body, call_kind::infallible);
}

cudaError_t cudaGraphCreate(cudaGraph_t* result, unsigned flags) {
  return runtime_call(__func__, [&] { create_graph(result, flags); });
}

cudaError_t cudaGraphClone(cudaGraph_t* result, cudaGraph_t original) {
  return runtime_call(__func__, [&] { clone_graph(result, original); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t handle) {
  return runtime_call(__func__, [&] { destroy_graph(handle); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, size_t* count) {
  return runtime_call(__func__, [&] { get_graph_nodes(handle, nodes, count); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t handle, unsigned long long) {
  return context_call(__func__, [&] { instantiate_graph(result, handle); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t handle,
                                          unsigned long long) {
  return context_call(__func__, [&] { instantiate_graph(result, handle); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t lane) {
  return stream_call(__func__, lane, [&] { launch_graph(handle, lane); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
  return runtime_call(__func__, [&] { destroy_executable_graph(handle); });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* result, void* data, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return runtime_call(__func__, [&] { create_user_object(result, data, destroy, count, flags); });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return runtime_call(__func__, [&] { retain_user_object(object, count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return runtime_call(__func__, [&] { release_user_object(object, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t owner, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return runtime_call(__func__, [&] { graph_retain_user_object(owner, object, count, flags); });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t owner, cudaUserObject_t object, unsigned count) {
  return runtime_call(__func__, [&] { graph_release_user_object(owner, object, count); });
}

}  // extern "C"
