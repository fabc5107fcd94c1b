#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/mpi/device_caches.hpp>
#include <gpuferry/detail/mpi/operation.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The receiver's side. A chunk is asked of MPI, copied from its slot, and then known to be in
/// place.
class receiving final : public operation {
 public:
  receiving(std::shared_ptr<group> ranks, const envelope& from,
            const element_type& element = {}) noexcept
      : operation{std::move(ranks), from, element} {}

 private:
  enum class stage { unmatched, matched, replied };

  void post_offer() override { ticket_ = group_->link->matcher.post(other_); }

  bool has_offer() {
    const auto match = group_->link->matcher.poll(*ticket_);
    if (match) {
      offer_ = match->contents;
      status_.rank = other_.rank = match->source;
      status_.tag = match->tag;
    }
    return match.has_value();
  }

  bool agree() override {
    const bool may_write = stream_is_ready();
    if (stage_ == stage::unmatched) {
      if (!has_offer()) {
        return false;
      }
      examine_offer();
    }
    if (!may_write && !failure_) {
      return false;
    }
    if (offer_.small) {
      return await_small_message();
    }
    if (stage_ == stage::matched) {
      send_reply();
    }
    return reply_.answer != answer::accepted || follow_start();
  }

  void examine_offer() {
    stage_ = stage::matched;
    reply_.room = memory_.bytes;
    reply_.element = element_;
    const bool same_elements = element_.takes(offer_.element, offer_.bytes);
    if (!same_elements || offer_.bytes > memory_.bytes) {
      reply_.answer = same_elements ? answer::too_small : answer::other_element;
      fail(mismatch_error(offer_, reply_, other_.rank, group_->rank));
    }
  }

  /// A small message comes whatever the receiver thinks of it, and so must land somewhere.
  bool await_small_message() {
    if (failure_ || (!passes() && offer_.bytes != 0)) {
      if (!(quota_ =
                (*group_)[other_.rank].small_receives.take(limits::small_receives, is_tiny()))) {
        return false;
      }
      plan_chunks(offer_.bytes, mpi::transport::host_staged);
      open_shared_memory(offer_.shared_blocks);
      prepare_staging();
    } else {
      plan_chunks(offer_.bytes, passes() ? transport_without_ipc() : mpi::transport::host);
      open_shared_memory(offer_.shared_blocks);
    }
    return true;
  }

  void open_shared_memory(block_mask blocks) noexcept {
    if (blocks != 0) {
      shared_.open(*(*group_)[other_.rank].shared, blocks, offer_.blocks(),
                   failure_ ? nullptr : memory_.gpu);
    }
  }

  void send_reply() {
    stage_ = stage::replied;
    if (failure_ && reply_.answer == answer::accepted) {
      reply_.answer = answer::failed;
    }
    if (reply_.answer == answer::accepted) {
      reply_.against_ipc = find_obstacle();
      reply_.passes_pointer = group_->always_passes(memory_);
      reply_.decompresses = can_decompress();
      reply_.prefers = offer_.can_pass ? choose_mover() : preference::undecided;
      reply_.maps_user_buffers = caches().mappings.unclosed_bytes() < limits::max_unclosed_bytes;
      start_message_.receive(&start_, sizeof start_, to_receiver());
    }
    reply_message_.send(&reply_, sizeof reply_, to_sender());
  }

  [[nodiscard]] bool can_decompress() const noexcept try {
    return offer_.compressible != float_format::none && !reply_.passes_pointer &&
           can_code(memory_, offer_.compressible);
  } catch (const std::exception&) {
    return false;
  }

  /// MPI is kept from a link that is broken or unchecked, since its own IPC would use it.
  preference choose_mover() {
    const obstacle found = reply_.against_ipc;
    const bool link_is_sound = found == obstacle::none || found == obstacle::time_sliced ||
                               found == obstacle::small_message || found == obstacle::other_machine;
    if (!link_is_sound || !group_->can_pass(memory_)) {
      return offer_.bytes <= limits::small_message ? preference::library : preference::undecided;
    }
    const preference chosen = (*group_)[other_.rank].trials.choose(offer_.bytes);
    is_timed_ = chosen == preference::undecided || chosen == preference::try_mpi;
    return chosen;
  }

  obstacle find_obstacle() try {
    const obstacle own = group_->own_obstacle(memory_, other_.rank);
    if (own != obstacle::none || offer_.against_ipc != obstacle::none) {
      return own != obstacle::none ? own : offer_.against_ipc;
    }
    const bool same_gpu = offer_.from.is_on(uuid_of(*memory_.gpu));
    if (from_self()) {
      return same_gpu ? obstacle::none : obstacle::other_memory;
    }
    reply_.time_sliced = same_gpu && is_time_sliced(*memory_.gpu);
    if (reply_.time_sliced && offer_.bytes < limits::time_sliced_ipc_from) {
      return obstacle::time_sliced;
    }
    const mapping_status status = checked_mappings().of(offer_.from, *memory_.gpu);
    if (status == mapping_status::usable && !same_gpu) {
      link_ = caches().mappings.open(offer_.from.probe, offer_.from, *memory_.gpu);
    }
    return status == mapping_status::usable && offer_.bytes <= limits::small_message
               ? obstacle::small_message
               : obstacle_from(status);
  } catch (const cuda_error& refusal) {
    return refusal.code() == cudaErrorTooManyPeers ? obstacle::cannot_open : obstacle::cannot_check;
  } catch (const std::exception&) {
    return obstacle::cannot_check;
  }

  bool follow_start() {
    if (!start_message_.done()) {
      return false;
    }
    if (start_.failed) {
      fail_with_peer();
      return true;
    }
    if (start_.against_ipc != obstacle::none && !passes() && !take_receive_quota()) {
      return false;
    }
    record_obstacle(start_.against_ipc);
    started_ = is_timed_ ? steady_clock::now() : steady_clock::time_point{};
    if (start_.against_ipc != obstacle::none) {
      plan_chunks(start_.chunk_bytes, transport_without_ipc());
      if (!passes()) {
        open_shared_memory(start_.shared_blocks);
        prepare_staging();
      }
      return true;
    }
    plan_chunks(start_.chunk_bytes, mpi::transport::ipc);
    attempt([&] {
      staging_.emplace(*memory_.gpu, 0, cuda_priority_);
      if (!from_self()) {
        mapping_ = caches().mappings.open(start_.alloc, offer_.from, *memory_.gpu);
      }
      source_ = mapping_ ? mapping_->data + start_.offset : as_pointer(start_.offset);
    });
    return true;
  }

  /// A sender is done once MPI has its data, so its quota does not bound the uploads here.
  bool take_receive_quota() noexcept {
    peer& sender = (*group_)[other_.rank];
    quota_ = offer_.bytes <= limits::small_message
                 ? sender.deferred_receives.take(limits::small_receives, is_tiny())
                 : sender.large_receives.take(limits::large_receives, is_tiny());
    return quota_ != nullptr;
  }

  void begin(std::size_t chunk) override {
    slot& at = in_flight_[slot_of(chunk)];
    if (is_fetched()) {
      at.data.receive(&at.signal, 1, to_receiver());
    } else {
      at.data.receive(
          uses(mpi::transport::host_staged) ? host_.at(slot_of(chunk)) : own_part(chunk),
          start_.compressed ? slot_bytes() : size_of(chunk), to_receiver());
    }
  }

  bool transmit(std::size_t chunk) override {
    const std::size_t at = slot_of(chunk);
    message& data = in_flight_[at].data;
    if (!data.done()) {
      return false;
    }
    if (data.received_bytes() == 0 && size_of(chunk) != 0) {
      fail_with_peer();
    } else if (shared_ && offer_.small) {
      shared_.set_owned(true);
    }
    attempt([&] {
      if (staging_) {
        staging_->run(at, staging_->stream(),
                      [&](const resolved_stream& on) { copy_in(chunk, on); });
      } else if (shared_) {  // A small message, for host memory.
        std::memcpy(memory_.data, shared_.data(), offer_.bytes);
      }
    });
    return true;
  }

  void copy_in(std::size_t chunk, const resolved_stream& on) const {
    if (uses(mpi::transport::ipc)) {
      return copy_unified(own_part(chunk), source_ + chunk % start_.slots * chunk_bytes_,
                          size_of(chunk), on);
    }
    std::byte* const staged = host_.at(slot_of(chunk));
    if (!start_.compressed && (shared_ ? !shared_.is_pinned() : host_.is_pageable())) {
      upload(own_part(chunk), staged, size_of(chunk), on);
    } else if (!start_.compressed) {
      upload_staged(own_part(chunk), staged, size_of(chunk), group_->ranks_on_machine(), on);
    } else if (host_.is_pageable()) {
      codec().decode_pageable(own_part(chunk), size_of(chunk), staged,
                              in_flight_[slot_of(chunk)].data.received_bytes(), on);
    } else {
      codec().decode(own_part(chunk), size_of(chunk), staged, on);
    }
  }

  bool end(std::size_t chunk) override {
    message& receipt = in_flight_[slot_of(chunk)].receipt;
    if (receipts_ == chunk) {
      if (!gpu_is_done_with(chunk)) {
        return false;
      }
      if (++receipts_ == chunks_ && is_timed_ && !failure_) {
        (*group_)[other_.rank].trials.record(
            offer_.bytes, uses(mpi::transport::cuda_aware),
            std::chrono::duration<double>{steady_clock::now() - started_}.count());
      }
      if (has_receipts()) {
        receipt.send(&signal, failure_ ? 0 : 1, to_sender());
      }
    }
    return receipt.done();
  }

  bool detach(bool) override {
    cancelled_ = stage_ == stage::unmatched && ticket_ && group_->link->matcher.cancel(ticket_);
    return cancelled_;
  }

  void release() noexcept override {
    mapping_.reset();
    link_.reset();
  }

  [[nodiscard]] bool from_self() const noexcept { return other_.rank == group_->rank; }

  stage stage_ = stage::unmatched;
  std::shared_ptr<offer_matcher::ticket> ticket_;
  std::size_t receipts_ = 0;
  bool is_timed_ = false;
  steady_clock::time_point started_;
  /// A GPU has room for only so many peers. Any mapping keeps the sender's place among them, so
  /// this one is opened while the message can still go another way.
  mapping_cache::mapping link_;
  mapping_cache::mapping mapping_;
  const std::byte* source_ = nullptr;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
