#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/paths/stream_job.hpp>

namespace gpuferry::detail {

/// The workers' half of a copy.
class copy_job final : public stream_job {
 public:
  enum class kind { into_ring, out_of_ring, host_to_host };

  copy_job(std::shared_ptr<const cargo> load, kind way, std::byte* slots, const chunking& shape,
           const handshake& steps)
      : stream_job{shape, slice_for(shape, load->facts()), steps},
        load_{std::move(load)},
        way_{way},
        slots_{slots},
        past_cache_{shape.total >= tuning::uncached_from &&
                    (way != kind::into_ring || shape.total < tuning::cached_upload_from)} {}

  [[nodiscard]] bool touches(const hull& memory) const noexcept override {
    return (way_ != kind::into_ring && load_->dst_hull().meets(memory)) ||
           (way_ != kind::out_of_ring && load_->src_hull().meets(memory));
  }

 private:
  /// A share of a chunk; less if the pieces are so small that their number sets the time.
  static std::size_t slice_for(const chunking& shape, const scatter& facts) noexcept {
    const std::size_t share = std::clamp(shape.chunk / tuning::slices_per_chunk,
                                         tuning::smallest_slice, tuning::largest_slice);
    return std::min(share, std::min(share, shape.total / facts.pieces) * tuning::pieces_per_slice);
  }

  void process(std::size_t offset, std::size_t ring_offset, std::size_t bytes) noexcept override {
    load_->copy_on_host({offset, bytes, way_ == kind::into_ring ? slots_ + ring_offset : nullptr,
                         way_ == kind::out_of_ring ? slots_ + ring_offset : nullptr},
                        past_cache_);
  }

  std::shared_ptr<const cargo> load_;
  kind way_;
  std::byte* slots_;
  bool past_cache_;
};

/// Queues the stream's half of an upload or download through the ring, and starts the workers'
/// half, which it stores in `job` first.
[[gnu::noinline]] inline void copy_staged_pageable(std::shared_ptr<stream_job>& job,
                                                   const std::shared_ptr<const cargo>& load,
                                                   bool up, const chunking& shape, ring& staging,
                                                   worker_pool& workers, const queue& caller,
                                                   courier& means) {
  const handshake steps = staging.next_handshake(shape.count(), up ? shape.slots : 0);
  job = make_recycled<copy_job>(load, up ? copy_job::kind::into_ring : copy_job::kind::out_of_ring,
                                staging.data(), shape, steps);
  stream_job::launch(job, steps, staging, workers, caller, means.stream,
                     [&](stream_counters& counters) {
                       const counter_leg gpu{&counters, {load.get(), &means, !up}};
                       if (up) {
                         run_pipeline(shape, staging.data(), worker_leg{}, gpu);
                       } else {
                         run_pipeline(shape, staging.data(), gpu, worker_leg{});
                         counters.wait_for_host(shape.count());
                       }
                     });
}

/// Host to host by the workers, when the stream gets there.
[[gnu::noinline]] inline void copy_on_host_later(std::shared_ptr<stream_job>& job,
                                                 const std::shared_ptr<const cargo>& load,
                                                 std::size_t bytes, ring& staging,
                                                 worker_pool& workers, const queue& caller) {
  const handshake steps = staging.next_handshake(1, 1);
  job = make_recycled<copy_job>(load, copy_job::kind::host_to_host, nullptr, chunking::whole(bytes),
                                steps);
  stream_job::launch(job, steps, staging, workers, caller, caller,
                     [](stream_counters& counters) { counters.wait_for_host(1); });
}

[[gnu::noinline]] inline void copy_on_host_now(const std::shared_ptr<const cargo>& load,
                                               std::size_t bytes, worker_pool& workers,
                                               const queue& caller) {
  caller.synchronize();
  if (bytes < tuning::staged_download_from) {
    load->copy_on_host({0, bytes}, false);
  } else {
    workers.run_now(make_recycled<copy_job>(load, copy_job::kind::host_to_host, nullptr,
                                            chunking::whole(bytes), handshake{}));
  }
}

}  // namespace gpuferry::detail
