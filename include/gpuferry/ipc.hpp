#pragma once

/// \file
/// Shares device memory and events between the processes of one machine, over CUDA IPC.
///
/// One process exports memory or an event as a `handle`, and sends that to another by any means,
/// such as a pipe, a file or MPI. `gpuferry.hpp` does not include this header.
///
/// **Lifetime.** Either side may destroy its buffer, import or event at any time, even with copies
/// in flight. The exporter must not exit or reset its GPU before the importers' copies have
/// completed.
///
/// **Users and containers.** Processes track each other's mappings with locks on one empty file,
/// `/dev/shm/gpuferry-leases-<uid>`. So they must run as the same user, and containers must share
/// `/dev/shm`.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/ipc/ipc_entry_points.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/stream.hpp>

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/ipc/ipc_calls.hpp>
#endif

/// Device memory and events shared between the processes of one user on one machine.
namespace GPUFERRY_NAMESPACE::ipc {

/// Names exported memory or an event: a `std::array<std::byte, 256>` to send to another process.
///
/// It carries a format version, and is valid only while the exporting process lives.
using handle = detail::handle_bytes;

/// Returns a handle with which other processes can map this device memory.
///
/// The memory is a `device_buffer(n, device)`, memory from `cudaMalloc`, or any part of either.
/// Memory exported as const opens only as const.
///
/// **Trust.** CUDA maps whole allocations, and packs those under 2 MiB together. An importer can
/// therefore reach more than you exported, so export only to processes that you trust.
///
/// **Lifetime.** A buffer may be destroyed at any time. Its handles then fail to open, and its
/// memory is freed once every importer has unmapped it. An allocation that needs the room waits up
/// to a second for them, and then throws an `out_of_memory` that says so. Memory from your own
/// `cudaMalloc` you must keep until the importers have unmapped it.
///
/// **Blocks** the first time on a GPU, to upload 2 MiB of test data with which importers verify
/// their links. That memory stays allocated.
///
/// **Throws**
///
/// - `invalid_argument` for pool, managed or host memory, which CUDA cannot share this way, and for
///   a buffer from a memory resource.
/// - `error` if `/dev/shm` cannot be used.
/// - `cuda_error` if CUDA reports a failure.
template <copy_operand R>
[[nodiscard]] handle export_memory(R&& memory) {
  static_assert(!detail::temporary_owner<R>, "gpuferry: a temporary cannot be exported");
  using T = detail::element_t<R>;
  return detail::export_bytes(detail::refer_to<R>(memory), sizeof(T), std::is_const_v<T>);
}

/// Another process's device memory, as a `device_span` that owns its mapping.
///
/// It may be destroyed with copies in flight, and the destructor does not block. The memory is
/// unmapped later: at this process's next `device_buffer(n, device)`, pinned allocation, import or
/// `trim()`, or when it exits. Unmapping waits as `cudaFree` does.
///
/// A copy between an import and a GPU other than the one that it was opened for is staged through
/// the host. A batch that crosses a link to imported memory uses the copy engine, not a kernel.
template <class T>
class imported_memory : public device_span<T> {
 public:
  /// Makes an empty span that maps nothing.
  imported_memory() = default;

  /// Maps the memory of a handle from `export_memory`, for the GPU `where`.
  ///
  /// If the memory is on another GPU, the link between the two is verified first. If there is no
  /// working link, open it for the GPU that holds the memory instead, and `copy` will stage it
  /// through the host.
  ///
  /// **Blocks** to verify a link, and as `cudaFree` does when it unmaps imports that were destroyed
  /// earlier.
  ///
  /// **Throws** `invalid_argument` if the handle is corrupt or stale, is that of an event, has
  /// another element size, is const while `T` is not, or was exported by this process; or if
  /// `where` has no working link to the memory.
  imported_memory(std::span<const std::byte> exported, gpuferry::device where)
      : imported_memory{detail::import_bytes(exported, sizeof(T), std::is_const_v<T>, where.id())} {
  }

  imported_memory(imported_memory&& other) noexcept
      : device_span<T>{std::exchange(other.view(), {})}, alloc_{std::move(other.alloc_)} {}

  imported_memory& operator=(imported_memory&& other) noexcept {
    view() = std::exchange(other.view(), {});
    alloc_ = std::move(other.alloc_);
    return *this;
  }

  /// Keeps the mapping until your own work on the stream is over, as `device_buffer::used_on` does.
  void used_on(stream_ref stream) const {
    if (alloc_.get() != nullptr) {
      detail::record_stream(*alloc_.get(), detail::handle_of(stream));
    }
  }

 private:
  explicit imported_memory(detail::imported_bytes part) noexcept
      : device_span<T>{reinterpret_cast<T*>(part.data), part.bytes / sizeof(T), part.mapping.get()},
        alloc_{std::move(part.mapping)} {}

  device_span<T>& view() noexcept { return *this; }

  detail::opaque_ptr<detail::allocation> alloc_;
};

/// An event that any of several processes may record and wait for.
///
/// As with `cudaStreamWaitEvent`, a wait is for the latest `record` at the time of the call, so
/// notify the other process only after you have recorded. Either side may destroy its object at any
/// time, and the destructor does not block.
class event {
 public:
  /// Creates an event on a GPU, for `export_handle` to share.
  explicit event(device where) : event_{detail::make_ipc_event(where.id())} {}

  /// Opens another process's event, for the GPU `where`.
  ///
  /// **Throws** `invalid_argument` if the handle is corrupt or stale, is that of memory, or was
  /// exported by this process.
  event(std::span<const std::byte> exported, device where)
      : event_{detail::open_ipc_event(exported, where.id())} {}

  /// Returns a handle with which another process can open the event.
  [[nodiscard]] handle export_handle() const { return detail::export_ipc_event(event_.get()); }

  /// Records the event on a stream.
  ///
  /// **Throws** `invalid_argument` if the stream is on another GPU, or is capturing a graph.
  void record(stream_ref stream) const {
    detail::record_ipc_event(event_.get(), detail::handle_of(stream));
  }

  /// Makes later work on a stream wait for the event's latest record.
  ///
  /// **Throws** `invalid_argument` if the stream is capturing a graph.
  void wait_on(stream_ref stream) const {
    detail::wait_for_ipc_event(event_.get(), detail::handle_of(stream));
  }

  /// Returns whether the work before the latest record has completed.
  ///
  /// **Throws** `cuda_error` if that work failed.
  [[nodiscard]] bool ready() const { return detail::query_ipc_event(event_.get()); }

  /// Blocks until the work before the latest record has completed.
  ///
  /// **Throws** `cuda_error` if that work failed.
  void synchronize() const { detail::synchronize_ipc_event(event_.get()); }

 private:
  detail::opaque_ptr<detail::shared_event> event_;
};

}  // namespace GPUFERRY_NAMESPACE::ipc
