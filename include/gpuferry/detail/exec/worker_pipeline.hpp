#pragma once

#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <gpuferry/detail/exec/host_copy.hpp>
#include <gpuferry/detail/exec/pipeline.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The stream's stage of a pipeline whose other stage is the worker threads. The two keep step by
/// counters in pinned memory, which the stream writes and waits on: itself, or where it cannot,
/// through host functions. The stream's context must be current.
class counter_stage final : public pipeline_stage {
 public:
  counter_stage(const handshake& steps, const copy_layout& layout, launch_context& launch)
      : steps_{steps}, layout_{&layout}, launch_{&launch} {
    driver().host_device_pointer(&stream_side_, steps.stream_side, 0);
    host_side_ = stream_side_ + (address_of(steps.host_side) - address_of(steps.stream_side));
  }

  /// Tells the workers that the stream has reached the copy.
  void signal_start() noexcept { write_counter(0); }

  [[nodiscard]] bool has_enqueued() const noexcept { return has_enqueued_; }

  void wait_for(std::size_t chunk) override {
    auto& wait = (pending_[count_++] = {}).waitValue;
    wait.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
    wait.address = host_side_;
    wait.value = steps_.host_value(chunk + 1);
    wait.flags = CU_STREAM_WAIT_VALUE_GEQ;
    flush();
  }

  void copy(const layout_window& part) override {
    flush();
    layout_->enqueue(part, *launch_);
  }

  void signal(std::size_t chunk) override { write_counter(chunk + 1); }

  [[gnu::noinline]] void flush() {
    const unsigned count = std::exchange(count_, 0);
    if (count == 0) {
      return;
    }
    const resolved_stream& stream = launch_->stream;
    const CUresult result =
        stream.context->lacks_value_waits
            ? CUDA_ERROR_NOT_SUPPORTED
            : driver().memory_operations.attempt(stream.handle, count, pending_.data(), 0);
    if (result == CUDA_ERROR_NOT_SUPPORTED) [[unlikely]] {
      enqueue_host_function(count);
    } else {
      check(result, "cuStreamBatchMemOp");
    }
    has_enqueued_ = true;
  }

 private:
  /// Held back until `flush`, so that a write and the wait after it take one call.
  void write_counter(std::size_t chunks_done) noexcept {
    auto& write = (pending_[count_++] = {}).writeValue;
    write.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
    write.address = stream_side_;
    write.value = steps_.stream_value(chunks_done);
  }

  /// A write, a wait, or one and then the other, as a host function. It holds up those of other
  /// streams but cannot deadlock, since the workers need only what this stream has already done.
  struct host_function {
    counter* written = nullptr;
    counter* awaited = nullptr;
    std::uint32_t write_value = 0;
    std::uint32_t wait_value = 0;

    [[gnu::cold]] static void run(void* self) noexcept {
      const host_function step = *static_cast<host_function*>(self);
      delete static_cast<host_function*>(self);
      if (step.written != nullptr) {
        step.written->raise_to(step.write_value);
      }
      while (step.awaited != nullptr && !step.awaited->has_reached(step.wait_value)) {
        sched_yield();
      }
    }
  };

  [[gnu::cold, gnu::noinline]] void enqueue_host_function(unsigned count) const {
    launch_->stream.context->lacks_value_waits = true;
    auto* const step = new host_function;
    if (const auto& first = pending_[0]; first.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32) {
      step->written = steps_.stream_side;
      step->write_value = first.writeValue.value;
    }
    if (const auto& last = pending_[count - 1]; last.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32) {
      step->awaited = steps_.host_side;
      step->wait_value = last.waitValue.value;
    }
    const CUresult result =
        driver().launch_host_function.attempt(launch_->stream.handle, host_function::run, step);
    if (result != CUDA_SUCCESS) {
      delete step;
      check(result, "cuLaunchHostFunc");
    }
  }

  std::array<CUstreamBatchMemOpParams, 2> pending_{};
  unsigned count_ = 0;
  bool has_enqueued_ = false;
  handshake steps_;
  const copy_layout* layout_;
  launch_context* launch_;
  CUdeviceptr stream_side_ = 0;
  CUdeviceptr host_side_ = 0;
};

/// The stream must not be capturing.
[[nodiscard]] inline job_stream job_stream_of(const resolved_stream& stream) {
  const stream_key key = key_of(stream);
  return {key.context, key.id};
}

/// Whether the host's part of a copy costs less than waking a worker for it.
[[nodiscard]] inline bool suits_caller(const copy_layout& layout,
                                       const chunk_plan& chunking) noexcept {
  return chunking.total <= std::min(chunking.chunk, tuning::by_caller_to) &&
         layout.stats().pieces * tuning::bytes_like_a_far_row <= tuning::smallest_slice;
}

/// For a thread that is about to wait for the stream.
inline void help_workers_on(const resolved_stream& stream, worker_pool& workers) {
  if (workers.has_jobs()) {
    workers.help_stream(job_stream_of(stream));
  }
}

/// Blocks until the host may do the stream's next operation itself.
inline void wait_for_turn(const resolved_stream& stream, worker_pool& workers) {
  help_workers_on(stream, workers);
  stream.wait_for_turn();
}

/// The worker threads' part of a copy that keeps step with a stream.
class copy_job final : public host_job {
 public:
  enum class direction { into_staging, out_of_staging, host_to_host };

  [[gnu::noinline]] copy_job(std::shared_ptr<const copy_layout> layout, direction moves,
                             const chunk_plan& chunking, const chunk_run& staging)
      : host_job{chunking, slice_for(chunking, *layout, chunking.total, visited_by(moves)),
                 staging.counters().next_handshake(
                     chunking.count(), moves == direction::out_of_staging ? 0 : chunking.slots)},
        layout_{std::move(layout)},
        direction_{moves},
        slots_{staging.data()},
        staging_pages_{staging.keep_mapped()},
        non_temporal_{
            chunking.total >= tuning::uncached_from &&
            (moves != direction::into_staging || chunking.total < tuning::cached_upload_from)} {}

  /// Starts the workers, and enqueues the stream's part, which for a host-to-host copy is only a
  /// wait. If it throws, call `stop` to take the workers off the caller's memory.
  [[gnu::noinline]] static void enqueue(const std::shared_ptr<copy_job>& job, worker_pool& workers,
                                        const resolved_stream& caller, stream_state& state,
                                        launch_context& launch) {
    job->fault_events_[0] = state.events_on(*caller.context).end;
    job->fault_events_[1] = state.events_on(*launch.stream.context).end;
    job->priority = launch.options.limits.priority;
    job->stream = job_stream_of(caller);

    const context_guard guard{*launch.stream.context};
    counter_stage gpu{job->steps(), *job->layout_, launch};
    const bool by_caller = job->direction_ == direction::out_of_staging &&
                           suits_caller(*job->layout_, job->chunking()) && workers.is_at_rest() &&
                           launch.stream.query() == CUDA_SUCCESS;
    if (!by_caller) {
      workers.submit(job);
    }
    try {
      job->enqueue_chunks(gpu);
      if (by_caller) {  // The stream gets no wait until the workers have the job.
        gpu.flush();
        workers.run_or_submit(job);
      }
      if (job->direction_ != direction::into_staging && !(by_caller && job->finished())) {
        gpu.wait_for(job->chunking().count() - 1);
      }
    } catch (...) {
      if (!gpu.has_enqueued()) {
        job->cancel();
      }
      throw;
    }
  }

  /// Works on the job on this thread too, until the host's part is done.
  void finish(worker_pool& workers) {
    workers.finish(*this);
    if (failure() != 0) {
      throw_cuda(static_cast<cudaError_t>(failure()), "waiting for the stream");
    }
  }

  /// A pinned buffer is a shared mapping, though only a child of fork() can see it.
  bool fills_pinned_buffer = false;

  [[nodiscard]] bool writes(const address_range& memory) const noexcept override {
    return direction_ != direction::into_staging && layout_->writes(memory);
  }

  [[nodiscard, gnu::cold]] bool writes_shared_memory() const noexcept override {
    return direction_ != direction::into_staging && (!fills_pinned_buffer || fork_count != 0) &&
           layout_->writes_shared_mapping();
  }

  /// A sticky error fails every query in its context; asking twice rules out a transient failure.
  [[nodiscard, gnu::cold]] int fault() const noexcept override {
    const auto failed = [](CUresult r) { return r != CUDA_SUCCESS && r != CUDA_ERROR_NOT_READY; };
    for (const auto& weak_event : fault_events_) {
      if (const auto event = weak_event.lock()) {
        if (!event->context().alive()) {
          return CUDA_ERROR_CONTEXT_IS_DESTROYED;
        }
        if (const CUresult result = query(*event); failed(result) && failed(query(*event))) {
          return result;
        }
      }
    }
    return 0;
  }

 private:
  void enqueue_chunks(counter_stage& gpu) const {
    const bool up = direction_ == direction::into_staging;
    if (direction_ !=
        direction::out_of_staging) {  // There the signal of the first chunk says as much.
      gpu.signal_start();
    }
    if (direction_ != direction::host_to_host) {
      pipeline_stage cpu;
      const chunk_pipeline pipeline{chunking(), 0, slots_, up ? &cpu : &gpu, up ? &gpu : &cpu};
      for (std::size_t index = 0; index < chunking().count(); ++index) {
        pipeline.enqueue_chunk(index);
      }
    }
  }

  static host_sides visited_by(direction moves) noexcept {
    if (moves == direction::host_to_host) {
      return host_sides::both;
    }
    return moves == direction::into_staging ? host_sides::src : host_sides::dst;
  }

  /// Threads that fault in pages of one page table wait for its lock. So they take whole tables,
  /// ahead of the copy.
  void populate_from(std::uintptr_t base, std::size_t offset, bool to_write) noexcept {
    const std::size_t total = chunking().total;
    const std::size_t wanted = std::min(total, offset + tuning::max_workers * huge_page_size);
    for (std::size_t done = populated_; done < wanted; done = populated_) {
      const std::size_t from = std::max(done, offset);
      const std::size_t to = std::min(total, round_up(base + from + 1, huge_page_size) - base);
      if (populated_.compare_exchange_weak(done, to)) {
        populate_pages(base + from, to - from, to_write);
      }
    }
  }

  void process(std::size_t offset, std::size_t slot_offset, std::size_t bytes) noexcept override {
    const bool up = direction_ == direction::into_staging;
    if (seems_to_fault() &&
        (up ? layout_->stats().src_contiguous : layout_->stats().dst_contiguous)) {
      populate_from((up ? layout_->src_range() : layout_->dst_range()).begin, offset, !up);
    }
    layout_->copy_on_host(
        {offset, bytes, direction_ == direction::into_staging ? slots_ + slot_offset : nullptr,
         direction_ == direction::out_of_staging ? slots_ + slot_offset : nullptr},
        non_temporal_);
  }

  std::shared_ptr<const copy_layout> layout_;
  direction direction_;
  std::byte* slots_;
  std::shared_ptr<const mapping> staging_pages_;
  bool non_temporal_;
  std::atomic<std::size_t> populated_{0};
  // Weak, because a worker may drop the last reference to a job and must not destroy an event.
  std::array<std::weak_ptr<owned_event>, 2> fault_events_;
};

[[nodiscard, gnu::noinline]] inline std::shared_ptr<copy_job> make_copy_job(
    const std::shared_ptr<const copy_layout>& layout, copy_job::direction moves,
    const chunk_plan& chunking, const chunk_run& staging) {
  return make_recycled<copy_job>(layout, moves, chunking, staging);
}

/// Uploads one small chunk with no worker, if the stream is idle and so lets the source be read
/// now. Only the library's own streams are known not to wait for the legacy stream as well.
[[nodiscard, gnu::noinline]] inline bool upload_at_once(const copy_layout& layout,
                                                        const chunk_plan& chunking,
                                                        const chunk_run& staging,
                                                        launch_context& launch) {
  if (!suits_caller(layout, chunking) || launch.stream.owner == nullptr ||
      staging.counters().backlog() != 0 || launch.stream.query() != CUDA_SUCCESS) {
    return false;
  }
  layout.copy_on_host({0, chunking.total, staging.data(), nullptr},
                      chunking.total >= tuning::uncached_from);
  layout.enqueue({0, chunking.total, nullptr, staging.data()}, launch);
  return true;
}

}  // namespace GPUFERRY_NAMESPACE::detail
