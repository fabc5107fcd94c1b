#include "core/events.hpp"

#include <thread>

#include "core/capture.hpp"
#include "core/contexts.hpp"
#include "core/ipc.hpp"
#include "core/pools.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {
namespace {

std::shared_ptr<event> healthy_event(CUevent handle) {
  std::shared_ptr<event> mark = sim().events.at(handle);
  check_healthy(mark->device);
  return mark;
}

std::shared_ptr<event> observable_event(CUevent handle) {
  std::shared_ptr<event> mark = healthy_event(handle);
  if (mark->captured_in) spoil(*mark->captured_in, CUDA_ERROR_CAPTURED_EVENT);
  return mark;
}

/// The wait for the event's newest record, if another process made that.
std::optional<value_wait> foreign_record(const event& mark) {
  return mark.shared ? mark.shared->newest_from_elsewhere() : std::nullopt;
}

/// CUDA does not say that graphs take interprocess events.
void forbid_capture_of_shared(const event& mark, const stream& lane) {
  if (mark.shared && lane.capturing) spoil(*lane.capturing, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

}  // namespace

void create_event(CUevent* result, unsigned flags) {
  constexpr unsigned known =
      CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
  auto mark = std::make_shared<event>();
  mark->owner = current_context().owner();
  mark->device = mark->owner->device;
  mark->timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
  require(result != nullptr && (flags & ~known) == 0);
  require((flags & CU_EVENT_INTERPROCESS) == 0 || !mark->timed);
  if ((flags & CU_EVENT_INTERPROCESS) != 0) mark->shared = std::make_shared<shared_records>();
  *result = sim().events.insert(std::move(mark));
}

void destroy_event(CUevent handle) {
  healthy_event(handle);
  sim().events.erase(handle);
}

void record_event(CUevent handle, CUstream stream_handle, unsigned flags) {
  const std::shared_ptr<event> mark = sim().events.at(handle);
  const stream_ptr lane = usable_stream(stream_handle);
  require(flags <= CU_EVENT_RECORD_EXTERNAL);
  require(mark->owner == lane->made_in->owner(), CUDA_ERROR_INVALID_HANDLE);
  forbid_capture_of_shared(*mark, *lane);
  if (flags == CU_EVENT_RECORD_EXTERNAL) {
    require(lane->capturing != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    add_captured_node(*lane, marker{}).records = mark;
    return;
  }
  if (mark->shared) {
    sim().work.make_room(*lane);  // No call may come between numbering the record and queuing it.
    mark->record = enqueue(lane, mark->shared->begin_record());
    return;
  }
  mark->record = lane->capturing ? nullptr : enqueue(lane, marker{});
  mark->captured_in = lane->capturing;
  mark->frontier = lane->frontier;
}

void wait_for_event(CUstream stream_handle, CUevent handle, unsigned flags) {
  const std::shared_ptr<event> mark = sim().events.at(handle);
  const stream_ptr lane = usable_stream(stream_handle);
  require(flags <= CU_EVENT_WAIT_EXTERNAL);
  forbid_capture_of_shared(*mark, *lane);
  if (flags == CU_EVENT_WAIT_EXTERNAL) {
    require(lane->capturing != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    add_captured_node(*lane, marker{}).awaits = mark;
  } else if (const std::optional<value_wait> wait = foreign_record(*mark)) {
    enqueue(lane, *wait);
  } else if (mark->captured_in) {
    join_capture(lane, *mark);
  } else if (mark->record) {
    if (lane->capturing) spoil(*lane->capturing, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    enqueue(lane, marker{}, {mark->record});
  }
}

CUresult query_event(CUevent handle) {
  const std::shared_ptr<event> mark = observable_event(handle);
  forbid_unsafe_call();
  if (const std::optional<value_wait> wait = foreign_record(*mark)) {
    return satisfied(*wait) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  }
  const operation_ptr record = mark->record;
  return !record || sim().work.poll({&record, 1}) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

void synchronize_event(CUevent handle) {
  const std::shared_ptr<event> mark = observable_event(handle);
  forbid_unsafe_call();
  if (const std::optional<value_wait> wait = foreign_record(*mark)) {
    while (!satisfied(*wait)) {
      check_healthy(mark->device);
      const unlocked released{sim().mutex};
      std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
  } else if (const operation_ptr record = mark->record) {
    sim().work.wait_for(record);
  }
  check_healthy(mark->device);
  release_idle_pool_memory();
}

CUresult get_elapsed_time(float* milliseconds, CUevent start, CUevent end) {
  require(milliseconds != nullptr);
  const std::shared_ptr<event> first = observable_event(start), second = observable_event(end);
  require(first->device == second->device && first->timed && second->timed && first->record &&
              second->record,
          CUDA_ERROR_INVALID_HANDLE);
  if (!first->record->done() || !second->record->done()) return CUDA_ERROR_NOT_READY;
  *milliseconds = static_cast<float>((second->record->finish - first->record->finish) * 1e3);
  return CUDA_SUCCESS;
}

}  // namespace gpuferry_sim
