#pragma once

/// \file
/// Device memory that may be destroyed while copies of it are in flight.

#include <gpuferry/version.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/api/any_resource.hpp>
#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// Owns uninitialised memory on one GPU.
///
/// It is move-only. Its constructor decides the kind: a plain buffer is allocated as by
/// `cudaMalloc`, a pool buffer as by `cudaMallocAsync`, and the third kind comes from your memory
/// resource.
///
/// **Members.** It also has `data()`, `size()`, `size_bytes()`, `empty()`, `subspan(offset)`,
/// `subspan(offset, count)`, `first(count)` and `as<U>()`, as a `device_span` does. `span()` gives
/// that span, and the buffer converts to it, also at a kernel launch.
///
/// **Lifetime.** The memory is freed only after the buffer's copies have completed. That holds for
/// copies on any stream, even one that has been destroyed, for copies made through a subspan or a
/// raw pointer into the buffer, and for graphs.
///
/// A plain buffer's memory also waits for all other work that was queued when it was destroyed, so
/// your own kernels and CUDA calls are safe. The other two kinds are reused in stream order, so
/// call `used_on` for your own work on another stream than that of the allocation.
///
/// **Destructor.** It does not wait for copies in flight. That of a large plain buffer checks
/// briefly whether its uses are over, and if so waits for the free, giving up after about a
/// millisecond if the GPU is busy. It can wait longer over `settings::release_threshold`, and with
/// a `memory_resource`. `resources.hpp` says when the memory goes back to CUDA.
///
/// **Throws.** The constructors throw `out_of_memory` if the GPU has no room, `invalid_argument` if
/// the size in bytes overflows, and `cuda_error` if CUDA reports another failure.
template <class T>
class device_buffer : public detail::basic_buffer<T, detail::space::device> {
  using base = detail::basic_buffer<T, detail::space::device>;

 public:
  /// An empty buffer, on no device.
  device_buffer() = default;

  /// Allocates a plain buffer of `size` elements, as `cudaMalloc` does.
  ///
  /// **Blocks** when it has to free other memory first, and in the other cases that `resources.hpp`
  /// lists.
  device_buffer(std::size_t size, gpuferry::device where)
      : base{detail::allocate_on_device(detail::checked_bytes(size, sizeof(T)), where.id())},
        device_{where.id()} {}

  /// Allocates a pool buffer of `size` elements in stream order, as `cudaMallocAsync` does.
  ///
  /// The memory comes from the library's own pool on the stream's device. Copies on any stream wait
  /// for the allocation by themselves. Before your kernel uses it on another stream, call
  /// `other.wait(stream)`. A buffer created during graph capture is ordinary memory, not a graph
  /// allocation.
  ///
  /// **Raw streams.** Your kernels may still be using a destroyed buffer that was allocated on a
  /// raw stream. So its memory returns to the pool at that stream's next allocation. Failing that,
  /// the library's thread soon waits for the device and takes it back. `reset(stream)` avoids the
  /// delay.
  ///
  /// **Blocks** when memory runs out, and for the first stream or buffer on a GPU. It also waits
  /// for the device if many such destroyed buffers, or much memory in them, have piled up. On a GPU
  /// without memory pools it uses `cudaMalloc`, or reuses a destroyed buffer of the same size in
  /// stream order. It may block there, since only allocations and `trim` then free memory.
  device_buffer(std::size_t size, stream_ref stream)
      : device_buffer{size, stream, stream.device().id()} {}

  /// Allocates `size` elements from your memory resource, in stream order.
  ///
  /// The resource must outlive the buffer. `memory_resource` says how it is held, and when the
  /// destructor blocks.
  ///
  /// **Throws** `invalid_argument` also if the stream is capturing a graph, or the resource returns
  /// host memory or another GPU's. A `std::bad_alloc` from the resource is rethrown as
  /// `out_of_memory`.
  template <memory_resource Resource>
  device_buffer(std::size_t size, stream_ref stream, Resource&& resource)
      : device_buffer{size, stream, stream.device().id(),
                      detail::hold_resource(std::forward<Resource>(resource))} {}

  /// Deleted, since a device number of 0 would be taken for the default stream. Pass
  /// `gpuferry::device{0}` or a stream.
  template <std::integral Number>
  device_buffer(std::size_t size, Number where) = delete;

  /// Deleted for the same reason.
  template <std::integral Number, memory_resource Resource>
  device_buffer(std::size_t size, Number where, Resource&& resource) = delete;

  /// Keeps the memory from being freed or reused while your own work on the stream, such as a
  /// kernel, uses it.
  ///
  /// For a `gpuferry::stream`, one call covers all work on it until the buffer is destroyed. For a
  /// raw stream it covers only the work queued so far, so call it after the launch. The stream that
  /// the buffer was allocated on needs no call.
  ///
  /// Work queued on the stream afterwards also waits for a pool buffer's allocation. The call does
  /// not block.
  ///
  /// **Throws** `invalid_argument` if the buffer has been moved from, and `cuda_error` if CUDA
  /// reports a failure.
  void used_on(stream_ref stream) const { this->memory().used_on(detail::handle_of(stream)); }

  /// Empties the buffer, and frees its memory in stream order.
  ///
  /// Use it for a buffer allocated on a raw stream, since the destructor cannot know whether that
  /// stream still exists. It blocks only if a memory resource's `deallocate` does. It throws in a
  /// host callback.
  ///
  /// **Throws** `cuda_error` if CUDA reports a failure; the buffer is unchanged then.
  void reset(stream_ref stream) { this->memory().reset(detail::handle_of(stream)); }

  /// The GPU that holds the memory.
  ///
  /// **Throws** `invalid_argument` if the buffer is default-constructed or has been moved from.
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
