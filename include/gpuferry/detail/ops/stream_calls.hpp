#pragma once

#include <memory>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/worker_pipeline.hpp>
#include <gpuferry/detail/ops/describe.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A `stream`'s share in its timeline, which owns the CUDA stream.
struct stream_share {
  std::shared_ptr<stream_timeline> timeline;
};

GPUFERRY_DETAIL_ENTRY void dispose(stream_share* share) noexcept {
  outside_callback([share] {
    if (share->timeline.use_count() > 1 && may_clean_up()) {
      share->timeline->close();
    }
    delete share;
  });
}

GPUFERRY_DETAIL_ENTRY stream_owner open_stream(int device, stream_priority level) try {
  if (level != stream_priority::normal && level != stream_priority::high) {
    throw_invalid_argument("%d is not a gpuferry::stream_priority", static_cast<int>(level));
  }
  const cuda_context& context = process().contexts.primary(device);
  shared_state().releases.prepare(context);  // Now, while the GPU is most likely to be idle.
  const auto timeline =
      make_timeline(context, level == stream_priority::high ? context.highest_priority : 0);
  stream_owner owner{{}, {timeline->owned_handle(), &context, timeline.get()}};
  owner.share = opaque_ptr{new stream_share{timeline}};
  return owner;
} catch (const error&) {
  rethrow_from("making a stream on device %d", device);
}

GPUFERRY_DETAIL_ENTRY int device_of_stream(const stream_handle& stream) {
  return find_context(stream).device;
}

GPUFERRY_DETAIL_ENTRY bool is_stream_capturing(const stream_handle& stream) {
  return with_stream(stream, "querying a stream",
                     [](const resolved_stream& self) { return self.capturing; });
}

inline void require_not_capturing(const resolved_stream& stream) {
  if (stream.capturing) {
    throw_invalid_argument("the stream is capturing a graph, so its work has not started");
  }
}

GPUFERRY_DETAIL_ENTRY void synchronize_stream(const stream_handle& stream) {
  with_stream(stream, "synchronizing a stream", [](const resolved_stream& self) {
    require_not_capturing(self);
    const epoch queued = self.owner != nullptr ? self.owner->end_epoch() : 0;
    help_workers_on(self, shared_state().workers);
    self.synchronize();
    if (self.owner != nullptr) {
      self.owner->set_reached(queued);
    }
    shared_state().id_errors.report(self);
  });
}

GPUFERRY_DETAIL_ENTRY void report_block_ids(const stream_handle& stream) {
  with_stream(stream, "synchronizing a stream",
              [](const resolved_stream& self) { shared_state().id_errors.report(self); });
}

[[nodiscard]] inline bool is_idle(const resolved_stream& stream) {
  require_not_capturing(stream);
  return is_complete(stream.query(), "cuStreamQuery");
}

GPUFERRY_DETAIL_ENTRY bool is_stream_idle(const stream_handle& stream) {
  return with_stream(stream, "querying a stream", is_idle);
}

GPUFERRY_DETAIL_ENTRY bool query_stream(const stream_handle& stream) {
  return with_stream(stream, "querying a stream", [](const resolved_stream& self) {
    const bool complete = is_idle(self);
    shared_state().id_errors.report(self);
    return complete;
  });
}

GPUFERRY_DETAIL_ENTRY event_owner record_event(const stream_handle& stream) {
  return with_stream(stream, "recording an event", [](const resolved_stream& self) {
    owned_event recorded = make_event(*self.context, CU_EVENT_DEFAULT);
    self.record(recorded);
    return event_owner{recorded.release(), self.context->context_for_events(), self.capturing};
  });
}

GPUFERRY_DETAIL_ENTRY void wait_for_event(const stream_handle& stream, cudaEvent_t earlier) {
  with_stream(stream, "waiting for an event", [earlier](const resolved_stream& self) {
    if (earlier == nullptr) {
      throw_invalid_argument("the event is null");
    }
    const context_guard guard{*self.context};
    driver().wait_event(self.handle, earlier, CU_EVENT_WAIT_DEFAULT);
  });
}

GPUFERRY_DETAIL_ENTRY void wait_for_stream(const stream_handle& stream,
                                           const stream_handle& earlier) {
  const owned_event reached =
      with_stream(earlier, "waiting for a stream", [](const resolved_stream& other) {
        owned_event recorded = make_event(*other.context);
        other.record(recorded);
        return recorded;
      });
  with_stream(stream, "waiting for a stream",
              [&](const resolved_stream& self) { self.wait(reached); });
}

GPUFERRY_DETAIL_ENTRY stream_handle legacy_stream_of(int device) {
  return {CU_STREAM_LEGACY, &process().contexts.primary(device)};
}

inline void require_queryable(const event_owner& event) {
  require_usable_process();
  static_cast<void>(event.get());
  if (event.captured()) {
    throw_invalid_argument(
        "gpuferry: an event recorded in a graph capture can only be waited for there");
  }
}

GPUFERRY_DETAIL_ENTRY bool query_event(const event_owner& event) try {
  require_queryable(event);
  const context_guard guard{event.context()};
  const relaxed_capture relaxed;
  return is_complete(driver().query_event.attempt(event.get()), "cuEventQuery");
} catch (const cuda_error&) {
  rethrow_from_wait("querying an event");
}

GPUFERRY_DETAIL_ENTRY void synchronize_event(const event_owner& event) try {
  require_queryable(event);
  const context_guard guard{event.context()};
  const relaxed_capture relaxed;
  driver().synchronize_event(event.get());
} catch (const cuda_error&) {
  rethrow_from_wait("synchronizing an event");
}

GPUFERRY_DETAIL_ENTRY double milliseconds_between(const event_owner& start,
                                                  const event_owner& end) {
  require_queryable(start);
  require_queryable(end);
  if (&start.context() != &end.context()) {
    throw_invalid_argument(
        "gpuferry: elapsed needs two events of one device, but got devices %d and %d",
        start.context().device, end.context().device);
  }
  synchronize_event(start);
  synchronize_event(end);
  const context_guard guard{start.context()};
  const relaxed_capture relaxed;
  float milliseconds = 0;
  driver().elapsed_time(&milliseconds, start.get(), end.get());
  return milliseconds;
}

GPUFERRY_DETAIL_ENTRY void destroy_event(cudaEvent_t handle, const cuda_context& context) noexcept {
  outside_callback([handle, &context] { const owned_event destroyed{handle, context}; });
}

}  // namespace GPUFERRY_NAMESPACE::detail
