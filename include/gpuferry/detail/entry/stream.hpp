#pragma once

#include <memory>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry {

namespace detail {

struct timeline_share {
  std::shared_ptr<timeline> line;
};

GPUFERRY_DETAIL_ENTRY void dispose(timeline_share* share) noexcept {
  if (share->line.use_count() > 1 && may_clean_up()) {
    share->line->close();
  }
  delete share;
}

GPUFERRY_DETAIL_ENTRY stream_owner open_stream(int device) try {
  const context& home = process().contexts.primary(device);
  const auto line = std::make_shared<timeline>(home);
  stream_owner owner{{}, {line->owned_handle(), &home, line.get()}};
  owner.share = opaque{new timeline_share{line}};
  return owner;
} catch (const error&) {
  rethrow_from("making a stream on device %d", device);
}

GPUFERRY_DETAIL_ENTRY int device_of_stream(const borrowed_stream& stream) {
  return find_home(stream).device;
}

inline void require_not_capturing(const queue& stream) {
  if (stream.capturing) {
    refuse("the stream is capturing a graph, so its work has not started");
  }
}

GPUFERRY_DETAIL_ENTRY void synchronize_stream(const borrowed_stream& stream) {
  act_on(stream, "synchronizing a stream", [](const queue& self) {
    require_not_capturing(self);
    const ticket queued = self.owner != nullptr ? self.owner->end_stretch() : 0;
    self.synchronize();
    if (self.owner != nullptr) {
      self.owner->note_reached(queued);
    }
  });
}

GPUFERRY_DETAIL_ENTRY bool query_stream(const borrowed_stream& stream) {
  return act_on(stream, "querying a stream", [](const queue& self) {
    require_not_capturing(self);
    return is_complete(self.query(), "cuStreamQuery");
  });
}

GPUFERRY_DETAIL_ENTRY event record_event(const borrowed_stream& stream) {
  return act_on(stream, "recording an event", [](const queue& self) {
    owned_event recorded = make_event(*self.home, CU_EVENT_DEFAULT);
    self.record(recorded);
    return insider::make<event>(recorded.release(), *self.home, self.capturing);
  });
}

GPUFERRY_DETAIL_ENTRY void wait_for_event(const borrowed_stream& stream, cudaEvent_t earlier) {
  act_on(stream, "waiting for an event", [earlier](const queue& self) {
    const context_guard guard{*self.home};
    driver().wait_event(self.handle, earlier, CU_EVENT_WAIT_DEFAULT);
  });
}

GPUFERRY_DETAIL_ENTRY void wait_for_stream(const borrowed_stream& stream,
                                           const borrowed_stream& earlier) {
  const owned_event reached = act_on(earlier, "waiting for a stream", [](const queue& other) {
    owned_event recorded = make_event(*other.home);
    other.record(recorded);
    return recorded;
  });
  act_on(stream, "waiting for a stream", [&](const queue& self) { self.wait(reached); });
}

}  // namespace detail

GPUFERRY_DETAIL_ENTRY stream_ref default_stream(device where) {
  return detail::insider::make<stream_ref>(
      detail::borrowed_stream{CU_STREAM_LEGACY, &detail::process().contexts.primary(where.id())});
}

}  // namespace gpuferry
