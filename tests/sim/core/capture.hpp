#pragma once

// Stream capture, and the calls that it bars.

#include "core/state.hpp"

namespace gpuferry_sim {

/// Invalidates a capture and refuses the offending call.
[[noreturn]] void spoil(capture& victim, CUresult code);

/// For calls such as allocation, which the thread's capture mode may bar.
void forbid_unsafe_call();
void forbid_while_capturing(const stream& lane);
void forbid_while_device_captures(int device);
/// Refuses a stream whose capture is spoiled, and the legacy stream beside a blocking capture.
void check_capture_allows_work(const stream& lane);

graph_node& add_captured_node(stream& lane, command what);
/// Makes a stream wait for a captured event, drawing it into that capture.
void join_capture(const stream_ptr& lane, const event& mark);
/// Discards the capture that began on the stream, if there is one.
void abandon_capture_from(const stream& lane);
void abandon_captures_on(int device);

void begin_capture(CUstream handle, CUstreamCaptureMode mode);
void end_capture(CUstream handle, CUgraph* result);
void get_capture_info(CUstream handle, CUstreamCaptureStatus* status, cuuint64_t* id,
                      CUgraph* result, const CUgraphNode** dependencies, std::size_t* count);
void get_capture_status(CUstream handle, CUstreamCaptureStatus* status);
void exchange_capture_mode(CUstreamCaptureMode* mode);

}  // namespace gpuferry_sim
