#pragma once

#include <exception>
#include <utility>

#include <gpuferry/detail/staging/workspace.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Forks auxiliary streams from the caller's stream and joins them again, so that their work is one
/// operation of that stream. The destructor joins too, so that holds if enqueuing fails halfway.
class stream_fork {
 public:
  [[gnu::noinline]] stream_fork(const resolved_stream& caller, stream_state& state)
      : caller_{&caller},
        state_{&state},
        start_{&state.events_on(*caller.context).start},
        cuda_priority_{caller.cuda_priority()} {
    caller.record(*start_);
  }

  stream_fork(const stream_fork&) = delete;
  stream_fork& operator=(const stream_fork&) = delete;

  [[gnu::noinline]] ~stream_fork() {
    for (; forked_ != nullptr; forked_ = forked_->next_forked) {
      try {
        join_one(*forked_);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // That stream's GPU has failed; the other streams' work still counts.
      }
    }
  }

  /// A stream on that GPU, with the caller's priority, which starts behind its earlier work. The
  /// first in the caller's context is the caller's own, since making a stream may block. So add
  /// them all before enqueuing on any.
  [[gnu::noinline]] aux_stream& add(const cuda_context& gpu) {
    int index = &gpu == caller_->context ? aux_stream::callers_own : 0;
    for (const aux_stream* taken = forked_; taken != nullptr; taken = taken->next_forked) {
      index += taken->context == &gpu ? 1 : 0;
    }
    aux_stream& added = state_->aux_stream_on(gpu, index, cuda_priority_);
    if (added.stream) {
      resolve(added).wait(*start_);
    }
    added.next_forked = std::exchange(forked_, &added);
    return added;
  }

  [[nodiscard]] resolved_stream resolve(const aux_stream& forked) const noexcept {
    return forked.stream
               ? resolved_stream{forked.stream.get(), forked.context, nullptr, caller_->capturing}
               : *caller_;
  }

  /// Puts all the forked streams' work before whatever the caller enqueues next.
  void join() {
    for (; forked_ != nullptr; forked_ = forked_->next_forked) {
      join_one(*forked_);
    }
  }

 private:
  [[gnu::noinline]] void join_one(const aux_stream& forked) const {
    if (!forked.stream) {
      return;
    }
    try {
      resolve(forked).record(forked.finished);
      caller_->wait(forked.finished);
    } catch (const error&) {
      if (caller_->capturing) {
        throw;
      }
      resolve(forked).synchronize();
    }
  }

  const resolved_stream* caller_;
  stream_state* state_;
  const owned_event* start_;
  int cuda_priority_;
  aux_stream* forked_ = nullptr;  ///< The head of the list of streams still to be joined.
};

/// Calls `enqueue(stream)` with the caller's stream if that is on `gpu`'s device, and otherwise
/// with an auxiliary stream there. On another GPU's stream the driver might cross an unverified
/// link.
template <class Enqueue>
void on_device(const cuda_context& gpu, const resolved_stream& caller, workspace& work,
               Enqueue enqueue) {
  if (caller.device() == gpu.device) {
    return enqueue(caller);
  }
  stream_fork fork{caller, work.state()};
  enqueue(fork.resolve(fork.add(gpu)));
  fork.join();
}

}  // namespace GPUFERRY_NAMESPACE::detail
