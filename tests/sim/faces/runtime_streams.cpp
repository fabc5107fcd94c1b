// The runtime API: streams, host functions and events.

#include "core/events.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* result) {
  return context_call(__func__, [&] { create_stream(result, 0, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
  return context_call(__func__, [&] { create_stream(result, flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* result, unsigned flags, int priority) {
  return context_call(__func__, [&] { create_stream(result, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return context_call(__func__, [&] {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = highest_stream_priority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t lane) {
  return runtime_call(__func__, [&] { destroy_stream(lane); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t lane) {
  return stream_call(__func__, lane, [&] { synchronize_stream(lane); });
}

cudaError_t cudaStreamQuery(cudaStream_t lane) {
  return stream_call(__func__, lane, [&] { return query_stream(lane); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t lane, int* device) {
  return stream_call(__func__, lane, [&] { get_stream_device(lane, device); });
}

cudaError_t cudaStreamGetId(cudaStream_t lane, unsigned long long* id) {
  return stream_call(__func__, lane, [&] { get_stream_id(lane, id); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t lane, unsigned* flags) {
  return stream_call(__func__, lane, [&] { get_stream_flags(lane, flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t lane, int* priority) {
  return stream_call(__func__, lane, [&] { out(priority) = stream_at(lane)->priority; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t lane, cudaEvent_t mark, unsigned flags) {
  return stream_call(__func__, lane, [&] { wait_for_event(lane, mark, flags); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t lane, cudaHostFn_t function, void* data) {
  return stream_call(__func__, lane, [&] { launch_host_function(lane, function, data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t lane, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return stream_call(__func__, lane, [&] {
    require(function != nullptr && flags == 0);
    add_stream_callback(
        lane, [=](CUresult status) { function(lane, static_cast<cudaError_t>(status), data); });
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* result) {
  return context_call(__func__, [&] { create_event(result, 0); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
  return context_call(__func__, [&] { create_event(result, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t mark) {
  return runtime_call(__func__, [&] { destroy_event(mark); });
}

cudaError_t cudaEventRecord(cudaEvent_t mark, cudaStream_t lane) {
  return stream_call(__func__, lane, [&] { record_event(mark, lane, 0); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t mark, cudaStream_t lane, unsigned flags) {
  return stream_call(__func__, lane, [&] { record_event(mark, lane, flags); });
}

cudaError_t cudaEventQuery(cudaEvent_t mark) {
  return runtime_call(__func__, [&] { return query_event(mark); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t mark) {
  return runtime_call(__func__, [&] { synchronize_event(mark); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return runtime_call("cudaEventElapsedTime",
                      [&] { return get_elapsed_time(milliseconds, start, end); });
}

}  // extern "C"
