#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <new>

#include <gpuferry/detail/memory/pinned_memory.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A ring's slots on a helper GPU, or its scratch for reordering, counted in `total`. The
/// destructor blocks behind queued work.
class relay_buffer {
 public:
  [[gnu::cold, gnu::noinline]] relay_buffer(std::size_t bytes, const cuda_context& context,
                                            std::atomic<std::size_t>& total)
      : bytes_{bytes}, context_{&context}, total_{&total} {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    driver().allocate(&address_, bytes);
    total += bytes;
  }

  relay_buffer(const relay_buffer&) = delete;
  relay_buffer& operator=(const relay_buffer&) = delete;

  [[gnu::cold, gnu::noinline]] ~relay_buffer() {
    if (context_->alive()) {
      const context_guard guard{*context_};
      const relaxed_capture relaxed;
      driver().free.attempt(address_);
    }
    *total_ -= bytes_;
  }

  [[nodiscard]] std::byte* data() const noexcept { return as_pointer(address_); }
  [[nodiscard]] bool serves(std::size_t bytes, const cuda_context& context) const noexcept {
    return context_ == &context && bytes_ >= bytes;
  }

 private:
  CUdeviceptr address_ = 0;
  std::size_t bytes_;
  const cuda_context* context_;
  std::atomic<std::size_t>* total_;
};

/// A private stream beside the caller's, with an event for each slot of a ring.
struct aux_stream {
  [[gnu::cold, gnu::noinline]] aux_stream(const cuda_context& context, int number, int level)
      : index{number}, cuda_priority{level}, stream{make_stream(context, level)} {
    for (owned_event& event : slot_done) {
      event = make_event(context);
    }
  }

  int index;
  int cuda_priority;
  owned_stream stream;
  std::array<owned_event, chunk_plan::max_slots> slot_done;
  owned_event finished = make_event(stream.context());
  aux_stream* next_forked = nullptr;  ///< Links the streams of one `stream_fork`.
};

/// Pinned memory that is divided into rings of one size, followed by counters for each. Freeing it
/// blocks, but dividing it afresh does not.
class staging_block {
 public:
  /// One ring's counters. They go on rising when the block is divided afresh, since a job that was
  /// stopped may still raise them.
  struct counter_pair {
    counter stream_side;
    counter host_side;
    std::uint32_t next_base = 0;  ///< Only the thread that has leased the ring uses it.
  };

  /// `context` is a primary one.
  [[gnu::cold, gnu::noinline]] staging_block(std::size_t ring_bytes, std::size_t rings,
                                             const cuda_context& context, worker_pool& workers)
      : pages{footprint(ring_bytes, rings), context, numa_node_of(context.device), workers},
        capacity{ring_bytes * rings} {
    for (std::size_t index = 0; index < max_rings(); ++index) {
      new (counters() + index) counter_pair;
    }
  }

  [[nodiscard]] static std::size_t footprint(std::size_t ring_bytes, std::size_t rings) noexcept {
    return round_up(rings * (ring_bytes + sizeof(counter_pair)), page_size());
  }

  [[nodiscard]] std::size_t max_rings() const noexcept {
    return (pages.size() - capacity) / sizeof(counter_pair);
  }

  [[nodiscard]] counter_pair* counters() const noexcept {
    return reinterpret_cast<counter_pair*>(pages.data() + capacity);
  }

  const pinned_pages pages;
  const std::size_t capacity;

  // Guarded by the staging pool.
  std::size_t ring_count = 0;
  bool in_use = false;  ///< Whether any ring was, when the pool last looked.
};

/// What one transfer in flight needs: pinned slots (perhaps none), the counters that keep workers
/// and stream in step, and auxiliary streams. Only the thread that has leased a ring may call it.
class staging_ring {
 public:
  /// Makes it ring `index` of a block that is divided into rings of that capacity.
  void place(staging_block* block, std::size_t index, std::size_t capacity) noexcept {
    block_ = block;
    index_ = index;
    capacity_ = capacity;
  }

  /// Null if it has no slots.
  [[nodiscard]] staging_block* block() const noexcept { return block_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] std::byte* data() const noexcept {
    return block_->pages.data() + index_ * capacity_;
  }
  [[nodiscard]] std::shared_ptr<const mapping> keep_mapped() const noexcept {
    return block_->pages.keep_mapped();
  }

  /// Whether the slots are on that GPU's NUMA node, and safe from the reset of any other GPU.
  [[nodiscard]] bool belongs_to(const cuda_context& gpu) const noexcept {
    return block_ == nullptr || block_->pages.context().device == gpu.device;
  }

  /// False once a device reset has unpinned the slots.
  [[nodiscard]] bool usable() const noexcept {
    return block_ == nullptr || block_->pages.context().alive();
  }

  /// Reserves counter values for the next job.
  [[nodiscard]] handshake next_handshake(std::size_t chunks, std::size_t lead) const noexcept {
    staging_block::counter_pair& own = block_->counters()[index_];
    const handshake steps{&own.stream_side, &own.host_side, own.next_base, lead};
    own.next_base = steps.stream_value(chunks);
    return steps;
  }

  /// About how many chunks the workers have still to do for the jobs queued on the ring.
  [[nodiscard]] std::size_t backlog() const noexcept {
    const staging_block::counter_pair& own = block_->counters()[index_];
    const std::uint32_t behind = own.next_base - own.host_side.load(std::memory_order_relaxed);
    return behind > 1 ? behind - 1 : 0;
  }

  [[gnu::noinline]] aux_stream& aux_stream_on(const cuda_context& context, int index,
                                              int cuda_priority) {
    for (aux_stream& known : aux_streams_) {
      if (&known.stream.context() == &context && known.index == index &&
          known.cuda_priority == cuda_priority) {
        return known;
      }
    }
    forget_dead_contexts();
    return aux_streams_.emplace_front(context, index, cuda_priority);
  }

  /// Slots on a helper GPU, or scratch. Growing keeps the smaller ones, since freeing them would
  /// block.
  [[gnu::noinline, gnu::cold]] std::byte* slots_on(const cuda_context& helper, std::size_t bytes,
                                                   std::atomic<std::size_t>& total) {
    for (const relay_buffer& known : relay_slots_) {
      if (known.serves(bytes, helper)) {
        return known.data();
      }
    }
    std::size_t rounded = 4 * mib;
    while (rounded < bytes) {
      rounded *= 4;
    }
    return relay_slots_.emplace_front(rounded, helper, total).data();
  }

  [[nodiscard]] bool has_relay_slots() const noexcept { return !relay_slots_.empty(); }

  void give_up_relay_slots(std::forward_list<relay_buffer>& into) noexcept {
    into.splice_after(into.before_begin(), relay_slots_);
  }

  /// Events for a caller's stream, which records only those of its own context.
  struct stream_events {
    owned_event start;
    std::shared_ptr<owned_event> end;  ///< Never recorded in a capture, so safe to query.
  };

  [[gnu::noinline]] stream_events& events_on(const cuda_context& context) {
    for (stream_events& known : events_) {
      if (&known.start.context() == &context.context_for_events()) {
        return known;
      }
    }
    forget_dead_contexts();
    return events_.emplace_front(stream_events{make_event(context), make_shared_event(context)});
  }

 private:
  /// A program may make and destroy any number of contexts.
  [[gnu::cold, gnu::noinline]] void forget_dead_contexts() noexcept {
    aux_streams_.remove_if([](const aux_stream& known) { return !known.stream.context().alive(); });
    events_.remove_if([](const stream_events& known) { return !known.start.context().alive(); });
  }

  staging_block* block_ = nullptr;
  std::size_t index_ = 0;
  std::size_t capacity_ = 0;
  std::forward_list<relay_buffer> relay_slots_;
  std::forward_list<aux_stream> aux_streams_;
  std::forward_list<stream_events> events_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
