#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <limits>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <tuple>

#include <gpuferry/detail/memory/staging_ring.hpp>
#include <gpuferry/detail/memory/timeline.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Leases rings within the pinned budget. A ring in flight belongs to one stream, which may use
/// it again at once; any other must find it idle. Nothing here waits for a ring or frees one.
class staging_pool {
  /// A stream, or one stream's part in one capture.
  struct ring_user {
    stream_key stream;
    CUstream captured = nullptr;

    friend bool operator==(const ring_user&, const ring_user&) = default;
  };

  struct entry {
    std::unique_ptr<staging_ring> staging;
    std::atomic<bool> leased{true};
    ring_user last_user;
    const owned_event* in_flight_until = nullptr;
    graph_holds graphs;
  };

 public:
  /// Sole use of a ring while a transfer is queued. Empty if there was none to be had.
  class lease {
   public:
    lease() = default;
    lease(entry* leased_entry, const ring_user& user) noexcept
        : entry_{leased_entry}, user_{user} {}

    explicit operator bool() const noexcept { return entry_ != nullptr; }
    staging_ring& operator*() const noexcept { return *entry_->staging; }
    staging_ring* operator->() const noexcept { return entry_->staging.get(); }

    /// Keeps the ring for `stream` until the work there is over that precedes the lease's end. All
    /// that uses the ring must be ordered on that stream by then.
    [[gnu::noinline]] void begin_use(const resolved_stream& stream) {
      const owned_event& end = *entry_->staging->events_on(*stream.context).end;
      if (stream.capturing) {
        entry_->graphs.add(capture_of(stream.handle).graph);
      } else {
        entry_.get_deleter() = {stream, &end};
      }
      entry_->last_user = user_;
    }

   private:
    struct deleter {
      resolved_stream stream;
      const owned_event* end;

      [[gnu::noinline]] void operator()(entry* leased_entry) const noexcept {
        try {
          if (end != nullptr) {
            stream.record(*end);
            leased_entry->in_flight_until = end;
          }
        } catch (const std::exception&) {
          if (drain(stream.handle, *stream.context) != CUDA_SUCCESS) {
            return;  // Its work may still be running, so the ring is lost for good.
          }
        }
        leased_entry->leased = false;
      }
    };

    std::unique_ptr<entry, deleter> entry_;
    ring_user user_;
  };

  explicit staging_pool(worker_pool& workers) noexcept : workers_{&workers} {}

  std::atomic<std::size_t> relay_bytes{0};  ///< In the rings' slots on helper GPUs.

  void set_budget(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    budget_ = bytes;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  /// A ring of at least `wanted` bytes near `gpu`, or else the largest smaller one that the budget
  /// and the system allow. `stream` is null when the ring will not be used.
  [[gnu::noinline]] lease acquire(std::size_t wanted, const resolved_stream* stream,
                                  const cuda_context& gpu) {
    const ring_user user = user_of(stream);
    std::unique_lock lock{mutex_};
    drop_unpinned();
    return allocate_if_better(lock, {best_available(wanted, gpu, user), user}, wanted, gpu, user);
  }

  /// An idle ring, which the host may write at once; or none. A busy stream wants ever more of
  /// them, so they stop at a quarter of the budget and leave the rest to the pipelines.
  [[gnu::noinline]] lease acquire_table(std::size_t wanted, const cuda_context& gpu) {
    wanted = std::min(wanted, largest_table);
    std::unique_lock lock{mutex_};
    if (entry* idle = next_idle_table(wanted, gpu)) {
      return {idle, {}};
    }
    std::size_t in_tables = 0;
    for (const entry& known : entries_) {
      in_tables += known.staging->capacity() <= largest_table ? known.staging->capacity() : 0;
    }
    if (in_tables < budget_ / 4 && next_ring_size(wanted, pinnable_) != 0) {
      return allocate_if_better(lock, {}, wanted, gpu, {});
    }
    return {best_available(wanted, gpu, {}), {}};
  }

  /// A ring with no slots, for its auxiliary streams alone.
  lease acquire_aux_streams(const resolved_stream& stream) {
    lease aux_streams = acquire(0, &stream, *stream.context);
    if (!aux_streams) {
      throw std::bad_alloc{};
    }
    return aux_streams;
  }

  /// Frees the idle rings. Blocks behind queued work.
  [[gnu::cold, gnu::noinline]] void trim() {
    std::list<entry> idle;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      if (!current->leased && is_idle(*current)) {
        held_ -= staging_ring::footprint(current->staging->capacity());
        idle.splice(idle.end(), entries_, current);
      }
    }
    pinnable_ = unlimited;
  }

 private:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t smallest_ring = 64 * kib;
  static constexpr std::size_t largest_table = 256 * kib;
  static constexpr std::size_t growth = 4;

  /// `best`, or a new ring if that would be larger or nearer. Unlocks while it pins.
  [[gnu::noinline, gnu::cold]] lease allocate_if_better(std::unique_lock<std::mutex>& lock,
                                                        lease best, std::size_t wanted,
                                                        const cuda_context& gpu,
                                                        const ring_user& user) {
    std::size_t capacity = next_ring_size(wanted, best ? pinnable_ : unlimited);
    const auto improves = [&] {
      if (!best) {
        return capacity != 0 || wanted == 0;
      }
      const std::size_t has = std::min(best->capacity(), wanted);
      const std::size_t would_have = std::min(capacity, wanted);
      return would_have > has || (would_have == has && !best->belongs_to(gpu));
    };
    while (improves()) {
      held_ += staging_ring::footprint(capacity);
      lock.unlock();
      std::list<entry> made = make(capacity, gpu);
      lock.lock();
      if (!made.empty()) {
        entries_.splice(entries_.end(), made);
        return {&entries_.back(), user};
      }
      held_ -= staging_ring::footprint(capacity);
      pinnable_ = capacity / 2;
      capacity = next_ring_size(wanted, pinnable_);
      if (wanted == 0) {
        break;
      }
    }
    return best;
  }

  /// Leases an idle ring of about that size. Hundreds may be in flight and each query costs
  /// microseconds, so a call looks at only a few, and the next starts where it stopped.
  entry* next_idle_table(std::size_t wanted, const cuda_context& gpu) noexcept {
    int queries_left = 4;
    for (std::size_t left = entries_.size(); left > 0 && queries_left > 0; --left) {
      entry& known = entries_.front();
      entries_.splice(entries_.end(), entries_, entries_.begin());
      const std::size_t capacity = known.staging->capacity();
      if (!known.leased && capacity >= wanted &&
          capacity <= std::max(smallest_ring, growth * wanted) && known.staging->belongs_to(gpu) &&
          !known.graphs.any()) {
        if (is_idle(known)) {
          known.leased = true;
          return &known;
        }
        --queries_left;
      }
    }
    return nullptr;
  }

  static ring_user user_of(const resolved_stream* stream) {
    if (stream == nullptr) {
      return {};
    }
    if (stream->capturing) {
      return {{stream->context, capture_of(stream->handle).id}, stream->handle};
    }
    return {key_of(*stream)};
  }

  [[gnu::noinline]] static bool is_idle(entry& known) noexcept {
    if (known.in_flight_until != nullptr && has_passed(*known.in_flight_until)) {
      known.in_flight_until = nullptr;
    }
    return known.in_flight_until == nullptr && !known.graphs.any();
  }

  /// A device reset has unpinned these, so dropping them calls no blocking free.
  [[gnu::noinline]] void drop_unpinned() noexcept {
    entries_.remove_if([&](entry& known) {
      const bool dead = !known.leased && !known.staging->usable() &&
                        !known.staging->has_relay_slots() && is_idle(known);
      held_ -= dead ? staging_ring::footprint(known.staging->capacity()) : 0;
      return dead;
    });
  }

  /// Leases the existing ring that suits best: large enough, near, the stream's own, then small.
  entry* best_available(std::size_t wanted, const cuda_context& gpu,
                        const ring_user& user) noexcept {
    const auto rank = [&](const entry& known) {
      const std::size_t capacity = known.staging->capacity();
      return std::tuple{std::min(capacity, wanted), known.staging->belongs_to(gpu),
                        known.last_user == user, unlimited - capacity};
    };
    entry* best = nullptr;
    for (entry& known : entries_) {
      if (!known.leased && (known.staging->capacity() == 0) == (wanted == 0) &&
          (best == nullptr || rank(known) > rank(*best)) &&
          ((user != ring_user{} && known.last_user == user) || is_idle(known)) &&
          known.staging->usable()) {
        best = &known;
      }
    }
    if (best != nullptr) {
      best->leased = true;
    }
    return best;
  }

  /// The size of the next new ring, or 0. Taking at most half of what is left of the budget keeps
  /// some for the next stream, so a stalled stream slows others down rather than stopping them.
  [[nodiscard, gnu::noinline]] std::size_t next_ring_size(std::size_t wanted,
                                                          std::size_t limit) const noexcept {
    const std::size_t left = budget_ - std::min(budget_, held_);
    if (wanted == 0 || staging_ring::footprint(smallest_ring) > left || smallest_ring > limit) {
      return 0;
    }
    std::size_t capacity = smallest_ring;
    while (capacity < wanted) {
      capacity *= growth;
    }
    while (capacity > smallest_ring && capacity > std::min(left / 2, limit)) {
      capacity /= 2;
    }
    return capacity;
  }

  /// A list of one new entry, or of none if the system refuses.
  [[nodiscard, gnu::cold, gnu::noinline]] std::list<entry> make(
      std::size_t capacity, const cuda_context& gpu) const noexcept try {
    std::list<entry> made(1);
    made.front().staging = capacity == 0 ? std::make_unique<staging_ring>()
                                         : std::make_unique<staging_ring>(capacity, gpu, *workers_);
    return made;
  } catch (const std::exception&) {
    return {};
  }

  worker_pool* workers_;
  std::mutex mutex_;
  std::list<entry> entries_;
  std::size_t budget_ = 0;
  std::size_t held_ = 0;
  std::size_t pinnable_ = unlimited;  ///< Lowered when pinning fails, to avoid failing each time.
};

}  // namespace GPUFERRY_NAMESPACE::detail
