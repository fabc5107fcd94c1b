#pragma once

#include <cstddef>
#include <span>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/exec/stream_fork.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One half of a chunk pipeline: the producer, which fills slots, or the consumer, which empties
/// them. This base class enqueues nothing, and stands for the worker threads, whose job follows the
/// stream's counters by itself.
class pipeline_stage {
 public:
  pipeline_stage() = default;
  pipeline_stage(const pipeline_stage&) = delete;
  pipeline_stage& operator=(const pipeline_stage&) = delete;
  virtual ~pipeline_stage() = default;

  /// Holds back this stage until the other has signalled that chunk.
  virtual void wait_for(std::size_t /*chunk*/) {}
  virtual void copy(const layout_window& /*part*/) {}
  virtual void signal(std::size_t /*chunk*/) {}
};

/// Moves part of any layout through some slots, with both stages overlapped. Every staged
/// copy uses it: to or from pageable memory, between GPUs through the host, and through a relay.
struct chunk_pipeline {
  chunk_plan chunking;
  std::size_t offset;  ///< Where the first chunk lies in the layout.
  std::byte* slots;
  pipeline_stage* producer;
  pipeline_stage* consumer;

  /// Every wait is enqueued after the work that it waits for, so stages that share a hardware queue
  /// cannot deadlock. If `src` is set, the producer reads the chunk there, and not in the layout.
  [[gnu::noinline]] void enqueue_chunk(std::size_t index, const std::byte* src = nullptr) const {
    const std::size_t start = offset + chunking.offset_of(index);
    std::byte* const slot = slots + chunking.slot_offset_of(index);
    if (index >= chunking.slots) {
      producer->wait_for(index - chunking.slots);
    }
    producer->copy({start, chunking.size_of(index), slot, src});
    producer->signal(index);
    consumer->wait_for(index);
    consumer->copy({start, chunking.size_of(index), nullptr, slot});
    if (index + chunking.slots < chunking.count()) {
      consumer->signal(index);
    }
  }
};

/// A pipeline stage on a forked stream. It keeps step with another such stage by events.
class stream_stage final : public pipeline_stage {
 public:
  const copy_layout* layout = nullptr;
  launch_context launch;
  const aux_stream* own = nullptr;
  const aux_stream* other = nullptr;
  std::size_t slots = 1;

  void wait_for(std::size_t chunk) override { launch.stream.wait(other->slot_done[chunk % slots]); }
  void copy(const layout_window& part) override { layout->enqueue(part, launch); }
  void signal(std::size_t chunk) override { launch.stream.record(own->slot_done[chunk % slots]); }
};

/// Part of a layout on one route: over one link, or over two with slots in between. Each hop has a
/// stream on the GPU that sends, or on the one that receives from the host. A kernel that unpacks
/// runs where the data goes, so that only packed data crosses the link.
class stripe_pipeline {
 public:
  const copy_layout* layout = nullptr;
  std::size_t offset = 0;  ///< Where the stripe starts in the layout.
  chunk_plan chunking{0, 1};
  // The nodes of the route; null for the host.
  const cuda_context* from = nullptr;
  const cuda_context* via = nullptr;
  const cuda_context* to = nullptr;
  std::byte* slots = nullptr;  ///< On `via`; null for a route of one link.
  /// An earlier stripe, with a contiguous destination, that this one forwards chunk by chunk.
  stripe_pipeline* parent = nullptr;

  [[gnu::noinline]] void start(stream_fork& fork, const launch_options& options) {
    start_hop(first_, slots != nullptr ? via : to, from, fork, options);
    if (slots != nullptr) {
      start_hop(second_, to, via, fork, options);
      first_.other = second_.own;
      second_.other = first_.own;
    }
    if (parent != nullptr) {
      parent->has_children_ = true;
    }
  }

  /// Enqueues the next chunk if it is due in this round; the chunks are spread evenly over them.
  [[gnu::noinline]] void advance(std::size_t round, std::size_t rounds) {
    if (next_chunk_ * rounds / chunking.count() != round) {
      return;
    }
    const std::size_t index = next_chunk_++;
    layout_window part{offset + chunking.offset_of(index), chunking.size_of(index)};
    if (parent != nullptr) {
      first_.launch.stream.wait(parent->last().own->finished);
      part.src = parent->layout->dst_of(part);
    }
    if (slots == nullptr) {
      first_.copy(part);
    } else {
      chunk_pipeline{chunking, offset, slots, &first_, &second_}.enqueue_chunk(index, part.src);
    }
    if (has_children_) {
      last().launch.stream.record(last().own->finished);
    }
  }

 private:
  [[nodiscard]] const stream_stage& last() const noexcept {
    return slots != nullptr ? second_ : first_;
  }

  void start_hop(stream_stage& stage, const cuda_context* dst_gpu, const cuda_context* src_gpu,
                 stream_fork& fork, const launch_options& options) const {
    stage.layout = layout;
    stage.slots = chunking.slots;
    const bool unpacks = &stage == &second_ && options.kernels != nullptr && dst_gpu != nullptr;
    stage.own = &fork.add(src_gpu != nullptr && !unpacks ? *src_gpu : *dst_gpu);
    stage.launch.options = options;
    stage.launch.stream = fork.resolve(*stage.own);
    stage.launch.dst_gpu = dst_gpu;
    stage.launch.src_gpu = src_gpu;
  }

  stream_stage first_;
  stream_stage second_;
  std::size_t next_chunk_ = 0;
  bool has_children_ = false;
};

/// Enqueues stripes as one operation of the caller's stream. This is the executor of host-staged
/// copies between GPUs, relays, multipath copies and collectives. The stripes advance together, in
/// rounds of at most one chunk each, so that none starts late and a parent is ahead of its
/// children.
[[gnu::noinline]] inline void enqueue_stripes(std::span<stripe_pipeline> stripes,
                                              std::size_t rounds, const launch_options& options,
                                              stream_state& state, const resolved_stream& caller) {
  stream_fork fork{caller, state};
  for (stripe_pipeline& each : stripes) {
    each.start(fork, options);
  }
  for (std::size_t round = 0; round < rounds; ++round) {
    for (stripe_pipeline& each : stripes) {
      each.advance(round, rounds);
    }
  }
  fork.join();
}

}  // namespace GPUFERRY_NAMESPACE::detail
