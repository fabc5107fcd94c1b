#pragma once

#include <utility>

#include <gpuferry/detail/stream_handle.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/event.hpp>

namespace gpuferry {

class stream_ref;

namespace detail {

/// What can be done with a stream, whether `Holder` owns or borrows it.
template <class Holder>
class basic_stream {
 public:
  [[nodiscard]] cudaStream_t get() const { return borrow(*this).handle; }

  [[nodiscard]] gpuferry::device device() const {
    return gpuferry::device{existing_device{borrow(*this).find_home().device}};
  }

  /// Blocks until all queued work has finished.
  void synchronize() const {
    act("synchronizing a stream", [](const queue& self) {
      require_not_capturing(self);
      const ticket queued = self.owner != nullptr ? self.owner->end_stretch() : 0;
      self.synchronize();
      if (self.owner != nullptr) {
        self.owner->note_reached(queued);
      }
    });
  }

  /// Whether all queued work has finished.
  [[nodiscard]] bool ready() const {
    return act("querying a stream", [](const queue& self) {
      require_not_capturing(self);
      const context_guard guard{*self.home};
      const relaxed_capture relaxed;
      return is_complete(driver().query_stream.attempt(self.handle), "cuStreamQuery");
    });
  }

  /// An event after the work queued so far.
  [[nodiscard]] event record() const {
    return act("recording an event", [](const queue& self) {
      owned_event recorded = make_event(*self.home, CU_EVENT_DEFAULT);
      self.record(recorded);
      return event{std::move(recorded), self.capturing};
    });
  }

  /// Makes later work on this stream wait for the event, which may be of any device.
  void wait(const event& earlier) const {
    act("waiting for an event", [awaited = earlier.get()](const queue& self) {
      const context_guard guard{*self.home};
      driver().wait_event(self.handle, awaited, CU_EVENT_WAIT_DEFAULT);
    });
  }

  /// Makes later work on this stream wait for the work now on the other.
  void wait(stream_ref other) const;

  friend borrowed_stream borrow(const basic_stream& self) { return self.holder_.borrow(); }

 protected:
  explicit basic_stream(Holder holder) noexcept : holder_{std::move(holder)} {}

 private:
  template <class>
  friend class basic_stream;

  static void require_not_capturing(const queue& self) {
    if (self.capturing) {
      refuse("the stream is capturing a graph, so its work has not started");
    }
  }

  template <class Action>
  auto act(const char* operation, Action action) const {
    const borrowed_stream self = borrow(*this);
    require_usable_process();
    try {
      return action(*entered_stream{self});
    } catch (const error&) {
      rethrow_from_wait(operation);
    }
  }

  Holder holder_;
};

}  // namespace detail

/// Owns a non-blocking stream. Destroying it does not block, and queued work still runs.
class stream : public detail::basic_stream<detail::stream_owner> {
 public:
  explicit stream(gpuferry::device where) : basic_stream{open(where.id())} {}

 private:
  static detail::stream_owner open(int id) try {
    return detail::stream_owner{detail::process().contexts.primary(id)};
  } catch (const error&) {
    detail::rethrow_from("making a stream on device %d", id);
  }
};

/// Borrows a `stream`, a `cudaStream_t`, or anything that converts to one or returns one from
/// `get()`. Stream 0 means what it means in the calling translation unit.
class stream_ref : public detail::basic_stream<detail::borrowed_stream> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): this is a parameter type.
  stream_ref(const stream& owner) : basic_stream{borrow(owner)} {}

  template <detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(cudaStream_t raw) noexcept : basic_stream{detail::borrowed_stream::from(raw, Null)} {}

  template <detail::foreign_stream Other, detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(const Other& other)
      : basic_stream{detail::borrowed_stream::from(detail::raw_stream(other), Null)} {}
  // NOLINTEND(google-explicit-constructor)

  explicit stream_ref(const detail::borrowed_stream& known) noexcept : basic_stream{known} {}
};

template <class Holder>
void detail::basic_stream<Holder>::wait(stream_ref other) const {
  const owned_event reached = other.act("waiting for a stream", [](const queue& earlier) {
    owned_event recorded = make_event(*earlier.home);
    earlier.record(recorded);
    return recorded;
  });
  act("waiting for a stream", [&](const queue& self) { self.wait(reached); });
}

namespace detail {

/// Converts inside a template, with the meaning of stream 0 at its caller.
template <null_stream Null, class S>
[[nodiscard]] stream_ref to_stream_ref(const S& given) {
  if constexpr (own_stream<S>) {
    return stream_ref{borrow(given)};
  } else {
    return stream_ref{borrowed_stream::from(raw_stream(given), Null)};
  }
}

}  // namespace detail

/// The device's legacy default stream, whichever device is current.
[[nodiscard]] inline stream_ref default_stream(device where) {
  return stream_ref{
      detail::borrowed_stream{CU_STREAM_LEGACY, &detail::process().contexts.primary(where.id())}};
}

}  // namespace gpuferry
