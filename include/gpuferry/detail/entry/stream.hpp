#pragma once

#include <memory>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {

struct timeline_share {
  std::shared_ptr<stream_timeline> timeline;
};

GPUFERRY_DETAIL_ENTRY void dispose(timeline_share* share) noexcept {
  if (share->timeline.use_count() > 1 && may_clean_up()) {
    share->timeline->close();
  }
  delete share;
}

GPUFERRY_DETAIL_ENTRY stream_owner open_stream(int device) try {
  const cuda_context& context = process().contexts.primary(device);
  const auto timeline = std::make_shared<stream_timeline>(context);
  stream_owner owner{{}, {timeline->owned_handle(), &context, timeline.get()}};
  owner.share = opaque_ptr{new timeline_share{timeline}};
  return owner;
} catch (const error&) {
  rethrow_from("making a stream on device %d", device);
}

GPUFERRY_DETAIL_ENTRY int device_of_stream(const stream_handle& stream) {
  return find_context(stream).device;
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
    self.synchronize();
    if (self.owner != nullptr) {
      self.owner->set_reached(queued);
    }
  });
}

GPUFERRY_DETAIL_ENTRY bool query_stream(const stream_handle& stream) {
  return with_stream(stream, "querying a stream", [](const resolved_stream& self) {
    require_not_capturing(self);
    return is_complete(self.query(), "cuStreamQuery");
  });
}

GPUFERRY_DETAIL_ENTRY event record_event(const stream_handle& stream) {
  return with_stream(stream, "recording an event", [](const resolved_stream& self) {
    owned_event recorded = make_event(*self.context, CU_EVENT_DEFAULT);
    self.record(recorded);
    return access::make<event>(recorded.release(), *self.context, self.capturing);
  });
}

GPUFERRY_DETAIL_ENTRY void wait_for_event(const stream_handle& stream, cudaEvent_t earlier) {
  with_stream(stream, "waiting for an event", [earlier](const resolved_stream& self) {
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

}  // namespace detail

GPUFERRY_DETAIL_ENTRY stream_ref default_stream(device where) {
  return detail::access::make<stream_ref>(
      detail::stream_handle{CU_STREAM_LEGACY, &detail::process().contexts.primary(where.id())});
}

}  // namespace gpuferry
