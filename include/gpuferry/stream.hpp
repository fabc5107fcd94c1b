#pragma once

#include <utility>

#include <gpuferry/detail/arguments/borrowed_stream.hpp>
#include <gpuferry/detail/message.hpp>
#include <gpuferry/detail/opaque.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/event.hpp>

namespace gpuferry {

class stream_ref;

namespace detail {

/// The share that a `stream` has in its timeline.
struct timeline_share;
void dispose(timeline_share* share) noexcept;

/// A stream as a `stream` holds it.
struct stream_owner {
  opaque<timeline_share> share;
  borrowed_stream stream;

  [[nodiscard]] borrowed_stream borrow() const {
    if (share.get() == nullptr) {
      refuse("gpuferry: the stream has been moved from");
    }
    return stream;
  }
};

[[nodiscard]] stream_owner open_stream(int device);
[[nodiscard]] int device_of_stream(const borrowed_stream& stream);
void synchronize_stream(const borrowed_stream& stream);
[[nodiscard]] bool query_stream(const borrowed_stream& stream);
[[nodiscard]] event record_event(const borrowed_stream& stream);
void wait_for_event(const borrowed_stream& stream, cudaEvent_t earlier);
void wait_for_stream(const borrowed_stream& stream, const borrowed_stream& earlier);

/// What can be done with a stream, whether `Holder` owns or borrows it.
template <class Holder>
class exposed::basic_stream {
 public:
  [[nodiscard]] cudaStream_t get() const { return borrow(*this).handle; }

  [[nodiscard]] gpuferry::device device() const {
    return existing_device(device_of_stream(borrow(*this)));
  }

  /// Blocks until all queued work has finished.
  void synchronize() const { synchronize_stream(borrow(*this)); }

  /// Whether all queued work has finished.
  [[nodiscard]] bool ready() const { return query_stream(borrow(*this)); }

  /// An event after the work queued so far.
  [[nodiscard]] event record() const { return record_event(borrow(*this)); }

  /// Makes later work on this stream wait for the event, which may be of any device.
  void wait(const event& earlier) const { wait_for_event(borrow(*this), earlier.get()); }

  /// Makes later work on this stream wait for the work now on the other.
  void wait(stream_ref other) const;

 protected:
  explicit basic_stream(Holder holder) noexcept : holder_{std::move(holder)} {}

 private:
  friend insider;

  [[nodiscard]] borrowed_stream contents() const { return holder_.borrow(); }

  Holder holder_;
};

}  // namespace detail

/// Owns a non-blocking stream. Destroying it does not block, and queued work still runs.
class stream : public detail::exposed::basic_stream<detail::stream_owner> {
 public:
  explicit stream(gpuferry::device where) : basic_stream{detail::open_stream(where.id())} {}
};

/// Borrows a `stream`, a `cudaStream_t`, or anything that converts to one or returns one from
/// `get()` or `value()`. Stream 0 means what it means in the calling translation unit.
class stream_ref : public detail::exposed::basic_stream<detail::borrowed_stream> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): this is a parameter type.
  stream_ref(const stream& owner) : basic_stream{detail::borrow(owner)} {}

  template <detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(cudaStream_t raw) noexcept : basic_stream{detail::borrowed_stream::from(raw, Null)} {}

  template <detail::foreign_stream Other, detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(const Other& other)
      : basic_stream{detail::borrowed_stream::from(detail::raw_stream(other), Null)} {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend detail::insider;

  explicit stream_ref(const detail::borrowed_stream& known) noexcept : basic_stream{known} {}
};

template <class Holder>
void detail::exposed::basic_stream<Holder>::wait(stream_ref other) const {
  wait_for_stream(borrow(*this), borrow(other));
}

namespace detail {

/// Converts inside a template, with the meaning of stream 0 at its caller.
template <null_stream Null, class S>
[[nodiscard]] stream_ref to_stream_ref(const S& given) {
  if constexpr (own_stream<S>) {
    return insider::make<stream_ref>(detail::borrow(given));
  } else if constexpr (converts_to_stream<S> || foreign_stream<S>) {
    return insider::make<stream_ref>(borrowed_stream::from(detail::raw_stream(given), Null));
  } else {
    return given;
  }
}

}  // namespace detail

/// The device's legacy default stream, whichever device is current.
[[nodiscard]] stream_ref default_stream(device where);

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/stream.hpp>
#endif
