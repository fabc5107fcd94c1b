#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>

#include <gpuferry/detail/host/host_copy.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/paths/direct.hpp>
#include <gpuferry/detail/paths/stream_job.hpp>

namespace gpuferry::detail {

[[nodiscard]] inline std::size_t slice_for(const chunking& shape) noexcept {
  return std::clamp(shape.chunk / tuning::slices_per_chunk, tuning::smallest_slice,
                    tuning::largest_slice);
}

/// The workers' half of a copy. A null side stands for the ring's slots.
class copy_job final : public stream_job {
 public:
  copy_job(std::byte* dst, const std::byte* src, std::byte* slots, const chunking& shape,
           const handshake& steps)
      : stream_job{shape, slice_for(shape), steps},
        dst_{dst},
        src_{src},
        slots_{slots},
        bytes_{shape.total},
        past_cache_{bytes_ >= tuning::uncached_from &&
                    (dst != nullptr || bytes_ < tuning::cached_upload_from)} {}

  [[nodiscard]] bool touches(const void* data, std::size_t bytes) const noexcept override {
    return (dst_ != nullptr && overlap(data, bytes, dst_, bytes_)) ||
           (src_ != nullptr && overlap(data, bytes, src_, bytes_));
  }

 private:
  void process(std::size_t offset, std::size_t ring_offset, std::size_t bytes) noexcept override {
    std::byte* const to = dst_ != nullptr ? dst_ + offset : slots_ + ring_offset;
    const std::byte* const from = src_ != nullptr ? src_ + offset : slots_ + ring_offset;
    if (past_cache_) {
      copy_past_cache(to, from, bytes);
    } else {
      std::memcpy(to, from, bytes);
    }
  }

  std::byte* dst_;
  const std::byte* src_;
  std::byte* slots_;
  std::size_t bytes_;
  bool past_cache_;
};

/// Queues the stream's half of a pageable upload or download, and starts the workers' half, which
/// it stores in `job` first.
[[gnu::noinline]] inline void copy_staged_pageable(std::shared_ptr<stream_job>& job,
                                                   const operand& dst, const operand& src,
                                                   const chunking& shape, ring& staging,
                                                   worker_pool& workers, const queue& caller,
                                                   const queue& stream) {
  const bool up = src.on_host();
  const handshake steps = staging.next_handshake(shape.count(), up ? shape.slots : 0);
  job = make_recycled<copy_job>(up ? nullptr : dst.data, up ? src.data : nullptr, staging.data(),
                                shape, steps);
  const auto move = [&](const chunk_view& chunk) {
    if (up) {
      upload(dst.data + chunk.offset, chunk.slot, chunk.bytes, stream);
    } else {
      download(chunk.slot, src.data + chunk.offset, chunk.bytes, stream);
    }
  };
  stream_job::launch(job, steps, staging, workers, caller, stream, [&](stream_counters& counters) {
    const counter_leg<decltype(move)> engine{&counters, move};
    if (up) {
      run_pipeline(shape, staging.data(), worker_leg{}, engine);
    } else {
      run_pipeline(shape, staging.data(), engine, worker_leg{});
      counters.wait_for_host(shape.count());
    }
  });
}

/// Host to host by the workers, when the stream gets there.
[[gnu::noinline]] inline void copy_on_host_later(std::shared_ptr<stream_job>& job,
                                                 const operand& dst, const operand& src,
                                                 ring& staging, worker_pool& workers,
                                                 const queue& caller) {
  const handshake steps = staging.next_handshake(1, 1);
  job = make_recycled<copy_job>(dst.data, src.data, nullptr, chunking::whole(src.bytes), steps);
  stream_job::launch(job, steps, staging, workers, caller, caller,
                     [](stream_counters& counters) { counters.wait_for_host(1); });
}

[[gnu::noinline]] inline void copy_on_host_now(const operand& dst, const operand& src,
                                               worker_pool& workers, const queue& caller) {
  caller.synchronize();
  if (src.bytes < tuning::staged_download_from) {
    std::memcpy(dst.data, src.data, src.bytes);
  } else {
    workers.run_now(make_recycled<copy_job>(dst.data, src.data, nullptr, chunking::whole(src.bytes),
                                            handshake{}));
  }
}

}  // namespace gpuferry::detail
