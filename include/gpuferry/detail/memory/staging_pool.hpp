#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <new>

#include <gpuferry/detail/memory/ring_list.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Leases rings within the pinned budget. A ring in flight belongs to one stream, which may use
/// it again at once; any other must find it idle. Nothing here waits for a ring, and only `trim`
/// frees one. When the budget is spent, idle blocks are divided afresh into the size that is
/// wanted.
class staging_pool {
 public:
  /// Sole use of a ring while a transfer is queued. Empty if there was none to be had.
  class lease {
   public:
    lease() = default;
    lease(ring_entry* leased_entry, const ring_user& user) noexcept
        : entry_{leased_entry}, user_{user} {}

    explicit operator bool() const noexcept { return entry_ != nullptr; }
    staging_ring& operator*() const noexcept { return entry_->ring; }
    staging_ring* operator->() const noexcept { return &entry_->ring; }

    /// Keeps the ring for `stream` until the work there is over that precedes the lease's end. All
    /// that uses the ring must be ordered on that stream by then.
    [[gnu::noinline]] void begin_use(const resolved_stream& stream) {
      const owned_event& end = *entry_->ring.events_on(*stream.context).end;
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

      [[gnu::noinline]] void operator()(ring_entry* leased_entry) const noexcept {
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

    std::unique_ptr<ring_entry, deleter> entry_;
    ring_user user_;
  };

  /// A part of the budget, for staging memory that is pinned elsewhere.
  struct give_back {
    std::size_t bytes;

    void operator()(staging_pool* pool) const noexcept {
      const std::lock_guard lock{pool->mutex_};
      pool->rings_.pinned_bytes -= bytes;
      pool->reserved_ -= bytes;
    }
  };
  using reservation = std::unique_ptr<staging_pool, give_back>;

  staging_pool(context_table& contexts, worker_pool& workers) noexcept
      : contexts_{&contexts}, workers_{&workers} {}

  std::atomic<std::size_t> relay_bytes{0};  ///< In the rings' slots on helper GPUs.

  void set_budget(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    budget_ = bytes;
  }

  [[nodiscard]] std::size_t size_bytes() {
    const std::lock_guard lock{mutex_};
    return rings_.pinned_bytes;
  }

  [[nodiscard]] bool is_over_budget() {
    const std::lock_guard lock{mutex_};
    return rings_.pinned_bytes > budget_ || reserved_ > budget_ / 2;
  }

  /// Null if the budget has no room. Half of it is always left to the rings.
  [[nodiscard]] reservation reserve(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    if (bytes > budget_left() || reserved_ + bytes > budget_ / 2) {
      return nullptr;
    }
    reserved_ += bytes;
    rings_.pinned_bytes += bytes;
    return {this, {bytes}};
  }

  /// A ring of at least `bytes` near `gpu`, or else the largest smaller one that the budget and the
  /// system allow. `stream` is null when the ring will not be used.
  [[gnu::noinline]] lease acquire(std::size_t bytes, const resolved_stream* stream,
                                  const cuda_context& gpu) {
    const ring_request wanted{bytes, &gpu, user_of(stream)};
    std::unique_lock lock{mutex_};
    ring_entry* found = rings_.lease_latest(wanted);
    if (found == nullptr && (found = find_or_make(lock, wanted)) != nullptr) {
      rings_.note_latest(*found, wanted);
    }
    return {found, wanted.user};
  }

  /// An idle ring, which the host may write at once; or none. A busy stream wants ever more of
  /// them, so they stop at a quarter of the budget and leave the rest to the pipelines.
  [[gnu::noinline]] lease acquire_table(std::size_t bytes, const cuda_context& gpu) {
    const ring_request wanted{std::min(bytes, tuning::largest_table), &gpu};
    std::unique_lock lock{mutex_};
    if (ring_entry* idle = rings_.lease_next_idle(wanted)) {
      return {idle, {}};
    }
    rings_.drop_unpinned();
    const std::size_t in_tables = rings_.bytes_in_rings(1, tuning::largest_table);
    if (in_tables < budget_ / 4 && next_ring_size(wanted, pinnable_) != 0) {
      return {allocate_if_better(lock, nullptr, wanted, budget_ / 4 - in_tables), {}};
    }
    return {rings_.lease_best(wanted), {}};
  }

  /// A ring with no slots, for its auxiliary streams alone.
  lease acquire_aux_streams(const resolved_stream& stream) {
    lease aux_streams = acquire(0, &stream, *stream.context);
    if (!aux_streams) {
      throw std::bad_alloc{};
    }
    return aux_streams;
  }

  /// Frees what is idle. Blocks behind queued work.
  [[gnu::cold, gnu::noinline]] void trim() {
    ring_list::discarded idle;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    rings_.discard_idle(idle);
    pinnable_ = SIZE_MAX;
  }

 private:
  static constexpr std::size_t smallest_ring = ring_request::smallest_ring;
  static constexpr std::size_t largest_block = 64 * mib;
  /// Beyond this many rings, a call that can allocate takes the first that will do.
  static constexpr std::size_t few_rings = 32;

  static ring_user user_of(const resolved_stream* stream) {
    if (stream == nullptr) {
      return {};
    }
    if (stream->capturing) {
      return {{stream->context, capture_of(stream->handle).id}, stream->handle};
    }
    return {key_of(*stream)};
  }

  /// Leases the ring that suits best, or returns null.
  [[gnu::noinline]] ring_entry* find_or_make(std::unique_lock<std::mutex>& lock,
                                             const ring_request& wanted) {
    ring_entry* best = nullptr;
    if (rings_.size() <= few_rings || next_ring_size(wanted, pinnable_) < wanted.bytes) {
      best = rings_.lease_best(wanted);
    } else if ((best = rings_.lease_own(wanted)) == nullptr) {
      best = rings_.lease_next_idle(wanted);
    }
    if (best == nullptr || !wanted.is_met_by(*best)) {
      rings_.drop_unpinned();
      best = allocate_if_better(lock, best, wanted, largest_block);
    }
    const std::size_t has = best != nullptr ? best->ring.capacity() : 0;
    const bool wasteful = has >= ring_request::growth * wanted.ring_size() && has > budget_left();
    return has < wanted.bytes || wasteful ? rings_.lease_redivided(wanted, best) : best;
  }

  /// `best`, which is leased or null, or a new ring if that would be larger or nearer. Once a size
  /// is common, a block of up to `most` bytes adds a quarter more rings of it. Unlocks while it
  /// pins.
  [[gnu::noinline, gnu::cold]] ring_entry* allocate_if_better(std::unique_lock<std::mutex>& lock,
                                                              ring_entry* best,
                                                              const ring_request& wanted,
                                                              std::size_t most) noexcept {
    std::size_t capacity = next_ring_size(wanted, best != nullptr ? pinnable_ : SIZE_MAX);
    const auto improves = [&] {
      if (best == nullptr) {
        return capacity != 0 || wanted.bytes == 0;
      }
      const std::size_t has = std::min(best->ring.capacity(), wanted.bytes);
      const std::size_t would_have = std::min(capacity, wanted.bytes);
      return would_have > has || (would_have == has && !best->ring.belongs_to(*wanted.gpu));
    };
    while (improves()) {
      const std::size_t alike = capacity == 0 ? 0 : rings_.bytes_in_rings(capacity, capacity);
      const std::size_t room =
          std::min({alike / 4, most, largest_block, pinnable_, budget_left() / 2});
      const std::size_t count = room <= capacity ? 1 : std::bit_floor(room / capacity);
      const std::size_t footprint = capacity == 0 ? 0 : staging_block::footprint(capacity, count);
      rings_.pinned_bytes += footprint;
      lock.unlock();
      ring_list::entries made = make(capacity, count, wanted.gpu->device);
      lock.lock();
      if (!made.empty()) {
        return rings_.lease_new(made, best);
      }
      rings_.pinned_bytes -= footprint;
      if (wanted.bytes == 0) {
        break;
      }
      pinnable_ = capacity * count / 2;
      capacity = next_ring_size(wanted, pinnable_);
    }
    return best;
  }

  [[nodiscard]] std::size_t budget_left() const noexcept {
    return budget_ - std::min(budget_, rings_.pinned_bytes);
  }

  /// The size of the next new ring, or 0. Taking at most half of what is left of the budget keeps
  /// some for the next stream, so a stalled stream slows others down rather than stopping them.
  [[nodiscard, gnu::noinline]] std::size_t next_ring_size(const ring_request& wanted,
                                                          std::size_t limit) const noexcept {
    if (wanted.bytes == 0 || staging_block::footprint(smallest_ring, 1) > budget_left() ||
        smallest_ring > limit) {
      return 0;
    }
    std::size_t capacity = wanted.ring_size();
    while (capacity > smallest_ring && capacity > std::min(budget_left() / 2, limit)) {
      capacity /= 2;
    }
    return capacity;
  }

  /// The rings of one new block, or none if the system refuses.
  [[nodiscard, gnu::cold, gnu::noinline]] ring_list::entries make(std::size_t capacity,
                                                                  std::size_t count,
                                                                  int device) const noexcept try {
    ring_list::entries made(count);
    if (capacity != 0) {
      ring_list::divide(*new staging_block{capacity, count, contexts_->primary(device), *workers_},
                        made);
    }
    return made;  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): its rings own the block.
  } catch (const std::exception&) {
    return {};
  }

  context_table* contexts_;
  worker_pool* workers_;
  std::mutex mutex_;
  ring_list rings_;
  std::size_t budget_ = 0;
  std::size_t reserved_ = 0;
  std::size_t pinnable_ = SIZE_MAX;  ///< Lowered when pinning fails, to avoid failing each time.
};

}  // namespace GPUFERRY_NAMESPACE::detail
