#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/host/chunking.hpp>
#include <gpuferry/detail/host/host_job.hpp>
#include <gpuferry/detail/memory/ring.hpp>
#include <gpuferry/detail/paths/cargo.hpp>
#include <gpuferry/detail/paths/lanes.hpp>

namespace gpuferry::detail {

/// One chunk's place in the transfer and in the ring.
struct chunk_view {
  std::size_t offset;
  std::byte* slot;
  std::size_t bytes;
};

/// Queues one chunk of the pipeline, in which a producer fills the ring's slots in turn and a
/// consumer empties them. A leg has `await(other, i)`, `move(chunk)` and `announce(i)`. Every wait
/// is queued after the work that it waits for, so legs that share a hardware queue cannot deadlock.
template <class Producer, class Consumer>
void enqueue_chunk(const chunk_plan& chunking, std::size_t index, std::byte* slots,
                   const Producer& producer, const Consumer& consumer) {
  const chunk_view chunk{chunking.offset_of(index), slots + chunking.ring_offset_of(index),
                         chunking.size_of(index)};
  if (index >= chunking.slots) {
    producer.await(consumer, index - chunking.slots);
  }
  producer.move(chunk);
  producer.announce(index);

  consumer.await(producer, index);
  consumer.move(chunk);
  if (index + chunking.slots < chunking.count()) {
    consumer.announce(index);
  }
}

template <class Producer, class Consumer>
void run_pipeline(const chunk_plan& chunking, std::byte* slots, const Producer& producer,
                  const Consumer& consumer) {
  for (std::size_t index = 0; index < chunking.count(); ++index) {
    enqueue_chunk(chunking, index, slots, producer, consumer);
  }
}

/// A GPU's part in a pipeline: it fills slots from the cargo's source, or empties them.
struct slot_mover {
  const copy_layout* layout;
  launch_context* launch;
  bool fills;

  [[nodiscard]] const resolved_stream& on() const noexcept { return launch->stream; }

  void operator()(const chunk_view& chunk) const {
    layout->enqueue(
        {chunk.offset, chunk.bytes, fills ? chunk.slot : nullptr, fills ? nullptr : chunk.slot},
        *launch);
  }
};

/// A leg on a lane that faces another lane; they keep step by events.
template <class Mover>
struct lane_leg {
  const aux_stream* side;
  std::size_t slots;
  Mover move;

  void await(const lane_leg& other, std::size_t index) const {
    move.on().wait(other.side->slot_done[index % slots]);
  }
  void announce(std::size_t index) const { move.on().record(side->slot_done[index % slots]); }
};

/// The workers' leg. Their job follows the counters, so there is nothing to queue for it.
struct worker_leg {
  template <class Other>
  void await(const Other& /*other*/, std::size_t /*index*/) const noexcept {}
  void move(const chunk_view& /*chunk*/) const noexcept {}
  void announce(std::size_t /*index*/) const noexcept {}
};

/// A stream's side of a handshake with the workers. The stream's context must be current.
class stream_counters {
 public:
  stream_counters(const handshake& steps, const resolved_stream& stream)
      : steps_{steps}, stream_{stream.handle} {
    driver().host_device_pointer(&stream_side_, steps.stream_side, 0);
    host_side_ = stream_side_ + (address_of(steps.host_side) - address_of(steps.stream_side));
  }

  /// Held back until `flush`, so that a write and the wait after it take one call.
  void signal_done(std::size_t chunks) noexcept {
    auto& write = (pending_[count_++] = {}).writeValue;
    write.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
    write.address = stream_side_;
    write.value = steps_.stream_value(chunks);
  }

  void wait_for_host(std::size_t chunks) {
    auto& wait = (pending_[count_++] = {}).waitValue;
    wait.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
    wait.address = host_side_;
    wait.value = steps_.host_value(chunks);
    wait.flags = CU_STREAM_WAIT_VALUE_GEQ;
    flush();
  }

  void flush() {
    if (count_ != 0) {
      driver().memory_operations(stream_, std::exchange(count_, 0), pending_.data(), 0);
    }
  }

 private:
  std::array<CUstreamBatchMemOpParams, 2> pending_{};
  unsigned count_ = 0;
  handshake steps_;
  CUstream stream_;
  CUdeviceptr stream_side_ = 0;
  CUdeviceptr host_side_ = 0;
};

/// A leg on a stream that faces the workers; they keep step by counters in pinned memory.
struct counter_leg {
  stream_counters* counters;
  slot_mover enqueue;

  void await(const worker_leg& /*other*/, std::size_t index) const {
    counters->wait_for_host(index + 1);
  }
  void move(const chunk_view& chunk) const {
    counters->flush();
    enqueue(chunk);
  }
  void announce(std::size_t index) const { counters->signal_done(index + 1); }
};

}  // namespace gpuferry::detail
