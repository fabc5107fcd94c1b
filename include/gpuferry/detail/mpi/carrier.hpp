#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include <gpuferry/detail/mpi/limits.hpp>
#include <gpuferry/detail/paths/direct.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail::ranks {

/// A private stream with an event for each slot, and pinned memory if the budget allows. The host
/// asks the events how far the stream is, so no stream ever waits for MPI.
class carrier {
 public:
  carrier(const context& gpu, std::size_t pinned_bytes)
      : ring_{borrow(gpu, pinned_bytes)}, lane_{&ring_->lane_on(gpu, 0)} {}

  carrier(const carrier&) = delete;
  carrier& operator=(const carrier&) = delete;
  ~carrier() { settle(); }

  [[nodiscard]] std::size_t capacity() const noexcept { return ring_->capacity(); }
  [[nodiscard]] std::byte* pinned() const noexcept { return ring_->data(); }
  [[nodiscard]] queue stream() const noexcept {
    return {lane_->stream.get(), &lane_->stream.home()};
  }

  /// Runs `enqueue(on)`, and marks the slot behind it. `on` is of this carrier's context.
  template <class Enqueue>
  void run(std::size_t slot, const queue& on, Enqueue enqueue) {
    try {
      enqueue(on);
      on.record(lane_->slot_done[slot]);
    } catch (const error&) {
      insist([&] { return drain(on.handle, *on.home); });
      throw;
    }
    pending_ |= 1U << slot;
  }

  [[nodiscard]] bool has_passed(std::size_t slot) {
    if (!is_complete(query(lane_->slot_done[slot]), "cuEventQuery")) {
      return false;
    }
    pending_ &= ~(1U << slot);
    return true;
  }

  /// Blocks until nothing that was queued here is still running.
  void settle() noexcept {
    for (std::size_t slot = 0; pending_ != 0; ++slot, pending_ >>= 1) {
      const owned_event& done = lane_->slot_done[slot];
      if ((pending_ & 1U) != 0 && done.home().alive()) {
        const context_guard guard{done.home()};
        const relaxed_capture relaxed;
        insist([&] { return driver().synchronize_event.attempt(done.get()); });
      }
    }
  }

 private:
  static_assert(limits::slots <= chunking::most_slots);

  /// Two failed waits in a row mean a dead context, in which nothing runs any more.
  template <class Wait>
  static void insist(Wait wait) noexcept {
    if (wait() != CUDA_SUCCESS) {
      wait();
    }
  }

  static staging_pool::lease borrow(const context& gpu, std::size_t bytes) {
    staging_pool& pool = process().staging;
    staging_pool::lease ring;
    if (bytes != 0) {
      ring = bytes <= limits::small_message ? pool.borrow_table(bytes, gpu)
                                            : pool.borrow(bytes, nullptr, gpu);
    }
    if (!ring && !(ring = pool.borrow(0, nullptr, gpu))) {
      throw std::bad_alloc{};
    }
    return ring;
  }

  staging_pool::lease ring_;
  lane* lane_;
  unsigned pending_ = 0;  ///< A bit for each slot whose event is not known to have passed.
};

/// Host memory for the chunks in flight: a carrier's, or else one chunk of pageable memory, which
/// is slow but always to be had.
class host_slots {
 public:
  host_slots() = default;

  host_slots(std::size_t chunk_bytes, const carrier* pinned) : chunk_bytes_{chunk_bytes} {
    if (pinned != nullptr && chunk_bytes != 0 && pinned->capacity() >= chunk_bytes) {
      data_ = pinned->pinned();
      count_ = std::min(pinned->capacity() / chunk_bytes, limits::slots);
    } else {
      // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would write every byte.
      pageable_ = std::make_unique_for_overwrite<std::byte[]>(chunk_bytes);
      data_ = pageable_.get();
    }
  }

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

}  // namespace gpuferry::detail::ranks
