#pragma once

#include "core/state.hpp"

namespace gpuferry_sim {

inline constexpr int highest_stream_priority = -5;

inline bool is_default_stream(CUstream handle) {
  return handle == nullptr || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

stream_ptr make_stream(context& made_in, stream_kind kind);
/// The stream behind a handle. Default handles resolve against the current context.
stream_ptr stream_at(CUstream handle);
/// The same, refusing a stream that cannot take work: faulted, or barred by a capture.
stream_ptr usable_stream(CUstream handle);
/// Queues a command, waiting for room if need be. Under capture, records it and returns null.
operation_ptr enqueue(const stream_ptr& lane, command what, std::vector<operation_ptr> after = {});

void create_stream(CUstream* result, unsigned flags, int priority);
void destroy_stream(CUstream handle);
void synchronize_stream(CUstream handle);
CUresult query_stream(CUstream handle);
void get_stream_context(CUstream handle, CUcontext* result);
void get_stream_device(CUstream handle, CUdevice* device);
void get_stream_id(CUstream handle, unsigned long long* id);
void get_stream_flags(CUstream handle, unsigned* flags);

void launch_host_function(CUstream handle, CUhostFn function, void* data);
void add_stream_callback(CUstream handle, std::function<void(CUresult)> callback);

void wait_for_value(CUstream handle, CUdeviceptr address, cuuint32_t value, unsigned flags);
void write_value(CUstream handle, CUdeviceptr address, cuuint32_t value, unsigned flags);
void batch_value_operations(CUstream handle, unsigned count, CUstreamBatchMemOpParams* operations,
                            unsigned flags);

}  // namespace gpuferry_sim
