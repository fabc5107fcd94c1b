#include "core/capture.hpp"

#include <algorithm>

#include "core/contexts.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

std::size_t index_of(CUgraphNode node) { return reinterpret_cast<graph_node*>(node)->index; }

/// A capture with a stream on the device, or with a blocking one; null if there is none.
capture* capture_on(int device, bool blocking_only) {
  for (const std::shared_ptr<capture>& open : sim().captures) {
    for (const stream_ptr& member : open->members) {
      if (member->device == device && (!blocking_only || member->kind == stream_kind::blocking)) {
        return open.get();
      }
    }
  }
  return nullptr;
}

capture* capture_barring(const stream& lane) {
  return lane.kind == stream_kind::legacy ? capture_on(lane.device, true) : nullptr;
}

void enrol(const std::shared_ptr<capture>& open, const stream_ptr& lane) {
  lane->capturing = open;
  open->members.push_back(lane);
  open->result->lane_devices.push_back(lane->device);
}

void close_capture(capture& open, bool keep_graph) {
  const std::shared_ptr<capture> alive = open.members.front()->capturing;
  for (const stream_ptr& member : std::exchange(open.members, {})) {
    member->capturing = nullptr;
    member->frontier.clear();
  }
  open.result = nullptr;
  if (!keep_graph) sim().graphs.erase(open.handle);
  std::erase(sim().captures, alive);
}

/// Whether every node leads to the origin stream.
bool all_joined(const capture& open) {
  const std::deque<graph_node>& nodes = open.result->nodes;
  std::vector<bool> joined(nodes.size());
  for (CUgraphNode node : open.members.front()->frontier) joined[index_of(node)] = true;
  for (std::size_t index = nodes.size(); index-- > 0;) {
    if (!joined[index]) return false;
    for (const std::size_t earlier : nodes[index].after) joined[earlier] = true;
  }
  return true;
}

}  // namespace

void spoil(capture& victim, CUresult code) {
  victim.spoiled = true;
  refuse(code);
}

void forbid_unsafe_call() {
  if (this_thread.capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  bool barred = false;
  for (const std::shared_ptr<capture>& open : sim().captures) {
    const bool bars = open->thread == this_thread.number
                          ? open->mode != CU_STREAM_CAPTURE_MODE_RELAXED
                          : open->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                                this_thread.capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (bars) barred = open->spoiled = true;
  }
  require(!barred, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

void forbid_while_capturing(const stream& lane) {
  if (lane.capturing) spoil(*lane.capturing, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

void forbid_while_device_captures(int device) {
  if (capture* open = capture_on(device, false)) {
    spoil(*open, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
}

void check_capture_allows_work(const stream& lane) {
  require(!lane.capturing || !lane.capturing->spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  if (capture* open = capture_barring(lane)) spoil(*open, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
}

graph_node& add_captured_node(stream& lane, command what) {
  const std::vector<stream_ptr>& members = lane.capturing->members;
  std::deque<graph_node>& nodes = lane.capturing->result->nodes;
  graph_node& node = nodes.emplace_back();
  node.what = std::move(what);
  node.index = nodes.size() - 1;
  while (members[node.lane].get() != &lane) ++node.lane;
  for (CUgraphNode earlier : lane.frontier) node.after.push_back(index_of(earlier));
  lane.frontier = {reinterpret_cast<CUgraphNode>(&node)};
  return node;
}

void join_capture(const stream_ptr& lane, const event& mark) {
  capture& source = *mark.captured_in;
  require(!source.members.empty(), CUDA_ERROR_CAPTURED_EVENT);
  require(!source.spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  if (lane->kind == stream_kind::legacy) spoil(source, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  if (!lane->capturing) enrol(mark.captured_in, lane);
  if (lane->capturing != mark.captured_in) {
    source.spoiled = true;
    spoil(*lane->capturing, CUDA_ERROR_STREAM_CAPTURE_MERGE);
  }
  for (CUgraphNode node : mark.frontier) {
    if (std::count(lane->frontier.begin(), lane->frontier.end(), node) == 0) {
      lane->frontier.push_back(node);
    }
  }
}

void abandon_capture_from(const stream& lane) {
  if (lane.capturing && lane.capturing->members.front().get() == &lane) {
    close_capture(*lane.capturing, false);
  }
}

void abandon_captures_on(int device) {
  while (capture* open = capture_on(device, false)) close_capture(*open, false);
}

void begin_capture(CUstream handle, CUstreamCaptureMode mode) {
  const stream_ptr lane = stream_at(handle);
  check_healthy(lane->device);
  require(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
  require(lane->kind != stream_kind::legacy, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  require(!lane->capturing, CUDA_ERROR_ILLEGAL_STATE);
  const auto open = std::make_shared<capture>();
  open->id = ++sim().last_id;
  open->mode = mode;
  open->thread = this_thread.number;
  open->result = std::make_shared<graph>();
  open->handle = sim().graphs.insert(open->result);
  enrol(open, lane);
  sim().captures.push_back(open);
}

void end_capture(CUstream handle, CUgraph* result) {
  const stream_ptr lane = stream_at(handle);
  out(result) = nullptr;
  const std::shared_ptr<capture> open = lane->capturing;
  require(open != nullptr, CUDA_ERROR_ILLEGAL_STATE);
  if (open->members.front() != lane) spoil(*open, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);

  CUresult verdict = CUDA_SUCCESS;
  if (open->mode != CU_STREAM_CAPTURE_MODE_RELAXED && open->thread != this_thread.number) {
    verdict = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
  } else if (open->spoiled) {
    verdict = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  } else if (!all_joined(*open)) {
    verdict = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
  }
  close_capture(*open, verdict == CUDA_SUCCESS);
  require(verdict == CUDA_SUCCESS, verdict);
  *result = open->handle;
}

void get_capture_info(CUstream handle, CUstreamCaptureStatus* status, cuuint64_t* id,
                      CUgraph* result, const CUgraphNode** dependencies, std::size_t* count) {
  const stream_ptr lane = stream_at(handle);
  require(capture_barring(*lane) == nullptr, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  const capture* const open = lane->capturing.get();
  if (open == nullptr || open->spoiled) {
    out(status) =
        open != nullptr ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_NONE;
    return;
  }
  out(status) = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  if (id != nullptr) *id = open->id;
  if (result != nullptr) *result = open->handle;
  if (dependencies != nullptr) *dependencies = lane->frontier.data();
  if (count != nullptr) *count = lane->frontier.size();
}

void get_capture_status(CUstream handle, CUstreamCaptureStatus* status) {
  get_capture_info(handle, status, nullptr, nullptr, nullptr, nullptr);
}

void exchange_capture_mode(CUstreamCaptureMode* mode) {
  require(out(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED);
  std::swap(*mode, this_thread.capture_mode);
}

}  // namespace gpuferry_sim
