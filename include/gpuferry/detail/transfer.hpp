#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/detail/paths/staged_pageable.hpp>
#include <gpuferry/detail/paths/staged_peer.hpp>
#include <gpuferry/detail/planning/plan.hpp>
#include <gpuferry/detail/stream_handle.hpp>

namespace gpuferry::detail {

/// One copy on its way through prepare and plan, which `explain` shares, and then enqueue.
class transfer {
 public:
  /// `stream` is null when a copy is explained without one.
  transfer(const operand& dst, const operand& src, const queue* stream, const copy_options& options,
           process_state& state)
      : dst_{dst},
        src_{src},
        stream_{stream},
        state_{state},
        now_{prepare(options)},
        plan_{make_plan(dst, src, now_)} {
    if (plan_.needs_ring()) {
      reserve_staging();
    }
  }

  [[nodiscard]] gpuferry::path path() const noexcept { return plan_.path; }

  [[nodiscard]] bool blocks_caller() const noexcept {
    return plan_.blocks_caller || (!now_.capturing && plan_.shape.count() > chunks_a_stream_holds);
  }

  [[nodiscard, gnu::cold, gnu::noinline]] std::string reason() const {
    const bool has_link = now_.link != link_verdict::unknown;
    return format("%s%s%s.%s", plan_.reason, has_link ? ": " : "",
                  has_link ? to_string(now_.link) : "",
                  ring_is_small_ ? " Pinned staging memory is short (see GPUFERRY_PINNED_BUDGET), "
                                   "so the chunks are smaller than is best."
                                 : "");
  }

  void enqueue() {
    const queue& stream = *stream_;
    if (state_.log_routes.load(std::memory_order_relaxed)) {
      log();
    }
    if (plan_.drain_first) {
      stream.synchronize();
    }
    if (plan_.executor == executor::driver && runs_on(stream)) {
      enqueue_using(stream, dst_.owner, src_.owner, [&] { copy_by_driver(dst_, src_, stream); });
    } else {
      enqueue_with_help(stream);
    }
    if (plan_.drain_after) {
      stream.synchronize();
    }
  }

 private:
  /// A call blocks once about 1,020 operations are queued, and a chunk takes three.
  static constexpr std::size_t chunks_a_stream_holds = 330;

  [[nodiscard]] situation prepare(const copy_options& options) const {
    situation now{options, stream_ != nullptr && stream_->capturing};
    if (dst_.on_device() && src_.on_device() && dst_.device != src_.device) {
      now.link = link_between(dst_, src_, options.path, state_);
    } else if (src_.is_pageable() || dst_.is_pageable()) {
      const operand& host = src_.is_pageable() ? src_ : dst_;
      now.async_copy_pending = state_.workers.has_job_on(host.data, host.bytes);
      now.gpu_reaches_pageable = stream_ != nullptr && stream_->home->reaches_pageable_memory;
    }
    return now;
  }

  [[gnu::noinline]] void reserve_staging() {
    if (!plan_.needs_workers() || state_.start_workers()) {
      ring_ = state_.staging.borrow(plan_.shape.ring_bytes(), stream_, working_context());
    }
    if (ring_) {
      ring_is_small_ = ring_->capacity() < plan_.shape.ring_bytes();
      plan_.shape = plan_.shape.within(ring_->capacity());
    } else {
      now_.can_stage = false;
      plan_ = make_plan(dst_, src_, now_);
    }
  }

  /// Whether the stream's own device may do the copy: it holds an operand, or no device does.
  [[nodiscard]] bool runs_on(const queue& stream) const noexcept {
    const auto holds = [&](const operand& side) {
      return side.on_device() && side.device == stream.device();
    };
    return holds(src_) || holds(dst_) || (!src_.on_device() && !dst_.on_device());
  }

  [[nodiscard]] const context& working_context() const {
    if (stream_ != nullptr && runs_on(*stream_)) {
      return *stream_->home;
    }
    return src_.on_device() || dst_.on_device() ? home_of(src_.on_device() ? src_ : dst_)
                                                : state_.contexts.any();
  }

  [[nodiscard]] const context& home_of(const operand& side) const {
    return side.owner != nullptr ? *side.owner->home : state_.contexts.primary(side.device);
  }

  [[gnu::noinline]] void enqueue_with_help(const queue& stream) {
    if (!ring_ && !runs_on(stream) && plan_.executor != executor::bounce) {
      ring_ = state_.staging.borrow_lanes(stream);
    }
    try {
      enqueue_using(stream, dst_.owner, src_.owner, [&] {
        if (ring_) {
          ring_.use(stream, [&] { execute(stream, &*ring_); });
        } else {
          execute(stream, nullptr);
        }
      });
    } catch (...) {
      if (job_) {
        job_->stop();
      }
      throw;
    }
    ring_ = {};
    if (job_ && plan_.blocks_caller) {
      finish(*job_);
    }
  }

  [[gnu::noinline]] void execute(const queue& caller, ring* staging) {
    switch (plan_.executor) {
      case executor::staged_peer:
        return copy_staged_between_gpus(dst_.data, home_of(dst_), src_.data, home_of(src_),
                                        plan_.shape, *staging, caller);
      case executor::bounce:
        return bounce_between_gpus(dst_.data, home_of(dst_), src_.data, home_of(src_), src_.bytes,
                                   caller);
      case executor::host_now:
        return copy_on_host_now(dst_, src_, state_.workers, caller);
      case executor::host_later:
        return copy_on_host_later(job_, dst_, src_, *staging, state_.workers, caller);
      default:
        return on_device(working_context(), caller, staging,
                         [&](const queue& stream) { execute_on(stream, caller, staging); });
    }
  }

  [[gnu::noinline]] void execute_on(const queue& stream, const queue& caller, ring* staging) {
    if (plan_.executor == executor::staged_pageable) {
      copy_staged_pageable(job_, dst_, src_, plan_.shape, *staging, state_.workers, caller, stream);
    } else if (plan_.executor == executor::peer_call) {
      copy_peer(dst_.data, home_of(dst_), src_.data, home_of(src_), src_.bytes, stream);
    } else {
      copy_by_driver(dst_, src_, stream);
    }
  }

  [[gnu::cold, gnu::noinline]] void log() const {
    static_cast<void>(std::fprintf(stderr, "gpuferry: %zu bytes from %s to %s by %s. %s\n",
                                   src_.bytes, place_of(src_).c_str(), place_of(dst_).c_str(),
                                   to_string(plan_.path), reason().c_str()));
  }

  const operand& dst_;
  const operand& src_;
  const queue* stream_;
  process_state& state_;
  situation now_;
  plan plan_;
  staging_pool::lease ring_;
  bool ring_is_small_ = false;
  std::shared_ptr<stream_job> job_;
};

/// Describes and checks the operands of a copy that is not empty, then calls `act(transfer)`.
/// `borrowed` is null when a copy is explained without a stream.
template <class Act>
void with_transfer(const memory_ref& dst_given, const memory_ref& src_given,
                   const borrowed_stream* borrowed, const copy_options& options, Act act) {
  process_state& state = process();
  bool described = false;
  try {
    std::optional<entered_stream> entered;
    const queue* const stream = borrowed != nullptr ? &*entered.emplace(*borrowed) : nullptr;
    const operand dst = describe(dst_given, "destination", stream, state);
    operand src = describe(src_given, "source", stream, state);
    described = true;
    try {
      if (overlap(dst.data, dst.bytes, src.data, src.bytes)) {
        refuse("the source and the destination overlap; copy through a third buffer");
      }
      notice_pinned_parts(src, state);
      transfer planned{dst, src, stream, options, state};
      act(planned);
    } catch (const error&) {
      rethrow_from("copy of %zu bytes from %s to %s", src.bytes, place_of(src).c_str(),
                   place_of(dst).c_str());
    }
  } catch (const error&) {
    if (described) {
      throw;
    }
    rethrow_from("copy of %zu bytes", src_given.bytes);
  }
}

}  // namespace gpuferry::detail
