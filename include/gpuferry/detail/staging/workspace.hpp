#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/staging/staging_pool.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Puts `work` behind all that is now on the stream, which is not capturing.
template <class GetEvent>
void mark_pending(pending_work& work, const resolved_stream& stream, GetEvent get_event) noexcept
    try {
  const std::shared_ptr<owned_event>& event = get_event();
  stream.record(*event);
  if (work.until != event) {
    work.until = event;
  }
  work.failed_in = nullptr;
} catch (const std::exception&) {
  work.failed_in = drain(stream.handle, *stream.context) == CUDA_SUCCESS ? nullptr : stream.context;
}

/// What the copies of one call share: the stream's state, leased at first need, and through it
/// staging and scratch. They take turns in the same chunks, in stream order.
class workspace {
 public:
  /// With a null `stream`, nothing is kept beyond the workspace's life.
  workspace(staging_pool& pool, const resolved_stream* stream) noexcept
      : pool_{&pool}, stream_{stream} {}

  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;

  ~workspace() {
    if (state_ != nullptr) {
      end_lease();
    }
  }

  [[nodiscard]] stream_state& state() {
    if (state_ == nullptr) {
      state_ = &pool_->lease(stream_ != nullptr ? stream_user::of(*stream_) : stream_user{});
    }
    return *state_;
  }

  // Each of these gives at least `bytes`, or else the most that can be had, or null. The chunks
  // stay the workspace's until it ends.

  [[nodiscard]] const chunk_run* staging(std::size_t bytes, const cuda_context& gpu) {
    return borrow(pool_->pinned(), {bytes, &pool_->primary_of(gpu)});
  }

  [[nodiscard]] const chunk_run* scratch(std::size_t bytes, const cuda_context& gpu, bool relays) {
    return borrow(pool_->scratch_on(gpu.device), {bytes, &pool_->primary_of(gpu), relays});
  }

  /// Calls `enqueue()`, which must leave all its work ordered on the stream even if it throws, and
  /// keeps the state for the stream until that work is over.
  template <class Enqueue>
  void use(Enqueue enqueue) {
    begin_use();
    try {
      enqueue();
    } catch (...) {
      end_use();
      throw;
    }
    end_use();
    if (stream_->capturing) {
      order_executables(false);
    }
  }

 private:
  [[nodiscard, gnu::noinline]] const chunk_run* borrow(chunk_pool& from,
                                                       const chunk_pool::request& wanted) {
    stream_state& own = state();
    stream_state::loan* best = longest_loan(from, *wanted.gpu);
    if (best == nullptr || best->run.bytes() < std::min(wanted.bytes, slab::max_bytes)) {
      if (best != nullptr && own.work.is_over()) {
        own.loans.remove_if([&](const stream_state::loan& each) {
          return !each.promised && each.run.pool() == &from;
        });
        best = longest_loan(from, *wanted.gpu);
      }
      if (chunk_run longer = pool_->borrow(from, wanted, best != nullptr ? best->run.bytes() : 0)) {
        best = &own.loans.emplace_front(stream_state::loan{std::move(longer), wanted.gpu});
      }
    }
    if (best == nullptr) {
      return nullptr;
    }
    best->promised = true;
    return &best->run;
  }

  /// Each loan is longer than those before it.
  [[nodiscard]] stream_state::loan* longest_loan(const chunk_pool& from,
                                                 const cuda_context& gpu) const noexcept {
    for (stream_state::loan& each : state_->loans) {
      if (each.gpu == &gpu && each.run.pool() == &from &&
          (&each.run.context() == &gpu || each.run.context().alive())) {
        return &each;
      }
    }
    return nullptr;
  }

  [[gnu::noinline]] void begin_use() {
    state().events_on(*stream_->context);
    if (stream_->capturing) {
      state_->work.graphs.add(capture_of(stream_->handle).graph);
      order_executables(true);
    }
  }

  [[gnu::noinline]] void end_use() noexcept {
    if (!stream_->capturing) {
      mark_pending(
          state_->work,
          *stream_, [&]() -> const auto& { return state_->events_on(*stream_->context).end; });
    }
  }

  /// The executables of one graph share its chunks. So each launch waits for the last one's event
  /// before it uses them, and records that event afterwards.
  [[gnu::cold, gnu::noinline]] void order_executables(bool before) const {
    if (state_->loans.empty()) {
      return;
    }
    const owned_event& turn = *state_->events_on(*stream_->context).end;
    const context_guard guard{*stream_->context};
    if (before) {
      stream_->wait(turn, CU_EVENT_WAIT_EXTERNAL);
    } else {
      driver().record_event_with_flags(turn.get(), stream_->handle, CU_EVENT_RECORD_EXTERNAL);
    }
  }

  [[gnu::noinline]] void end_lease() noexcept {
    if (stream_ == nullptr) {
      state_->loans.clear();
    }
    for (stream_state::loan& each : state_->loans) {
      each.promised = false;
    }
    state_->leased = false;
  }

  staging_pool* pool_;
  const resolved_stream* stream_;
  stream_state* state_ = nullptr;
};

/// Pinned chunks that the host may write at once; empty if there were none to be had. They go back
/// when the work that reads them is over.
class host_written {
 public:
  host_written() = default;

  [[gnu::noinline]] host_written(staging_pool& pool, std::size_t bytes, const cuda_context& gpu,
                                 fill_kind kind)
      : pool_{&pool}, chunks_{pool.borrow_to_fill(bytes, gpu, kind)} {}

  host_written(const host_written&) = delete;

  host_written& operator=(host_written&& other) noexcept {
    give_back();
    pool_ = other.pool_;
    chunks_.splice(chunks_.end(), other.chunks_);
    reader_ = std::exchange(other.reader_, {});
    return *this;
  }

  ~host_written() { give_back(); }

  explicit operator bool() const noexcept { return !chunks_.empty(); }
  [[nodiscard]] std::byte* data() const noexcept { return chunks_.front().run.data(); }
  [[nodiscard]] std::size_t bytes() const noexcept { return chunks_.front().run.bytes(); }

  /// Call before queuing the work that reads them. All of it must be ordered on that stream by the
  /// end of this object.
  [[gnu::noinline]] void begin_use(const resolved_stream& stream) {
    if (stream.capturing) {
      chunks_.front().work.graphs.add(capture_of(stream.handle).graph);
    }
    reader_ = stream;
  }

 private:
  void give_back() noexcept {
    if (!chunks_.empty()) {
      give_back_after_reader();
    }
  }

  [[gnu::noinline]] void give_back_after_reader() noexcept {
    pending_work& work = chunks_.front().work;
    const resolved_stream reader = std::exchange(reader_, {});
    if (reader.context != nullptr && !reader.capturing) {
      mark_pending(work, reader, [&] { return make_shared_event(*reader.context); });
    }
    pool_->give_back(chunks_);
  }

  staging_pool* pool_ = nullptr;
  staging_pool::filled_list chunks_;
  resolved_stream reader_{};
};

}  // namespace GPUFERRY_NAMESPACE::detail
