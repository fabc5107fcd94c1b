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
  opaque_ptr<timeline_share> share;
  stream_handle stream;

  [[nodiscard]] stream_handle handle_of() const {
    if (share.get() == nullptr) {
      throw_invalid_argument("gpuferry: the stream has been moved from");
    }
    return stream;
  }
};

[[nodiscard]] stream_owner open_stream(int device);
[[nodiscard]] int device_of_stream(const stream_handle& stream);
void synchronize_stream(const stream_handle& stream);
[[nodiscard]] bool query_stream(const stream_handle& stream);
[[nodiscard]] event record_event(const stream_handle& stream);
void wait_for_event(const stream_handle& stream, cudaEvent_t earlier);
void wait_for_stream(const stream_handle& stream, const stream_handle& earlier);

/// What can be done with a stream, whether `Holder` owns or borrows it.
template <class Holder>
class adl_barrier::basic_stream {
 public:
  [[nodiscard]] cudaStream_t get() const { return handle_of(*this).handle; }

  [[nodiscard]] gpuferry::device device() const {
    return existing_device(device_of_stream(handle_of(*this)));
  }

  /// Blocks until all queued work has finished.
  void synchronize() const { synchronize_stream(handle_of(*this)); }

  /// Whether all queued work has finished.
  [[nodiscard]] bool ready() const { return query_stream(handle_of(*this)); }

  /// An event after the work queued so far.
  [[nodiscard]] event record() const { return record_event(handle_of(*this)); }

  /// Makes later work on this stream wait for the event, which may be of any device.
  void wait(const event& earlier) const { wait_for_event(handle_of(*this), earlier.get()); }

  /// Makes later work on this stream wait for the work now on the other.
  void wait(stream_ref other) const;

 protected:
  explicit basic_stream(Holder holder) noexcept : holder_{std::move(holder)} {}

 private:
  friend access;

  [[nodiscard]] stream_handle contents() const { return holder_.handle_of(); }

  Holder holder_;
};

}  // namespace detail

/// Owns a non-blocking stream. Destroying it does not block, and queued work still runs.
class stream : public detail::adl_barrier::basic_stream<detail::stream_owner> {
 public:
  explicit stream(gpuferry::device where) : basic_stream{detail::open_stream(where.id())} {}
};

/// Borrows a `stream`, a `cudaStream_t`, or anything that converts to one or returns one from
/// `get()` or `value()`. Stream 0 means what it means in the calling translation unit.
class stream_ref : public detail::adl_barrier::basic_stream<detail::stream_handle> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): this is a parameter type.
  stream_ref(const stream& owner) : basic_stream{detail::handle_of(owner)} {}

  template <detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(cudaStream_t raw) noexcept : basic_stream{detail::stream_handle::from(raw, Null)} {}

  template <detail::foreign_stream Other, detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(const Other& other)
      : basic_stream{detail::stream_handle::from(detail::raw_stream(other), Null)} {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend detail::access;

  explicit stream_ref(const detail::stream_handle& known) noexcept : basic_stream{known} {}
};

template <class Holder>
void detail::adl_barrier::basic_stream<Holder>::wait(stream_ref other) const {
  wait_for_stream(handle_of(*this), handle_of(other));
}

namespace detail {

/// Converts inside a template, with the meaning of stream 0 at its caller.
template <null_stream Null, class S>
[[nodiscard]] stream_ref to_stream_ref(const S& given) {
  if constexpr (own_stream<S>) {
    return access::make<stream_ref>(detail::handle_of(given));
  } else if constexpr (converts_to_stream<S> || foreign_stream<S>) {
    return access::make<stream_ref>(stream_handle::from(detail::raw_stream(given), Null));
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
