#pragma once

/// \file
/// The allocators, such as RMM's and CCCL's, that a `device_buffer` can take its memory from.

#include <gpuferry/version.hpp>

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace GPUFERRY_NAMESPACE {

namespace detail {

/// CCCL from 3.1, and RMM with it.
template <class R>
concept takes_stream_first = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate(stream, n, n) } -> std::same_as<void*>;
  resource.deallocate(stream, data, n, n);
};

/// Earlier CCCL, and RMM with it.
template <class R>
concept has_async_calls = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate_async(n, n, stream) } -> std::same_as<void*>;
  resource.deallocate_async(data, n, n, stream);
};

/// RMM's own first form.
template <class R>
concept takes_stream_last = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate(n, stream) } -> std::same_as<void*>;
  resource.deallocate(data, n, stream);
};

template <class R>
concept allocates_in_order = takes_stream_first<R> || has_async_calls<R> || takes_stream_last<R>;

template <class Pointer>
concept shared_pointer = requires(const Pointer& pointer) {
  pointer.use_count();
};

template <class Pointer>
concept resource_pointer = (std::is_pointer_v<Pointer> ||
                            shared_pointer<Pointer>)&&requires(const Pointer& pointer) {
  requires allocates_in_order<std::remove_reference_t<decltype(*pointer)>>;
};

}  // namespace detail

/// A stream-ordered memory resource, or a plain or shared pointer to one.
///
/// It has one of these calls, and the matching `deallocate`:
///
/// | Call | From |
/// | --- | --- |
/// | `allocate(stream, bytes, alignment)` | CCCL 3.1 and later, and RMM with it |
/// | `allocate_async(bytes, alignment, stream)` | Earlier CCCL, and RMM with it |
/// | `allocate(bytes, stream)` | RMM's original interface |
///
/// It must return managed memory, or memory on the stream's device. Another GPU reaches pool or
/// virtual memory directly only if its owner has granted access. A resource may suballocate from
/// another gpuferry buffer; a span made from a pointer is then tracked as part of the innermost
/// buffer that contains all of it.
///
/// **Ownership** depends on how you pass the resource:
///
/// - An lvalue or a pointer is borrowed. Two kinds are copied instead: an empty class, and a
///   type-erased reference such as a `resource_ref`.
/// - An rvalue is moved into the buffer. Pass any other kind of handle this way if the buffer will
///   outlive the handle.
/// - A `std::shared_ptr` is shared. This is required to capture the buffer in a graph, or to
///   destroy it while an MPI request is pending. The memory is then deallocated at a later
///   allocation or `trim()`.
///
/// From RMM 26.06, a pool or adaptor is a handle whose copies share one resource. A named handle is
/// borrowed like any other lvalue. To let a buffer keep the pool alive, pass a copy:
/// `rmm::mr::pool_memory_resource{pool}`.
///
/// **Lifetime.** The resource must outlive its buffers. A buffer's destructor calls `deallocate` at
/// once, on a stream that it has made wait for all the buffer's copies, including those on streams
/// since destroyed. The resource is not called after that, but the copies may still be running. So
/// synchronize before you destroy a pool or arena that releases its memory without waiting, as
/// `cudaFreeAsync` does. If a pool reuses the memory while those copies run, the stream of that
/// allocation waits for them.
///
/// A buffer that only borrows its resource, and is destroyed in a host callback, returns its memory
/// at that resource's next use, since the resource may be gone before then. Until then it counts as
/// `memory_report::awaiting_release`.
///
/// **Blocks.** The buffer's destructor and `reset` block whenever `deallocate` does. RMM's default
/// resource calls `cudaFree`, which waits for the device.
///
/// The destructor deallocates in stream order if the buffer was allocated on a `gpuferry::stream`
/// or a default stream. Any other `cudaStream_t` may have been destroyed by then, so the destructor
/// synchronizes the device; call `reset(stream)` first to avoid that. It also synchronizes the
/// device for another thread's per-thread default stream, and if a stream that used the buffer is
/// capturing a graph.
///
/// **Destroying a raw stream.** Synchronize it first if a pool has allocated or deallocated on it.
/// RMM's pool identifies a stream by its handle, so a new stream that got the same handle would
/// reuse the memory without waiting. A `gpuferry::stream` needs no such care: its CUDA stream is
/// kept until its work has completed, and is destroyed at a later allocation from a resource or at
/// `trim()`.
template <class R>
concept memory_resource = detail::allocates_in_order<std::remove_cvref_t<R>> ||
    detail::resource_pointer<std::remove_cvref_t<R>>;

}  // namespace GPUFERRY_NAMESPACE
