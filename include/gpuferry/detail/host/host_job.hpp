#pragma once

#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/host/host_memory.hpp>
#include <gpuferry/options.hpp>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace GPUFERRY_NAMESPACE::detail {

/// A counter that a stream and the host share. It only rises, and may wrap.
struct alignas(cache_line) counter : std::atomic<std::uint32_t> {
  counter() noexcept : std::atomic<std::uint32_t>{0} {}

  [[nodiscard]] bool has_reached(std::uint32_t value) const noexcept {
    return static_cast<std::int32_t>(load(std::memory_order_acquire) - value) >= 0;
  }

  void raise_to(std::uint32_t value) noexcept {
    std::uint32_t seen = load(std::memory_order_relaxed);
    while (static_cast<std::int32_t>(value - seen) > 0 &&
           !compare_exchange_weak(seen, value, std::memory_order_release)) {
    }
  }
};

/// How a job keeps step with a stream. Without counters, a job is free to run at once.
struct handshake {
  counter* stream_side = nullptr;
  counter* host_side = nullptr;
  std::uint32_t base = 0;  ///< Above every value that earlier jobs used on these counters.
  std::size_t lead = 0;    ///< How many chunks the host may be ahead of the stream.

  /// What the stream writes once it has done `chunks` chunks; 0 says that it has reached the copy.
  [[nodiscard]] std::uint32_t stream_value(std::size_t chunks) const noexcept {
    return base + 1 + static_cast<std::uint32_t>(chunks);
  }
  [[nodiscard]] std::uint32_t host_value(std::size_t chunks) const noexcept {
    return base + static_cast<std::uint32_t>(chunks);
  }
};

/// Polls on the CPU for a short while, which is quicker than being woken.
class spinner {
 public:
  /// False once `timeout` has passed since the first call after a `reset`.
  [[nodiscard]] bool has_time(std::chrono::microseconds timeout) noexcept {
    const auto now = steady_clock::now();
    if (!std::exchange(waiting_, true)) {
      since_ = now;
    }
    return now - since_ < timeout;
  }

  /// The same, and lets any other thread have the CPU, perhaps for a whole time slice.
  bool yield(std::chrono::microseconds timeout) noexcept {
    return has_time(timeout) && sched_yield() == 0;
  }

  /// The same, but keeps the CPU.
  bool pause(std::chrono::microseconds timeout) noexcept {
#if defined(__x86_64__)
    _mm_pause();  // NOLINT(portability-simd-intrinsics)
#endif
    return has_time(timeout);
  }

  void reset() noexcept { waiting_ = false; }
  [[nodiscard]] steady_clock::duration waited() const noexcept {
    return steady_clock::now() - since_;
  }

 private:
  steady_clock::time_point since_;
  bool waiting_ = false;
};

/// Names the stream that a job belongs to: its context, and CUDA's id for it.
using job_stream = std::pair<const void*, unsigned long long>;

/// The host's half of a transfer. Any thread may take the next slice once the stream allows it;
/// finished chunks are published in order. Only `fault` may call CUDA.
class host_job {
 public:
  host_job(const chunk_plan& chunking, std::size_t slice, const handshake& steps = {}) noexcept
      : chunking_{chunking},
        steps_{steps},
        slice_{std::min(slice, chunking.chunk)},
        slices_per_chunk_{ceil_div(chunking.chunk, slice_)},
        slices_{(chunking.count() - 1) * slices_per_chunk_ + slices_in(chunking.count() - 1)} {
    const std::size_t work = std::max(chunking.total, slices_ * tuning::smallest_slice);
    while (most_threads_ < slices_ &&
           most_threads_ * most_threads_ < work / tuning::bytes_for_one_thread) {
      ++most_threads_;
    }
    least_threads_ = steps.stream_side == nullptr
                         ? most_threads_
                         : std::min(most_threads_, tuning::threads_for_link +
                                                       work / tuning::bytes_for_another_thread);
  }

  host_job(const host_job&) = delete;
  host_job& operator=(const host_job&) = delete;
  virtual ~host_job() = default;

  // Set before the job is submitted.
  gpuferry::priority priority = gpuferry::priority::normal;
  job_stream stream{};

  std::shared_ptr<host_job> next_in_queue;  ///< Guarded by the worker pool.

  /// Does one slice if any is ready, and says whether it did. Just before, it tells `on_claim` how
  /// many more are ready.
  template <class OnClaim>
  bool step(OnClaim on_claim) noexcept {
    if (stopped_) {
      // Releasing the waits any earlier would also release those of a job ahead in the queue.
      if (!finished_ && running_ == 0 && has_started()) {
        release_stream();
      }
      return false;
    }
    const std::size_t allowed = slices_allowed();
    std::size_t index = next_.load(std::memory_order_relaxed);
    do {
      if (index >= allowed) {
        return false;
      }
    } while (!next_.compare_exchange_weak(index, index + 1, std::memory_order_relaxed));
    on_claim(allowed - index - 1);
    run_slice(index);
    return true;
  }

  /// Ends all access to the caller's memory. The stream's waits are released when it gets there.
  [[gnu::noinline]] void stop() noexcept {
    stopped_ = true;
    while (running_ != 0) {
      sched_yield();
    }
  }

  /// Stops a job whose stream will never get there, and records why.
  void abandon(int cuda_code) noexcept {
    if (!finished_) {
      failure_ = cuda_code;  // First, since any thread may finish a job that is stopped.
      stop();
      release_stream();
    }
  }

  /// Ends a job of which the stream has been told nothing.
  void cancel() noexcept {
    const std::lock_guard lock{mutex_};
    stopped_ = finished_ = true;
    done_.notify_all();
  }

  void wait_until_finished() noexcept {
    std::unique_lock lock{mutex_};
    while (!finished_) {
      done_.wait(lock);
    }
  }

  [[nodiscard]] bool finished() const noexcept { return finished_; }
  [[nodiscard]] steady_clock::time_point born() const noexcept { return born_; }
  [[nodiscard]] int failure() const noexcept { return failure_; }

  /// How many threads the job is worth, at the rate that they have had so far.
  [[nodiscard]] std::size_t threads() const noexcept {
    const std::size_t bytes = timed_bytes_;
    return bytes == 0 ? least_threads_
                      : std::clamp(ceil_div(tuning::link_bytes_per_nanosecond * timed_ns_, bytes),
                                   least_threads_, most_threads_);
  }

  [[nodiscard]] std::size_t slices_left() const noexcept { return slices_ - next_; }

  /// Whether the stream has reached the job.
  [[nodiscard]] bool has_started() const noexcept {
    return steps_.stream_side == nullptr || steps_.stream_side->has_reached(steps_.stream_value(0));
  }

  /// Such jobs can only run in the order in which they were submitted.
  [[nodiscard]] bool shares_counters_with(const host_job& other) const noexcept {
    return steps_.stream_side != nullptr && steps_.stream_side == other.steps_.stream_side;
  }

  /// Whether the job has still to write any of this host memory.
  [[nodiscard]] virtual bool writes(const address_range& /*memory*/) const noexcept {
    return false;
  }

  /// Whether others can see what it writes, even after the process has ended.
  [[nodiscard]] virtual bool writes_shared_memory() const noexcept { return false; }

  /// The CUDA error that has killed the job's stream, or 0.
  [[nodiscard]] virtual int fault() const noexcept { return 0; }

 protected:
  [[nodiscard]] const chunk_plan& chunking() const noexcept { return chunking_; }
  [[nodiscard]] const handshake& steps() const noexcept { return steps_; }

  /// Whether the slices so far have been as slow as page faults make them.
  [[nodiscard]] bool seems_to_fault() const noexcept {
    return timed_ns_ * tuning::faulting_bytes_per_nanosecond > timed_bytes_;
  }

  /// Handles `bytes` from `offset` in the transfer, which lie at `slot_offset` in the slots.
  virtual void process(std::size_t offset, std::size_t slot_offset, std::size_t bytes) noexcept = 0;

 private:
  [[nodiscard]] std::size_t slices_in(std::size_t chunk) const noexcept {
    return ceil_div(chunking_.size_of(chunk), slice_);
  }

  /// How many slices, from the first, the stream's progress allows.
  [[nodiscard]] std::size_t slices_allowed() const noexcept {
    if (steps_.stream_side == nullptr) {
      return slices_;
    }
    const auto chunks_done = static_cast<std::int32_t>(
        steps_.stream_side->load(std::memory_order_acquire) - steps_.stream_value(0));
    return chunks_done < 0
               ? 0
               : std::min(slices_, (static_cast<std::size_t>(chunks_done) + steps_.lead) *
                                       slices_per_chunk_);
  }

  void run_slice(std::size_t index) noexcept {
    const std::size_t chunk = index / slices_per_chunk_;
    const std::size_t within = index % slices_per_chunk_ * slice_;
    ++running_;
    if (!stopped_) {
      const std::size_t bytes = std::min(slice_, chunking_.size_of(chunk) - within);
      const bool timed = least_threads_ != most_threads_;
      const auto began = timed ? steady_clock::now() : steady_clock::time_point{};
      process(chunking_.offset_of(chunk) + within, chunking_.slot_offset_of(chunk) + within, bytes);
      if (timed) {
        timed_bytes_ += bytes;
        timed_ns_ +=
            static_cast<std::size_t>(std::chrono::nanoseconds{steady_clock::now() - began}.count());
      }
      if (++slices_done_[chunking_.slot_of(chunk)] == slices_in(chunk)) {
        publish();
      }
    }
    --running_;
  }

  void publish() noexcept {
    const std::lock_guard lock{mutex_};
    while (published_ < chunking_.count() &&
           slices_done_[chunking_.slot_of(published_)] == slices_in(published_)) {
      slices_done_[chunking_.slot_of(published_++)] = 0;
    }
    announce();
  }

  void release_stream() noexcept {
    const std::lock_guard lock{mutex_};
    published_ = chunking_.count();
    announce();
  }

  [[gnu::noinline]] void announce() noexcept {
    if (steps_.host_side != nullptr) {
      steps_.host_side->raise_to(steps_.host_value(published_));
    }
    if (published_ == chunking_.count()) {
      finished_ = true;
      done_.notify_all();
    }
  }

  const chunk_plan chunking_;
  const handshake steps_;
  const std::size_t slice_;
  const std::size_t slices_per_chunk_;
  const std::size_t slices_;
  std::size_t most_threads_ = 1;
  std::size_t least_threads_ = 1;
  const steady_clock::time_point born_ = steady_clock::now();

  std::atomic<std::size_t> next_{0};
  std::atomic<int> running_{0};
  std::atomic<std::size_t> timed_bytes_{0};
  std::atomic<std::size_t> timed_ns_{0};
  std::array<std::atomic<std::size_t>, chunk_plan::max_slots> slices_done_{};
  std::atomic<bool> stopped_{false};
  std::atomic<bool> finished_{false};
  std::atomic<int> failure_{0};

  std::mutex mutex_;
  std::condition_variable done_;
  std::size_t published_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
