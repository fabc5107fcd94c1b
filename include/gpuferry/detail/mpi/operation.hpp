#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include <gpuferry/detail/mpi/coded_chunks.hpp>
#include <gpuferry/detail/mpi/group_setup.hpp>
#include <gpuferry/detail/mpi/packed_view.hpp>
#include <gpuferry/detail/mpi/staging_stream.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// One side of one message, as a state machine that never waits. After the two sides have agreed,
/// each chunk passes three steps in order: `begin`, `transmit` and `end`.
class operation : public task {
 public:
  /// Takes the memory, which is free to use once the stream gets to this point. Throws for bad
  /// input; any other failure becomes the operation's, so that the other side hears of it.
  void take(const memory_ref& given, const char* role, const stream_handle& stream) {
    memory_.bytes = given.bytes;
    try {
      const stream_scope caller{stream};
      memory_ = locate(given, role, &*caller);
      warm_up_for(*group_, memory_);
      hold_ = memory_hold{memory_.owner};
      cuda_priority_ = caller->cuda_priority();
      order_after(*caller);
    } catch (const invalid_argument&) {
      throw;
    } catch (const std::exception&) {
      fail(std::current_exception());
    }
  }

  /// The same for a view, which goes by way of a buffer unless it is dense.
  void take(const strided_ref& view, std::size_t element_size, bool sends,
            const stream_handle& stream) {
    const char* const role = sends ? "source" : "destination";
    memory_ref flat = view.memory;
    flat.bytes = view.flat ? flat.bytes : view.bytes(element_size);
    if (flat.bytes == 0 || is_dense(view, element_size)) {
      return take(flat, role, stream);
    }
    try {
      packed_ = std::make_unique<packed_view>(view, element_size, sends, stream);
    } catch (const invalid_argument&) {
      throw;
    } catch (const std::exception&) {
      memory_.bytes = flat.bytes;
      return fail(std::current_exception());
    }
    unpacks_ = !sends;
    take(packed_->memory(), role, stream);
  }

  /// Takes memory that is free to use now, for a collective that may have failed already.
  void take(const region& memory, const std::exception_ptr& failure, int cuda_priority) noexcept {
    memory_ = memory;
    cuda_priority_ = cuda_priority;
    failure_ = failure;
  }

  /// For a buffer that no other allocation shares its pages with. Call before `post`.
  void allow_mapping() noexcept { memory_.mapped_from = 0; }

  /// Gives MPI the offer, or the receive for it. That fixes the order in which messages match.
  void post() noexcept {
    guarded(std::unique_lock{mutex_}, [&] {
      const mpi_context scope{group_->cuda_aware, memory_};
      post_offer();
      posted_ = true;
      return false;
    });
  }

  bool advance() noexcept final {
    if (std::unique_lock lock{mutex_, std::try_to_lock}; lock && posted_) {
      guarded(std::move(lock), [&] { return step(); });
    }
    return finished_;
  }

  /// For a request that is dropped. True if the caller's memory is free, so that nobody need wait.
  [[nodiscard]] bool abandon(bool unwinding) noexcept {
    bool detached = false;
    guarded(std::unique_lock{mutex_}, [&] {
      if (step()) {
        return true;
      }
      detached = detach(unwinding);
      return cancelled_ || step();
    });
    return detached || finished_;
  }

  /// The caller has seen it finish.
  void note_waited() const noexcept {
    if (other_.rank >= 0) {
      (*group_)[other_.rank].unwaited_sends = 0;
    }
  }

  // Once it has finished:
  [[nodiscard]] const std::exception_ptr& failure() const noexcept { return failure_; }
  [[nodiscard]] const mpi::status& status() const noexcept { return status_; }

 protected:
  operation(std::shared_ptr<group> ranks, const envelope& other,
            const element_type& element) noexcept
      : task{ranks->why_no_thread == nullptr},
        group_{std::move(ranks)},
        other_{other},
        element_{element},
        status_{other.rank, other.tag} {}

  virtual void post_offer() = 0;
  /// True once the chunks can start, or it is clear that there will be none.
  [[nodiscard]] virtual bool agree() = 0;
  virtual void begin(std::size_t chunk) = 0;
  [[nodiscard]] virtual bool transmit(std::size_t chunk) = 0;
  [[nodiscard]] virtual bool end(std::size_t chunk) = 0;
  [[nodiscard]] virtual bool detach(bool unwinding) = 0;
  virtual void release() noexcept = 0;

  virtual void order_after(const resolved_stream& caller) {
    awaits_stream_ = true;
    if (caller.follows_legacy_stream() || caller.query() != CUDA_SUCCESS) {
      stream_ready_ = make_event(*caller.context);
      caller.record(stream_ready_);
    }
  }

  /// Runs work on the GPU unless the operation has failed, and fails it if that throws.
  template <class Work>
  void attempt(Work work) noexcept {
    try {
      if (!failure_) {
        work();
      }
    } catch (const std::exception&) {
      fail(std::current_exception());
    }
  }

  void fail(std::exception_ptr cause) noexcept {
    if (!failure_) {
      failure_ = std::move(cause);
    }
    if (staging_) {
      staging_->wait_until_idle();
    }
  }

  void fail_with_peer() {
    fail(std::make_exception_ptr(
        mpi::error{format("gpuferry: rank %d failed or gave up its side of a message of %zu bytes",
                          other_.rank, static_cast<std::size_t>(offer_.bytes))}));
  }

  [[nodiscard]] bool stream_is_ready() noexcept {
    attempt([&] {
      if (stream_ready_ && is_complete(query(stream_ready_), "cuEventQuery")) {
        stream_ready_ = {};
      }
      if (awaits_stream_ && !stream_ready_ &&
          (!packed_ || unpacks_ || packed_->pack(cuda_priority_))) {
        awaits_stream_ = false;
      }
    });
    return failure_ || !awaits_stream_;
  }

  /// Whether the chunk's copy on the GPU is over. After a failure none is running.
  [[nodiscard]] bool gpu_is_done_with(std::size_t chunk) noexcept {
    bool done = !staging_;
    attempt([&] { done = done || staging_->has_passed(slot_of(chunk)); });
    return done || failure_;
  }

  void plan_chunks(std::size_t chunk_bytes, mpi::transport way) noexcept {
    chunk_bytes_ = chunk_bytes;
    chunks_ = offer_.small ? 1 : ceil_div(offer_.bytes, chunk_bytes);
    status_.count = offer_.bytes / std::max(element_.size, 1U);
    status_.transport = way;
  }

  /// Whether MPI is given this side's memory as it is, unless the message goes by IPC.
  [[nodiscard]] bool passes() const noexcept {
    const bool agreed_on =
        offer_.small ? offer_.can_pass : start_.against_ipc == obstacle::left_to_mpi;
    return group_->always_passes(memory_) || (agreed_on && group_->can_pass(memory_));
  }

  [[nodiscard]] mpi::transport transport_without_ipc() const noexcept {
    if (memory_.gpu == nullptr) {
      return mpi::transport::host;
    }
    return passes() ? mpi::transport::cuda_aware : mpi::transport::host_staged;
  }

  [[nodiscard]] std::size_t slot_bytes() const noexcept {
    return start_.compressed ? chunk_codec::slot_bytes(offer_.compressible, chunk_bytes_)
                             : chunk_bytes_;
  }

  [[nodiscard]] chunk_codec codec() const noexcept { return {offer_.compressible, *memory_.gpu}; }

  [[nodiscard]] std::size_t staging_bytes() const noexcept {
    return slot_bytes() * std::min(chunks_, slots_);
  }

  /// Whether the receiver fetches the chunks itself, so that MPI carries only a signal for each.
  [[nodiscard]] bool is_fetched() const noexcept { return uses(mpi::transport::ipc) || shared_; }
  [[nodiscard]] bool has_receipts() const noexcept { return is_fetched() && !offer_.small; }

  /// Gets a stream and host memory for the planned chunks.
  void prepare_staging() {
    attempt([&] { staging_.emplace(*memory_.gpu, shared_ ? 0 : staging_bytes(), cuda_priority_); });
    host_ = shared_ ? host_slots{chunk_bytes_, shared_.data()}
                    : host_slots{slot_bytes(), staging_ ? &*staging_ : nullptr};
    slots_ = host_.count();
  }

  /// Keeps for `explain` what holds for the two ranks, and not only for this message.
  void record_obstacle(obstacle found) const noexcept {
    peer& other = (*group_)[other_.rank];
    if (found == obstacle::none || found == obstacle::time_sliced) {
      other.time_sliced = reply_.time_sliced;
    }
    if (reply_.time_sliced) {
      group_->any_time_sliced = true;
    }
    if (found != obstacle::other_memory && found != obstacle::time_sliced &&
        found < obstacle::small_message) {
      other.last_obstacle = found;
    }
  }

  /// For the quotas; see `limits::unwaited_sends`.
  [[nodiscard]] bool is_tiny() const noexcept {
    return offer_.bytes <= limits::tiny_message && group_->share_machine(group_->rank, other_.rank);
  }

  [[nodiscard]] bool agreed() const noexcept { return agreed_; }
  [[nodiscard]] bool uses(mpi::transport way) const noexcept { return status_.transport == way; }
  [[nodiscard]] std::size_t slot_of(std::size_t chunk) const noexcept { return chunk % slots_; }
  [[nodiscard]] std::byte* own_part(std::size_t chunk) const noexcept {
    return memory_.data + chunk * chunk_bytes_;
  }
  [[nodiscard]] std::size_t size_of(std::size_t chunk) const noexcept {
    return std::min<std::size_t>(chunk_bytes_, offer_.bytes - chunk * chunk_bytes_);
  }
  [[nodiscard]] address to_receiver() const noexcept {
    return {group_->traffic.get(), other_.rank, offer_.channel};
  }
  [[nodiscard]] address to_sender() const noexcept {
    return {group_->traffic.get(), other_.rank, offer_.channel + 1};
  }

  /// A chunk's messages.
  struct slot {
    message data;
    message receipt;
    std::byte signal{};  ///< Where a message of one byte lands.
  };

  static constexpr std::byte signal{1};

  const std::shared_ptr<group> group_;
  envelope other_;
  const element_type element_;
  mpi::status status_;
  std::exception_ptr failure_;
  bool cancelled_ = false;

  region memory_;
  int cuda_priority_ = 0;  ///< Of the caller's stream.
  memory_hold hold_;
  quota::share quota_;
  shared_slots shared_;
  host_slots host_;
  std::optional<staging_stream> staging_;

  offer offer_;
  reply reply_;
  start start_;
  message offer_message_;
  message reply_message_;
  message start_message_;
  std::array<slot, limits::slots> in_flight_;

  std::size_t chunk_bytes_ = 0;
  std::size_t chunks_ = 0;
  std::size_t slots_ = limits::slots;
  std::size_t begun_ = 0;

 private:
  bool step() {
    const mpi_context scope{group_->cuda_aware, memory_};
    agreed_ = agreed_ || agree();
    for (bool moved = agreed_; moved;) {
      const std::size_t before = begun_ + transmitted_ + ended_;
      for (; begun_ < chunks_ && begun_ - ended_ < slots_; ++begun_) {
        begin(begun_);
      }
      if (transmitted_ < begun_ && transmit(transmitted_)) {
        ++transmitted_;
      }
      if (ended_ < transmitted_ && end(ended_)) {
        ++ended_;
      }
      moved = begun_ + transmitted_ + ended_ != before;
      if (moved) {
        pending().note_step();
      }
    }
    return agreed_ && ended_ == chunks_ && offer_message_.done() && reply_message_.done() &&
           start_message_.done() && has_unpacked();
  }

  [[nodiscard]] bool has_unpacked() noexcept {
    bool done = !unpacks_;
    attempt([&] { done = done || packed_->unpack(status_.count, cuda_priority_); });
    return done || failure_;
  }

  /// Runs `work`, which says whether the operation is over.
  template <class Work>
  void guarded([[maybe_unused]] std::unique_lock<std::mutex> lock, Work work) noexcept {
    try {
      if (!finished_ && work()) {
        finish();
      }
    } catch (const std::exception&) {
      // MPI may still have requests on this operation's memory, so none of it is ever released.
      fail(std::current_exception());
      leaked_ = shared_from_this();
      finished_ = true;
    }
  }

  void finish() noexcept {
    staging_.reset();
    host_ = {};
    shared_.reset();
    release();
    quota_.reset();
    hold_ = {};
    packed_.reset();
    status_.compressed = start_.compressed;
    finished_ = true;
  }

  std::mutex mutex_;
  std::shared_ptr<task> leaked_;
  owned_event stream_ready_;
  std::unique_ptr<packed_view> packed_;
  bool unpacks_ = false;
  bool awaits_stream_ = false;
  bool posted_ = false;
  bool agreed_ = false;
  std::size_t transmitted_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
