#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/mpi/device_caches.hpp>
#include <gpuferry/detail/mpi/operation.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The sender's side. A chunk is copied to a slot, given to MPI, and then known to have arrived.
class sending final : public operation {
 public:
  sending(std::shared_ptr<group> ranks, const envelope& to, const element_type& element = {})
      : operation{std::move(ranks), to, element} {
    offer_.element = element;
    offer_.context = to.context;
    offer_.channel = group_->channels.take();
  }

  sending(const sending&) = delete;
  sending& operator=(const sending&) = delete;

  ~sending() override {
    staging_.reset();  // Before the bounce buffer that it may be writing to.
    group_->channels.release(offer_.channel);
  }

  /// Call after `take`. It may load the codec, which waits for the GPU.
  void permit_compression(float_format type, const copy_options& options) noexcept {
    attempt([&] {
      if (why_not_offered(*group_, memory_, other_.rank, type, options) == nullptr) {
        offer_.compressible = type;
      }
    });
  }

 private:
  /// A small message is fetched on the caller's own stream, which saves a round trip to the host.
  void order_after(const resolved_stream& caller) override {
    if (!choose_size() || !uses(mpi::transport::host_staged) || memory_.gpu != caller.context) {
      return operation::order_after(caller);
    }
    prepare_staging();
    if (!failure_ && host_.is_pageable()) {
      return operation::order_after(caller);  // A download to pageable memory would block.
    }
    attempt([&] {
      enqueue_using(caller, std::array{memory_.owner}, [&] { copy_out(0, &caller); });
      on_callers_stream_ = true;
    });
    begun_ = 1;
  }

  /// Whether the message goes as a small one.
  bool choose_size() {
    if (!std::exchange(sized_, true)) {
      offer_.bytes = memory_.bytes;
      const bool awaits_verdict = choose_passing();
      if (memory_.bytes <= limits::small_message && !awaits_verdict && may_go_unasked()) {
        quota_ = (*group_)[other_.rank].small_sends.take(limits::small_sends, is_tiny());
      }
      offer_.small = quota_ != nullptr;
      if (offer_.small) {
        plan_chunks(memory_.bytes, transport_without_ipc());
        offer_.shared_blocks = claim_shared_memory();
      }
    }
    return offer_.small;
  }

  [[nodiscard]] bool may_go_unasked() const noexcept {
    return memory_.gpu == nullptr || group_->share_machine(group_->rank, other_.rank) ||
           (*group_)[other_.rank].unwaited_sends++ < limits::unwaited_sends;
  }

  /// For the planned chunks, if they are staged.
  block_mask claim_shared_memory() noexcept {
    if (uses(mpi::transport::host_staged) &&
        group_->can_stage_in_shared_memory(memory_.bytes, other_.rank)) {
      shared_.claim(*(*group_)[group_->rank].shared, staging_bytes(), offer_.blocks(),
                    *memory_.gpu);
    }
    return shared_.blocks();
  }

  /// Says whether the receiver has yet to find out who should move messages of this size.
  bool choose_passing() noexcept {
    if (to_self() || group_->always_passes(memory_) || !group_->can_pass(memory_)) {
      return false;
    }
    if (memory_.bytes < limits::timed_from) {
      offer_.can_pass = !group_->share_machine(group_->rank, other_.rank);
      return false;
    }
    const preference known = verdict();
    offer_.can_pass = memory_.bytes > limits::small_message || known != preference::library;
    return known == preference::undecided;
  }

  [[nodiscard]] std::atomic<preference>& verdict() const noexcept {
    return (*group_)[other_.rank].verdicts[size_class_of(memory_.bytes)];
  }

  void post_offer() override {
    if (!choose_size()) {
      offer_.can_pass = offer_.can_pass && memory_.bytes >= limits::timed_from;
      offer_.against_ipc = offer_ipc();
      offer_.can_pass = offer_.can_pass && start_.alloc.lease == 0;  // Nothing beats a mapping.
      reply_message_.receive(&reply_, sizeof reply_, to_sender());
    }
    group_->link->send_offer(offer_message_, offer_, other_);
  }

  obstacle offer_ipc() {
    if (failure_ || (memory_.bytes <= limits::small_message && !offer_.can_pass)) {
      return obstacle::other_memory;
    }
    if (const obstacle known = group_->own_obstacle(memory_, other_.rank);
        known != obstacle::none) {
      return known;
    }
    try {
      if (to_self()) {
        offer_.from.gpu = uuid_of(*memory_.gpu);
        return obstacle::none;
      }
      offer_.from = exporters().of(*memory_.gpu);
      // Now, because the buffer may be destroyed as soon as this call returns.
      if (memory_.can_be_mapped()) {
        start_.alloc = share(*memory_.owner);
      }
      return obstacle::none;
    } catch (const std::exception&) {
      return obstacle::cannot_export;
    }
  }

  bool agree() override {
    if (offer_.small) {
      if (!stream_is_ready()) {
        return false;
      }
      if (uses(mpi::transport::host_staged) && !staging_) {
        prepare_staging();
      }
      return true;
    }
    if (given_up_) {
      return true;
    }
    if (!reply_message_.done()) {
      return false;
    }
    if (reply_.answer != answer::accepted) {
      reply_.answer == answer::failed
          ? fail_with_peer()
          : fail(mismatch_error(offer_, reply_, group_->rank, other_.rank));
      return true;
    }
    if (!stream_is_ready() || (!failure_ && !take_send_quota())) {
      return false;
    }
    if (!failure_) {
      choose_transport();
    }
    send_start();
    return true;
  }

  bool take_send_quota() noexcept {
    peer& receiver = (*group_)[other_.rank];
    quota_ = memory_.bytes <= limits::small_message
                 ? receiver.deferred_sends.take(limits::small_sends, is_tiny())
                 : receiver.large_sends.take(limits::large_sends, is_tiny());
    return quota_ != nullptr;
  }

  void send_start() {
    start_.failed = failure_ != nullptr;
    start_.chunk_bytes = chunk_bytes_;
    chunks_ = start_.failed ? 0 : chunks_;
    start_message_.send(&start_, sizeof start_, to_receiver(), must_match());
  }

  void choose_transport() {
    if (reply_.prefers == preference::library || reply_.prefers == preference::mpi) {
      verdict() = reply_.prefers;
    }
    if (reply_.prefers == preference::try_mpi || reply_.prefers == preference::mpi) {
      start_.against_ipc = obstacle::left_to_mpi;
    } else {
      start_.against_ipc =
          reply_.against_ipc == obstacle::none ? prepare_ipc() : reply_.against_ipc;
    }
    record_obstacle(start_.against_ipc);
    if (start_.against_ipc == obstacle::none) {
      return;
    }
    const bool stages = !passes();
    const bool receiver_passes =
        reply_.passes_pointer || start_.against_ipc == obstacle::left_to_mpi;
    if (!shared_ && (!stages || receiver_passes || !plan_shared_chunks())) {
      plan_chunks(!stages && receiver_passes
                      ? limits::largest_mpi_message
                      : staged_chunk_for(memory_.bytes, limits::largest_staged_chunk),
                  transport_without_ipc());
    }
    if (stages) {
      start_.compressed = reply_.decompresses && !receiver_passes;
      prepare_staging();
      start_.compressed = start_.compressed && !host_.is_pageable();
    }
  }

  /// False if there is no shared memory for them.
  bool plan_shared_chunks() noexcept {
    plan_chunks(staged_chunk_for(memory_.bytes, limits::largest_shared_chunk),
                mpi::transport::host_staged);
    start_.shared_blocks = claim_shared_memory();
    return start_.shared_blocks != 0;
  }

  obstacle prepare_ipc() try {
    if (to_self() || (start_.alloc.lease != 0 && reply_.maps_user_buffers)) {
      start_.offset = address_of(memory_.data) - (to_self() ? 0 : address_of(memory_.owner->data));
      plan_chunks(memory_.bytes, mpi::transport::ipc);
      return obstacle::none;
    }
    if (reply_.time_sliced && memory_.bytes < limits::time_sliced_bounce_from &&
        plan_shared_chunks()) {
      return obstacle::time_sliced;
    }
    bounce_buffer_ = caches().bounce_buffers.acquire(*memory_.gpu);
    start_.alloc = share(*bounce_buffer_);
    staging_.emplace(*memory_.gpu, 0, cuda_priority_);
    start_.slots = slots_ = limits::bounce_buffer / limits::bounce_buffer_chunk;
    plan_chunks(limits::bounce_buffer_chunk, mpi::transport::ipc);
    return obstacle::none;
  } catch (const std::exception&) {
    return obstacle::cannot_export;
  }

  void begin(std::size_t chunk) override {
    if (staging_) {
      copy_out(chunk, nullptr);
    }
  }

  void copy_out(std::size_t chunk, const resolved_stream* caller) noexcept {
    attempt([&] {
      const std::size_t at = slot_of(chunk);
      staging_->run(at, caller != nullptr ? *caller : staging_->stream(),
                    [&](const resolved_stream& on) {
                      if (bounce_buffer_ && uses(mpi::transport::ipc)) {
                        copy_unified(bounce_buffer_->data + at * chunk_bytes_, own_part(chunk),
                                     size_of(chunk), on);
                      } else if (start_.compressed) {
                        codec().encode(host_.at(at), own_part(chunk), size_of(chunk), on);
                      } else {
                        download(host_.at(at), own_part(chunk), size_of(chunk), on);
                      }
                    });
    });
  }

  bool transmit(std::size_t chunk) override {
    slot& at = in_flight_[slot_of(chunk)];
    if (given_up_) {
      at.data.send(&signal, 0, to_receiver(), must_match());
      return true;
    }
    if (!gpu_is_done_with(chunk)) {
      return false;
    }
    if (has_receipts()) {
      at.receipt.receive(&at.signal, 1, to_sender());
    } else if (shared_ && !failure_) {
      shared_.set_owned(false);
    }
    if (failure_ || is_fetched()) {
      at.data.send(&signal, failure_ ? 0 : 1, to_receiver(), must_match());
    } else if (start_.compressed) {
      std::byte* const coded = host_.at(slot_of(chunk));
      at.data.send(coded, codec().finish(coded, size_of(chunk)), to_receiver(), must_match());
    } else {
      at.data.send(staging_ ? host_.at(slot_of(chunk)) : own_part(chunk), size_of(chunk),
                   to_receiver(), must_match());
    }
    return true;
  }

  bool end(std::size_t chunk) override {
    slot& at = in_flight_[slot_of(chunk)];
    if (!at.data.done() || !at.receipt.done() || (given_up_ && !gpu_is_done_with(chunk))) {
      return false;
    }
    if (has_receipts() && at.receipt.received_bytes() == 0) {
      fail_with_peer();
    }
    return true;
  }

  /// A send is waited for, except while an exception unwinds: then the receiver may never come.
  /// Nor may this rank call again, so the receiver is told at once.
  bool detach(bool unwinding) override {
    if (!unwinding) {
      return false;
    }
    if (offer_.small && staging_ && begun_ != 0) {  // MPI has no pointer to the caller's memory.
      given_up_ = true;
      leave_memory_to_stream();
      return true;
    }
    if (agreed()) {
      return false;
    }
    given_up_ = true;
    fail(std::make_exception_ptr(mpi::error{"gpuferry: the send was given up"}));
    hold_ = {};
    if (!offer_.small) {
      send_start();
      if (reply_message_.cancel()) {
        group_->link->await_reply(to_sender());
      }
    }
    return true;
  }

  /// A download on the caller's stream is tracked like any copy. One on the staging stream's is
  /// brief.
  void leave_memory_to_stream() noexcept {
    if (!on_callers_stream_) {
      staging_->wait_until_idle();
    }
    hold_ = {};
  }

  void release() noexcept override { bounce_buffer_.reset(); }

  [[nodiscard]] bool to_self() const noexcept { return other_.rank == group_->rank; }
  [[nodiscard]] bool must_match() const noexcept {
    return group_->channels.is_reused(offer_.channel);
  }

  bool sized_ = false;
  bool given_up_ = false;
  bool on_callers_stream_ = false;
  ipc_bounce_buffer_pool::lease bounce_buffer_;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
