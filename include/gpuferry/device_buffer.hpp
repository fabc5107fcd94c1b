#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/arguments/any_resource.hpp>
#include <gpuferry/detail/basic_buffer.hpp>

namespace gpuferry {

namespace detail {

[[nodiscard]] storage device_storage(std::size_t bytes, int device);
[[nodiscard]] storage pooled_storage(std::size_t bytes, stream_ref stream, int device);
[[nodiscard]] storage resource_storage(std::size_t bytes, std::size_t element_alignment,
                                       stream_ref stream, opaque_ptr<any_resource> resource);

}  // namespace detail

/// Owns uninitialised memory on one GPU. It may be destroyed with copies in flight: the memory is
/// released once they are over.
template <class T>
class device_buffer : public detail::basic_buffer<T, detail::space::device> {
  using base = detail::basic_buffer<T, detail::space::device>;

 public:
  device_buffer() = default;

  /// Plain memory, as from cudaMalloc.
  device_buffer(std::size_t size, gpuferry::device where)
      : base{detail::device_storage(detail::checked_bytes(size, sizeof(T)), where.id())},
        device_{where.id()} {}

  /// From a pool on the stream's device, in the stream's order: quick, and does not block.
  device_buffer(std::size_t size, stream_ref stream)
      : device_buffer{size, stream, stream.device().id()} {}

  /// From your memory resource, in the stream's order. The resource must outlive the buffer, whose
  /// destructor is the last to call it; pass a `std::shared_ptr` to let graphs capture the buffer.
  /// The destructor and `reset` block whenever the resource's `deallocate` does. The destructor
  /// also waits for the device if the stream is a raw handle, or another thread's per-thread
  /// stream.
  template <memory_resource Resource>
  device_buffer(std::size_t size, stream_ref stream, Resource&& resource)
      : device_buffer{size, stream, stream.device().id(),
                      detail::hold_resource(std::forward<Resource>(resource))} {}

  /// A number would pass for the null stream; say `gpuferry::device{0}` or name a stream.
  template <std::integral Number>
  device_buffer(std::size_t size, Number where) = delete;

  template <std::integral Number, memory_resource Resource>
  device_buffer(std::size_t size, Number where, Resource&& resource) = delete;

  /// Empties the buffer, and releases its memory behind the work now on the stream. Name the raw
  /// stream that the buffer was made on: a destructor cannot know that it still exists. With a
  /// resource, let a raw stream drain before you destroy it: a pool may know it only by its handle.
  void reset(stream_ref stream) { this->memory().reset(stream); }

  /// Throws `invalid_argument` for a default-constructed buffer, which is on no device.
  [[nodiscard]] gpuferry::device device() const {
    if (this->memory().block() == nullptr && device_ < 0) {
      detail::throw_invalid_argument("gpuferry: a default-constructed buffer is on no device");
    }
    return detail::existing_device(device_);
  }

 private:
  device_buffer(std::size_t size, stream_ref stream, int device)
      : base{detail::pooled_storage(detail::checked_bytes(size, sizeof(T)), stream, device)},
        device_{device} {}

  device_buffer(std::size_t size, stream_ref stream, int device,
                detail::opaque_ptr<detail::any_resource> resource)
      : base{detail::resource_storage(detail::checked_bytes(size, sizeof(T)), alignof(T), stream,
                                      std::move(resource))},
        device_{device} {}

  int device_ = -1;
};

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/device_buffer.hpp>
#endif
