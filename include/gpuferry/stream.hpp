#pragma once

/// \file
/// Streams: `stream` owns one, and `stream_ref` borrows any.
///
/// A stream that is passed in any way other than as a `gpuferry::stream` is called a raw stream.
/// The library cannot know when a raw stream is destroyed, which matters to `used_on` and to
/// buffers allocated on it.
///
/// Some copies run partly on auxiliary streams of the library. Those have the priority of your
/// stream, raw or not, also in collectives and MPI.

#include <gpuferry/version.hpp>

#include <utility>

#include <gpuferry/device.hpp>
#include <gpuferry/event.hpp>
#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE {

class stream_ref;

namespace detail {

/// The calls on a stream, whether `Holder` owns or borrows it. Each throws `invalid_argument` if
/// the stream has been moved from or its device was reset, and `cuda_error` if CUDA reports a
/// failure.
template <class Holder>
class adl_barrier::basic_stream {
 public:
  /// The CUDA handle.
  [[nodiscard]] cudaStream_t get() const { return handle_of(*this).handle; }

  /// The GPU that the stream belongs to.
  [[nodiscard]] gpuferry::device device() const {
    return existing_device(device_of_stream(handle_of(*this)));
  }

  /// Blocks until all queued work has finished. Throws `invalid_argument` during a graph capture.
  void synchronize() const { synchronize_stream(handle_of(*this)); }

  /// Whether all queued work has finished. Does not block, and throws as `synchronize` does.
  [[nodiscard]] bool ready() const { return query_stream(handle_of(*this)); }

  /// Records an event, with timing, after the work enqueued so far.
  [[nodiscard]] event record() const { return access::make<event>(record_event(handle_of(*this))); }

  /// Makes later work on this stream wait for the event, which may be of any device.
  void wait(const event& earlier) const { wait_for_event(handle_of(*this), earlier.get()); }

  /// The same for a `cudaEvent_t`, or a class that converts to one. A null event throws.
  template <converts_to_event Event>
  void wait(const Event& earlier) const {
    wait_for_event(handle_of(*this), earlier);
  }

  /// Makes later work on this stream wait for the work now on the other.
  void wait(stream_ref other) const;

 protected:
  explicit basic_stream(Holder holder) noexcept : holder_{std::move(holder)} {}

 private:
  friend access;

  [[nodiscard]] stream_handle contents() const { return holder_.get(); }

  Holder holder_;
};

}  // namespace detail

/// Owns a non-blocking stream.
///
/// Destroying it does not block, and queued work still runs. Creating the first stream or buffer on
/// a GPU waits for the work already queued there; see `resources.hpp`.
///
/// It has these members, as `stream_ref` does. Only `synchronize` blocks.
///
/// | Member | Meaning |
/// | --- | --- |
/// | `get()` | The `cudaStream_t` |
/// | `device()` | The GPU that the stream belongs to |
/// | `synchronize()` | Waits until all queued work has finished |
/// | `ready()` | Whether all queued work has finished |
/// | `record()` | Returns an `event`, with timing, after the work queued so far |
/// | `wait(event)` | Makes later work wait for an `event` or `cudaEvent_t` of any device |
/// | `wait(stream)` | Makes later work wait for the work now on the other stream |
///
/// **Throws.** Each throws `invalid_argument` if the stream has been moved from or its device was
/// reset, and `cuda_error` if CUDA reports a failure. `synchronize` and `ready` also throw
/// `invalid_argument` during a graph capture, and `wait` for a null event.
class stream : public detail::adl_barrier::basic_stream<detail::stream_owner> {
 public:
  /// Creates a stream in the device's primary context, and that context if need be.
  ///
  /// **Throws** `cuda_error` if CUDA cannot create either.
  explicit stream(gpuferry::device where) : stream{where, stream_priority::normal} {}

  /// The same with a priority, which the auxiliary streams of its copies have too.
  stream(gpuferry::device where, stream_priority level)
      : basic_stream{detail::open_stream(where.id(), level)} {}
};

/// Borrows a stream of any kind. It is the stream parameter of every call, and has the same members
/// as `stream`.
///
/// Stream 0 is the current device's default stream: the legacy one, or the per-thread one if the
/// calling file is compiled for that.
///
/// **Other contexts.** A raw stream may belong to a green context, or to one from `cuCtxCreate`.
/// Pinned memory, staging buffers and pool buffers always belong to the device's primary context,
/// which is created if need be, so they outlive your context. A buffer from a memory resource does
/// not: destroy it before its context. CUDA does not wait for a green context's work when you
/// destroy the context, and the library keeps tracking the copies there. It keeps about 100 bytes
/// for each context that it has seen. See `gpuferry.hpp` before calling `cuCtxDestroy`.
class stream_ref : public detail::adl_barrier::basic_stream<detail::stream_handle> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): this is a parameter type.
  /// Borrows a gpuferry stream.
  stream_ref(const stream& owner) : basic_stream{detail::handle_of(owner)} {}

  /// Borrows a CUDA stream.
  template <detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
  stream_ref(cudaStream_t raw) noexcept : basic_stream{detail::stream_handle::from(raw, Null)} {}

  /// Borrows another library's stream, such as a `cuda::stream_ref` or an `rmm::cuda_stream_view`:
  /// any class that converts to `cudaStream_t`, or returns one from `get()` or `value()`.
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
///
/// **Throws** `cuda_error` if the device's context cannot be created.
[[nodiscard]] inline stream_ref default_stream(device where) {
  return detail::access::make<stream_ref>(detail::legacy_stream_of(where.id()));
}

}  // namespace GPUFERRY_NAMESPACE
