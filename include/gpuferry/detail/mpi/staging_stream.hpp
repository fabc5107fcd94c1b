#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include <gpuferry/detail/mpi/protocol.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Uploads from pinned memory. Where ranks outnumber GPUs, it makes a little data a 2D copy of two
/// rows, which the copy engine runs without waiting for this process's time slice.
inline void upload_staged(std::byte* dst, const std::byte* src, std::size_t bytes,
                          int ranks_on_machine, const resolved_stream& stream) {
  if (bytes < 2 || bytes >= limits::uploaded_by_kernel_below ||
      ranks_on_machine <= driver().device_count) {
    return upload(dst, src, bytes, stream);
  }
  const context_guard guard{*stream.context};
  const auto upload_rows = [&](std::size_t offset, std::size_t width) {
    CUDA_MEMCPY2D request{};
    request.dstMemoryType = request.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    request.dstDevice = device_address(dst + offset);
    request.srcDevice = device_address(src + offset);
    request.dstPitch = request.srcPitch = request.WidthInBytes = width;
    request.Height = 2;
    driver().copy_2d(&request, stream.handle);
  };
  upload_rows(0, bytes / 2);
  if (bytes % 2 != 0) {
    upload_rows(bytes - 2, 1);
  }
}

/// A private stream with an event for each slot, and pinned memory if the budget allows. The host
/// asks the events how far the stream is, so no stream ever waits for MPI.
class staging_stream {
 public:
  staging_stream(const cuda_context& gpu, std::size_t pinned_bytes, int cuda_priority = 0)
      : pinned_{pinned_bytes != 0 ? work_.staging(pinned_bytes, gpu) : nullptr},
        aux_stream_{&work_.state().aux_stream_on(gpu, 0, cuda_priority)} {}

  staging_stream(const staging_stream&) = delete;
  staging_stream& operator=(const staging_stream&) = delete;
  ~staging_stream() { wait_until_idle(); }

  [[nodiscard]] std::size_t capacity() const noexcept {
    return pinned_ != nullptr ? pinned_->bytes() : 0;
  }
  [[nodiscard]] std::byte* pinned() const noexcept { return pinned_->data(); }
  [[nodiscard]] resolved_stream stream() const noexcept {
    return {aux_stream_->stream.get(), &aux_stream_->stream.context()};
  }

  /// Runs `enqueue(on)`, and marks the slot behind it. `on` is of this staging stream's context.
  template <class Enqueue>
  void run(std::size_t slot, const resolved_stream& on, Enqueue enqueue) {
    try {
      enqueue(on);
      on.record(aux_stream_->slot_done[slot]);
    } catch (const error&) {
      retry_once([&] { return drain(on.handle, *on.context); });
      throw;
    }
    pending_ |= 1U << slot;
    is_just_queued_ = true;
  }

  /// It does not ask CUDA straight after `run`, which would nearly always be in vain.
  [[nodiscard]] bool has_passed(std::size_t slot) {
    if (std::exchange(is_just_queued_, false) ||
        !is_complete(query(aux_stream_->slot_done[slot]), "cuEventQuery")) {
      return false;
    }
    pending_ &= ~(1U << slot);
    return true;
  }

  /// Blocks until nothing that was queued here is still running.
  void wait_until_idle() noexcept {
    for (std::size_t slot = 0; pending_ != 0; ++slot, pending_ >>= 1) {
      const owned_event& done = aux_stream_->slot_done[slot];
      if ((pending_ & 1U) != 0 && done.context().alive()) {
        const context_guard guard{done.context()};
        const relaxed_capture relaxed;
        retry_once([&] { return driver().synchronize_event.attempt(done.get()); });
      }
    }
  }

 private:
  static_assert(limits::slots <= chunk_plan::max_slots);

  /// Two failed waits in a row mean a dead context, in which nothing runs any more.
  template <class Wait>
  static void retry_once(Wait wait) noexcept {
    if (wait() != CUDA_SUCCESS) {
      wait();
    }
  }

  workspace work_{process().staging, nullptr};
  const chunk_run* pinned_;
  aux_stream* aux_stream_;
  bool is_just_queued_ = false;
  unsigned pending_ = 0;  ///< A bit for each slot whose event is not known to have passed.
};

/// Host memory for the chunks in flight: the sender's shared memory, a staging stream's, or else
/// one chunk of pageable memory, which is slow but always to be had.
class host_slots {
 public:
  host_slots() = default;

  host_slots(std::size_t chunk_bytes, std::byte* shared) noexcept
      : data_{shared}, chunk_bytes_{chunk_bytes}, count_{limits::slots} {}

  host_slots(std::size_t chunk_bytes, const staging_stream* pinned) : chunk_bytes_{chunk_bytes} {
    if (pinned != nullptr && chunk_bytes != 0 && pinned->capacity() >= chunk_bytes) {
      data_ = pinned->pinned();
      count_ = std::min(pinned->capacity() / chunk_bytes, limits::slots);
    } else {
      // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would write every byte.
      pageable_ = std::make_unique_for_overwrite<std::byte[]>(chunk_bytes);
      data_ = pageable_.get();
    }
  }

  [[nodiscard]] bool is_pageable() const noexcept { return pageable_ != nullptr; }
  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] std::byte* at(std::size_t slot) const noexcept {
    return data_ + slot * chunk_bytes_;
  }

 private:
  std::unique_ptr<std::byte[]> pageable_;  // NOLINT(modernize-avoid-c-arrays)
  std::byte* data_ = nullptr;
  std::size_t chunk_bytes_ = 0;
  std::size_t count_ = 1;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
