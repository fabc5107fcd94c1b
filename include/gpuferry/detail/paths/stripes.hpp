#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gpuferry/detail/paths/pipeline.hpp>
#include <gpuferry/detail/planning/schedule.hpp>

namespace gpuferry::detail {

/// Memory at one end of a hop.
struct hop_end {
  std::byte* data;
  const cuda_context* gpu;  ///< Null for the host.
};

/// Moves chunks over one hop. The sending GPU drives it, or the receiving one from the host.
struct hop_mover {
  hop_end dst;
  hop_end src;
  bool dst_is_ring;
  bool src_is_ring;
  resolved_stream stream;

  [[nodiscard]] const resolved_stream& on() const noexcept { return stream; }

  void operator()(const chunk_view& chunk) const {
    std::byte* const to = dst_is_ring ? chunk.slot : dst.data + chunk.offset;
    const std::byte* const from = src_is_ring ? chunk.slot : src.data + chunk.offset;
    if (src.gpu == nullptr) {
      upload(to, from, chunk.bytes, stream);
    } else if (dst.gpu == nullptr) {
      download(to, from, chunk.bytes, stream);
    } else if (dst.gpu == src.gpu || stream.capturing) {
      copy_unified(to, from, chunk.bytes, stream);
    } else {
      copy_peer(to, *dst.gpu, from, *src.gpu, chunk.bytes, stream);
    }
  }
};

/// Where a stripe's bytes are. `ring.data` is null for a direct stripe.
struct stripe_ends {
  hop_end dst;
  hop_end ring;
  hop_end src;
};

/// Queues a schedule as one operation of the caller's stream, with a lane for each hop. This is
/// the executor of relays, multipath copies and collectives alike.
class stripe_runner {
 public:
  stripe_runner(const schedule& planned, std::span<const stripe_ends> ends, staging_ring& staging,
                const resolved_stream& caller)
      : planned_{&planned}, staging_{&staging}, caller_{&caller} {
    for (std::size_t index = 0; index < ends.size(); ++index) {
      const stripe& each = planned.stripes[index];
      const stripe_ends& at = ends[index];
      const bool direct = each.via == no_node;
      const leg first = make_leg(direct ? at.dst : at.ring, at.src, !direct, false, each.chunking);
      running_.push_back({first,
                          direct ? first : make_leg(at.dst, at.ring, false, true, each.chunking),
                          at.ring.data});
      if (each.after) {
        running_[*each.after].feeds_others = true;
      }
    }
  }

  /// The stripes advance together, so that none starts late and a source is ahead of its readers.
  void enqueue() {
    fork_and_join(*caller_, *staging_, aux_streams_, [&] {
      for (std::size_t round = 0; round < planned_->rounds; ++round) {
        for (std::size_t index = 0; index < running_.size(); ++index) {
          const stripe& each = planned_->stripes[index];
          if (running_[index].next_chunk * planned_->rounds / each.chunking.count() == round) {
            advance(each, running_[index]);
          }
        }
      }
    });
  }

 private:
  using leg = lane_leg<hop_mover>;

  struct progress {
    leg first;
    leg last;
    std::byte* slots;
    std::size_t next_chunk = 0;
    bool feeds_others = false;
  };

  leg make_leg(const hop_end& dst, const hop_end& src, bool dst_is_ring, bool src_is_ring,
               const chunk_plan& chunking) {
    const cuda_context& gpu = src.gpu != nullptr ? *src.gpu : *dst.gpu;
    int number = 0;
    for (const aux_stream* taken : aux_streams_) {
      number += &taken->stream.context() == &gpu ? 1 : 0;
    }
    aux_stream& side = *aux_streams_.emplace_back(&staging_->aux_stream_on(gpu, number));
    return {&side, chunking.slots, {dst, src, dst_is_ring, src_is_ring, resolve(side, *caller_)}};
  }

  void advance(const stripe& each, progress& state) {
    const std::size_t index = state.next_chunk++;
    if (each.after) {
      state.first.move.stream.wait(running_[*each.after].last.side->finished);
    }
    if (each.via == no_node) {
      state.first.move({each.chunking.offset_of(index), nullptr, each.chunking.size_of(index)});
    } else {
      enqueue_chunk(each.chunking, index, state.slots, state.first, state.last);
    }
    if (state.feeds_others) {
      state.last.move.stream.record(state.last.side->finished);
    }
  }

  const schedule* planned_;
  staging_ring* staging_;
  const resolved_stream* caller_;
  std::vector<progress> running_;
  std::vector<aux_stream*> aux_streams_;
};

}  // namespace gpuferry::detail
