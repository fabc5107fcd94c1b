#pragma once

#include <array>
#include <atomic>
#include <tuple>

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>

#include <gpuferry/detail/lifetime/timeline.hpp>
#include <gpuferry/detail/staging/chunk_pool.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One stage of a pipeline: an auxiliary stream beside the caller's, with an event for each slot.
struct aux_stream {
  /// The index of a stage that runs on the caller's own stream, and has only the events.
  static constexpr int callers_own = -1;

  [[gnu::cold, gnu::noinline]] aux_stream(const cuda_context& gpu, int number, int level)
      : context{&gpu},
        index{number},
        cuda_priority{level},
        stream{number != callers_own ? make_stream(gpu, level) : owned_stream{}} {
    for (owned_event& event : slot_done) {
      event = make_event(gpu);
    }
  }

  const cuda_context* context;
  int index;
  int cuda_priority;
  owned_stream stream;
  std::array<owned_event, chunk_plan::max_slots> slot_done;
  owned_event finished = make_event(*context);
  aux_stream* next_forked = nullptr;  ///< Links the streams of one `stream_fork`.
};

/// Tells when the work that uses something is over: a stream's by an event, and a graph's by its
/// hold.
struct pending_work {
  std::shared_ptr<owned_event> until;  ///< Never recorded in a capture, so safe to query.
  graph_holds graphs;
  const cuda_context* failed_in =
      nullptr;  ///< If nothing could be recorded, only its end ends the work.

  [[nodiscard, gnu::noinline]] bool is_over() const noexcept {
    return !graphs.any() &&
           (failed_in != nullptr ? !failed_in->alive() : !until || has_passed(*until));
  }
};

/// A stream, or one stream's part in one capture. The default value stands for none.
struct stream_user {
  unsigned long long id = 0;  ///< Of the stream or of the capture.
  std::uintptr_t context = 0;
  std::uintptr_t captured = 0;

  [[nodiscard]] static stream_user of(const resolved_stream& stream) {
    if (stream.capturing) {
      return {capture_of(stream.handle).id, address_of(stream.context), address_of(stream.handle)};
    }
    const stream_key key = key_of(stream);
    return {key.id, address_of(key.context)};
  }

  bool operator==(const stream_user&) const = default;

  bool operator<(const stream_user& other) const noexcept {
    return std::tie(id, context, captured) < std::tie(other.id, other.context, other.captured);
  }
};

/// What the library keeps for a stream while its copies are in flight: auxiliary streams, events,
/// and the chunks that it has borrowed. Later copies on that stream may use them all at once. When
/// the work is over, the chunks go back and another stream may take the rest.
class stream_state {
 public:
  /// Chunks that were borrowed for one GPU.
  struct loan {
    chunk_run run;
    const cuda_context* gpu;
    bool promised = false;  ///< A copy of the present call counts on them.
  };

  /// Events for a caller's stream, which records only those of its own context.
  struct stream_events {
    owned_event start;
    std::shared_ptr<owned_event> end;
  };

  // The staging pool's lock guards these while nobody has leased the state.
  std::atomic<bool> leased{false};
  bool recently_leased = false;
  pending_work work;
  std::forward_list<loan> loans;

  [[gnu::noinline]] aux_stream& aux_stream_on(const cuda_context& context, int index,
                                              int cuda_priority) {
    for (aux_stream& known : aux_streams_) {
      if (known.context == &context && known.index == index &&
          known.cuda_priority == cuda_priority) {
        return known;
      }
    }
    forget_dead_contexts();
    return aux_streams_.emplace_front(context, index, cuda_priority);
  }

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
    aux_streams_.remove_if([](const aux_stream& known) { return !known.context->alive(); });
    events_.remove_if([](const stream_events& known) { return !known.start.context().alive(); });
  }

  std::forward_list<aux_stream> aux_streams_;
  std::forward_list<stream_events> events_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
