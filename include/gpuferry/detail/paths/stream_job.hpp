#pragma once

#include <array>
#include <memory>

#include <gpuferry/detail/host/worker_pool.hpp>
#include <gpuferry/detail/paths/pipeline.hpp>

namespace gpuferry::detail {

/// A host job that runs in a stream's order, on a ring's counters.
class stream_job : public host_job {
 public:
  using host_job::host_job;

  /// Starts the job, and calls `enqueue(counters)` to queue the stream's half on `stream`. If that
  /// throws, the workers are off the caller's memory by the time the exception arrives.
  template <class Enqueue>
  static void launch(const std::shared_ptr<stream_job>& job, const handshake& steps,
                     staging_ring& staging, worker_pool& workers, const resolved_stream& caller,
                     const resolved_stream& stream, Enqueue enqueue) {
    job->ring_pages_ = staging.keep_mapped();
    job->fault_events_ = {staging.events_on(*caller.context).end,
                          staging.events_on(*stream.context).end};
    const context_guard guard{*stream.context};
    stream_counters counters{steps, stream};
    counters.signal_done(0);
    counters.flush();
    workers.submit(job);
    try {
      enqueue(counters);
    } catch (...) {
      job->stop();
      throw;
    }
  }

  /// A sticky error fails every query in its context; asking twice rules out a passing failure.
  [[nodiscard]] int fault() const noexcept override {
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
  std::shared_ptr<const mapping> ring_pages_;
  // Weak, because a worker may drop the last reference to a job and must not destroy an event.
  std::array<std::weak_ptr<owned_event>, 2> fault_events_;
};

/// Helps with a job until the host's half is done.
inline void finish(host_job& job) {
  worker_pool::help_until_finished(job);
  if (job.failure() != 0) {
    throw_cuda(static_cast<cudaError_t>(job.failure()), "waiting for the stream");
  }
}

}  // namespace gpuferry::detail
