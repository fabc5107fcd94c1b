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

  copy_job(std::shared_ptr<const copy_layout> layout, kind way, std::byte* slots,
           const chunk_plan& chunking, const handshake& steps)
      : stream_job{chunking, slice_for(chunking, layout->stats()), steps},
        layout_{std::move(layout)},
        way_{way},
        slots_{slots},
        non_temporal_{chunking.total >= tuning::uncached_from &&
                      (way != kind::into_ring || chunking.total < tuning::cached_upload_from)} {}

  [[nodiscard]] bool touches(const address_range& memory) const noexcept override {
    return (way_ != kind::into_ring && layout_->dst_range().overlaps(memory)) ||
           (way_ != kind::out_of_ring && layout_->src_range().overlaps(memory));
  }

 private:
  /// A share of a chunk; less if the pieces are so small that their number sets the time.
  static std::size_t slice_for(const chunk_plan& chunking, const layout_stats& stats) noexcept {
    const std::size_t share = std::clamp(chunking.chunk / tuning::slices_per_chunk,
                                         tuning::smallest_slice, tuning::largest_slice);
    return std::min(share,
                    std::min(share, chunking.total / stats.pieces) * tuning::pieces_per_slice);
  }

  void process(std::size_t offset, std::size_t ring_offset, std::size_t bytes) noexcept override {
    layout_->copy_on_host({offset, bytes, way_ == kind::into_ring ? slots_ + ring_offset : nullptr,
                           way_ == kind::out_of_ring ? slots_ + ring_offset : nullptr},
                          non_temporal_);
  }

  std::shared_ptr<const copy_layout> layout_;
  kind way_;
  std::byte* slots_;
  bool non_temporal_;
};

/// Queues the stream's half of an upload or download through the ring, and starts the workers'
/// half, which it stores in `job` first.
[[gnu::noinline]] inline void copy_staged_pageable(std::shared_ptr<stream_job>& job,
                                                   const std::shared_ptr<const copy_layout>& layout,
                                                   bool up, const chunk_plan& chunking,
                                                   staging_ring& staging, worker_pool& workers,
                                                   const resolved_stream& caller,
                                                   launch_context& launch) {
  const handshake steps = staging.next_handshake(chunking.count(), up ? chunking.slots : 0);
  job =
      make_recycled<copy_job>(layout, up ? copy_job::kind::into_ring : copy_job::kind::out_of_ring,
                              staging.data(), chunking, steps);
  stream_job::launch(job, steps, staging, workers, caller, launch.stream,
                     [&](stream_counters& counters) {
                       const counter_leg gpu{&counters, {layout.get(), &launch, !up}};
                       if (up) {
                         run_pipeline(chunking, staging.data(), worker_leg{}, gpu);
                       } else {
                         run_pipeline(chunking, staging.data(), gpu, worker_leg{});
                         counters.wait_for_host(chunking.count());
                       }
                     });
}

/// Host to host by the workers, when the stream gets there.
[[gnu::noinline]] inline void copy_on_host_later(std::shared_ptr<stream_job>& job,
                                                 const std::shared_ptr<const copy_layout>& layout,
                                                 std::size_t bytes, staging_ring& staging,
                                                 worker_pool& workers,
                                                 const resolved_stream& caller) {
  const handshake steps = staging.next_handshake(1, 1);
  job = make_recycled<copy_job>(layout, copy_job::kind::host_to_host, nullptr,
                                chunk_plan::whole(bytes), steps);
  stream_job::launch(job, steps, staging, workers, caller, caller,
                     [](stream_counters& counters) { counters.wait_for_host(1); });
}

[[gnu::noinline]] inline void copy_on_host_now(const std::shared_ptr<const copy_layout>& layout,
                                               std::size_t bytes, worker_pool& workers,
                                               const resolved_stream& caller) {
  caller.synchronize();
  if (bytes < tuning::staged_download_from) {
    layout->copy_on_host({0, bytes}, false);
  } else {
    workers.run_now(make_recycled<copy_job>(layout, copy_job::kind::host_to_host, nullptr,
                                            chunk_plan::whole(bytes), handshake{}));
  }
}

}  // namespace gpuferry::detail
