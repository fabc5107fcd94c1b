#pragma once

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/api/any_resource.hpp>
#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns uninitialised memory on one GPU. It may be destroyed with copies in flight: the memory is
/// freed once they are over.
///
/// The constructors take a size in elements. They throw `out_of_memory` if the GPU has no room,
/// `invalid_argument` if the size overflows, and `cuda_error` for any other failure of CUDA's.
template <class T>
class device_buffer : public detail::basic_buffer<T, detail::space::device> {
  using base = detail::basic_buffer<T, detail::space::device>;

 public:
  device_buffer() = default;

  /// Allocates as cudaMalloc does. It may block, when it has to free the memory of destroyed
  /// buffers first.
  device_buffer(std::size_t size, gpuferry::device where)
      : base{detail::allocate_on_device(detail::checked_bytes(size, sizeof(T)), where.id())},
        device_{where.id()} {}

  /// Allocates from a pool on the stream's device, in stream order, as cudaMallocAsync does.
  device_buffer(std::size_t size, stream_ref stream)
      : device_buffer{size, stream, stream.device().id()} {}

  /// Allocates from your memory resource, in stream order. The resource must outlive the buffer,
  /// whose destructor is the last to call it; pass a `std::shared_ptr` to let graphs capture the
  /// buffer.
  ///
  /// The destructor and `reset` block whenever the resource's `deallocate` does. The destructor
  /// also waits for the device if the stream is a raw handle, or another thread's per-thread
  /// stream.
  /// @throws invalid_argument also if the stream is capturing, or the resource gives host memory or
  /// another GPU's.
  template <memory_resource Resource>
  device_buffer(std::size_t size, stream_ref stream, Resource&& resource)
      : device_buffer{size, stream, stream.device().id(),
                      detail::hold_resource(std::forward<Resource>(resource))} {}

  /// A number would pass for the null stream; say `gpuferry::device{0}` or name a stream.
  template <std::integral Number>
  device_buffer(std::size_t size, Number where) = delete;

  template <std::integral Number, memory_resource Resource>
  device_buffer(std::size_t size, Number where, Resource&& resource) = delete;

  /// Keeps the memory from being freed under your own work on the stream, such as a kernel. A
  /// `gpuferry::stream` counts until the buffer is destroyed. A raw handle counts for the work
  /// enqueued so far, so call this after the launch. Work enqueued on the stream afterwards also
  /// waits for a pool buffer's allocation.
  /// @throws invalid_argument if the buffer has been moved from.
  /// @throws cuda_error if CUDA reports a failure.
  void used_on(stream_ref stream) const { this->memory().used_on(detail::handle_of(stream)); }

  /// Empties the buffer, and frees its memory in stream order. Use it for a
  /// buffer made on a raw stream, since the destructor cannot know that the stream still exists.
  /// With a resource, let a raw stream finish before you destroy it: a pool may know it only by its
  /// handle.
  /// @throws cuda_error if CUDA reports a failure; the buffer is unchanged then.
  void reset(stream_ref stream) { this->memory().reset(detail::handle_of(stream)); }

  /// The GPU that holds the memory.
  /// @throws invalid_argument if the buffer is default-constructed or has been moved from.
  [[nodiscard]] gpuferry::device device() const {
    if (this->memory().alloc() == nullptr && device_ < 0) {
      detail::throw_invalid_argument("gpuferry: a default-constructed buffer is on no device");
    }
    return detail::existing_device(device_);
  }

 private:
  device_buffer(std::size_t size, stream_ref stream, int device)
      : base{detail::allocate_from_pool(detail::checked_bytes(size, sizeof(T)),
                                        detail::handle_of(stream), device)},
        device_{device} {}

  device_buffer(std::size_t size, stream_ref stream, int device,
                detail::opaque_ptr<detail::any_resource> resource)
      : base{detail::allocate_from_resource(detail::checked_bytes(size, sizeof(T)), alignof(T),
                                            detail::handle_of(stream), std::move(resource))},
        device_{device} {}

  int device_ = -1;
};

}  // namespace GPUFERRY_NAMESPACE
