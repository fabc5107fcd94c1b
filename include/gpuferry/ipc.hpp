#pragma once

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

/// Plain bytes, `std::array<std::byte, 256>`, to send to another process by any means.
using handle = detail::handle_bytes;

/// Offers device memory to other processes: a `device_buffer(size, device)`, a part of one, or
/// memory from cudaMalloc. Const memory opens only as const.
///
/// A buffer may be destroyed at any time: its handles then fail to open, and its memory is freed
/// once every importer has closed it. Other memory is yours to keep until then.
/// @throws invalid_argument if CUDA cannot share the memory: that of the host, a pool or a
/// resource.
/// @throws error if /dev/shm cannot be used, and `cuda_error` if CUDA reports a failure.
template <copy_operand R>
[[nodiscard]] handle export_memory(R&& memory) {
  static_assert(!detail::temporary_owner<R>, "gpuferry: a temporary cannot be exported");
  using T = detail::element_t<R>;
  return detail::export_bytes(detail::refer_to<R>(memory), sizeof(T), std::is_const_v<T>);
}

/// Another process's memory, as a `device_span` that owns its mapping. It may be destroyed with
/// copies in flight; the mapping closes at a later allocation, import or `trim()`.
template <class T>
class imported_memory : public device_span<T> {
 public:
  imported_memory() = default;

  /// Maps the memory for one GPU. If it lives on another, the link is verified first. Throws
  /// `invalid_argument` if the handle is damaged, stale, of another element size or this process's
  /// own, or if that GPU cannot reach the memory.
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

  /// Keeps the mapping for your own work on the stream, as `device_buffer::used_on` does.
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

/// An event that any of several processes may record and wait for. A wait binds to the newest
/// record at the time of the call, so tell the other process after you have recorded. Either side
/// may destroy its object at any time.
class event {
 public:
  /// A new event, for `export_handle` to share.
  explicit event(device where) : event_{detail::make_ipc_event(where.id())} {}

  /// Opens another process's event. Throws `invalid_argument` if the handle is damaged, stale or
  /// this process's own.
  event(std::span<const std::byte> exported, device where)
      : event_{detail::open_ipc_event(exported, where.id())} {}

  /// Bytes with which another process can open the event.
  [[nodiscard]] handle export_handle() const { return detail::export_ipc_event(event_.get()); }

  /// Records the event on a stream. Throws `invalid_argument` if that is of another device, or
  /// capturing.
  void record(stream_ref stream) const {
    detail::record_ipc_event(event_.get(), detail::handle_of(stream));
  }

  /// Makes later work on a stream wait for the event. Throws `invalid_argument` if it is capturing.
  void wait_on(stream_ref stream) const {
    detail::wait_for_ipc_event(event_.get(), detail::handle_of(stream));
  }

  /// Whether the work before the newest record has finished. Throws `cuda_error` if it failed.
  [[nodiscard]] bool ready() const { return detail::query_ipc_event(event_.get()); }

  /// Blocks until the work before the newest record has finished. Throws `cuda_error` if it failed.
  void synchronize() const { detail::synchronize_ipc_event(event_.get()); }

 private:
  detail::opaque_ptr<detail::shared_event> event_;
};

}  // namespace GPUFERRY_NAMESPACE::ipc
