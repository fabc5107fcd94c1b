#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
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
/// it again at once; any other must find it idle. Nothing here waits for a ring, and only `trim`
/// frees one. When the budget is spent, idle blocks are divided afresh into the size that is
/// wanted.
class staging_pool {
  /// A stream, or one stream's part in one capture.
  struct ring_user {
    stream_key stream;
    CUstream captured = nullptr;

    friend bool operator==(const ring_user&, const ring_user&) = default;
  };

  struct entry {
    staging_ring staging;
    std::atomic<bool> leased{false};
    ring_user last_user;
    const owned_event* in_flight_until = nullptr;
    graph_holds graphs;
    std::size_t listed_under = 0;  ///< The only place in `latest_` that may point here.
  };

 public:
  /// Sole use of a ring while a transfer is queued. Empty if there was none to be had.
  class lease {
   public:
    lease() = default;
    lease(entry* leased_entry, const ring_user& user) noexcept
        : entry_{leased_entry}, user_{user} {}

    explicit operator bool() const noexcept { return entry_ != nullptr; }
    staging_ring& operator*() const noexcept { return entry_->staging; }
    staging_ring* operator->() const noexcept { return &entry_->staging; }

    /// Keeps the ring for `stream` until the work there is over that precedes the lease's end. All
    /// that uses the ring must be ordered on that stream by then.
    [[gnu::noinline]] void begin_use(const resolved_stream& stream) {
      const owned_event& end = *entry_->staging.events_on(*stream.context).end;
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

  staging_pool(context_table& contexts, worker_pool& workers) noexcept
      : contexts_{&contexts}, workers_{&workers} {}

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
    const std::size_t place = user.stream.id % latest_.size();
    entry* found = latest_[place];
    if (found != nullptr && !found->leased && is_own(*found, user) &&
        suffices(*found, wanted, gpu) && found->staging.usable()) {
      found->leased = true;
    } else if ((found = find_or_make(lock, wanted, gpu, user)) != nullptr) {
      unlist(*found);
      latest_[found->listed_under = place] = found;
    }
    return {found, user};
  }

  /// An idle ring, which the host may write at once; or none. A busy stream wants ever more of
  /// them, so they stop at a quarter of the budget and leave the rest to the pipelines.
  [[gnu::noinline]] lease acquire_table(std::size_t wanted, const cuda_context& gpu) {
    wanted = std::min(wanted, largest_table);
    std::unique_lock lock{mutex_};
    if (entry* idle = next_idle(wanted, gpu)) {
      return {idle, {}};
    }
    const std::size_t in_tables = bytes_in_rings(1, largest_table);
    if (in_tables < budget_ / 4 && next_ring_size(wanted, pinnable_) != 0) {
      return {allocate_if_better(lock, nullptr, wanted, gpu, budget_ / 4 - in_tables), {}};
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

  /// Frees the blocks whose rings are all idle. Blocks behind queued work.
  [[gnu::cold, gnu::noinline]] void trim() {
    garbage idle;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    note_blocks_in_use();
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      const staging_block* const block = current->staging.block();
      if (block != nullptr ? !block->in_use : !current->leased && is_idle(*current)) {
        discard(current, idle);
      }
    }
    pinnable_ = unlimited;
  }

 private:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t smallest_ring = 64 * kib;
  static constexpr std::size_t largest_table = 256 * kib;
  static constexpr std::size_t largest_block = 64 * mib;
  static constexpr std::size_t growth = 4;
  /// Beyond this many rings, a call that can allocate looks at only a few.
  static constexpr std::size_t few_rings = 32;

  /// Entries that have left the pool. It deletes the blocks whose last ring is among them.
  struct garbage {
    std::list<entry> entries;

    garbage() = default;
    garbage(const garbage&) = delete;
    garbage& operator=(const garbage&) = delete;
    [[gnu::cold, gnu::noinline]] ~garbage() {
      for (const entry& gone : entries) {
        delete gone.staging.block();
      }
    }
  };

  [[gnu::cold, gnu::noinline]] void discard(std::list<entry>::iterator gone,
                                            garbage& into) noexcept {
    if (staging_block* const block = gone->staging.block(); block != nullptr) {
      if (--block->ring_count == 0) {
        held_ -= block->pages.size();
      } else {
        gone->staging.place(nullptr, 0, 0);
      }
    }
    unlist(*gone);
    into.entries.splice(into.entries.end(), entries_, gone);
  }

  void unlist(const entry& known) noexcept {
    if (latest_[known.listed_under] == &known) {
      latest_[known.listed_under] = nullptr;
    }
  }

  /// Leases the ring that suits best, or returns null.
  [[gnu::noinline]] entry* find_or_make(std::unique_lock<std::mutex>& lock, std::size_t wanted,
                                        const cuda_context& gpu, const ring_user& user) {
    entry* best = nullptr;
    const bool can_allocate = next_ring_size(wanted, pinnable_) >= wanted;
    if (entries_.size() <= few_rings || !can_allocate) {
      best = best_available(wanted, gpu, user);
    } else {
      best = next_idle(wanted, gpu);
    }
    if (best == nullptr || !suffices(*best, wanted, gpu)) {
      drop_unpinned();
      best = allocate_if_better(lock, best, wanted, gpu, largest_block);
    }
    if (wanted != 0 && (best == nullptr || best->staging.capacity() < wanted ||
                        (best->staging.capacity() >= growth * ring_size_for(wanted) &&
                         best->staging.capacity() > budget_left()))) {
      best = redivide_idle_block(best, wanted, gpu);
    }
    return best;
  }

  /// `best`, which is leased or null, or a new ring if that would be larger or nearer. Once a size
  /// is common, rings of it are made in blocks of up to `most` bytes. Unlocks while it pins.
  [[gnu::noinline, gnu::cold]] entry* allocate_if_better(std::unique_lock<std::mutex>& lock,
                                                         entry* best, std::size_t wanted,
                                                         const cuda_context& gpu,
                                                         std::size_t most) noexcept {
    constexpr std::size_t common = 8;
    std::size_t capacity = next_ring_size(wanted, best != nullptr ? pinnable_ : unlimited);
    const auto improves = [&] {
      if (best == nullptr) {
        return capacity != 0 || wanted == 0;
      }
      const std::size_t has = std::min(best->staging.capacity(), wanted);
      const std::size_t would_have = std::min(capacity, wanted);
      return would_have > has || (would_have == has && !best->staging.belongs_to(gpu));
    };
    while (improves()) {
      const std::size_t alike = capacity == 0 ? 0 : bytes_in_rings(capacity, capacity);
      const std::size_t room = std::min({alike, most, largest_block, pinnable_, budget_left() / 2});
      const std::size_t rings =
          alike < common * capacity || room <= capacity ? 1 : std::bit_floor(room / capacity);
      const std::size_t footprint = capacity == 0 ? 0 : staging_block::footprint(capacity, rings);
      held_ += footprint;
      lock.unlock();
      std::list<entry> made = make(capacity, rings, gpu);
      lock.lock();
      if (!made.empty()) {
        return swap_lease(best, add(made));
      }
      held_ -= footprint;
      if (wanted == 0) {
        break;
      }
      pinnable_ = capacity * rings / 2;
      capacity = next_ring_size(wanted, pinnable_);
    }
    return best;
  }

  /// `best`, which is leased or null, or a ring from an idle block that is divided afresh: to merge
  /// rings that are too small, or to split one that many small copies could share.
  [[gnu::noinline, gnu::cold]] entry* redivide_idle_block(entry* best, std::size_t wanted,
                                                          const cuda_context& gpu) noexcept try {
    const std::size_t has = best != nullptr ? best->staging.capacity() : 0;
    note_blocks_in_use(best);
    const auto rank = [&](const staging_block* block) {
      return block == nullptr ? 0 : std::min(block->capacity, wanted);
    };
    for (const entry& known : entries_) {  // Dropping one would free its relay slots, which blocks.
      if (staging_block* const block = known.staging.block(); block != nullptr) {
        block->in_use = block->in_use || known.staging.has_relay_slots();
      }
    }
    staging_block* chosen = has > wanted ? best->staging.block() : nullptr;
    for (const entry& known : entries_) {
      if (staging_block* const block = known.staging.block();
          rank(block) > std::max(has, rank(chosen)) && !block->in_use &&
          known.staging.belongs_to(gpu) && known.staging.usable()) {
        chosen = block;
      }
    }
    if (chosen == nullptr || chosen->in_use) {
      return best;
    }
    const std::size_t rings = std::bit_floor(
        std::clamp<std::size_t>(chosen->capacity / ring_size_for(wanted), 1, chosen->max_rings()));
    std::list<entry> made(rings);
    best = best != nullptr && best->staging.block() == chosen ? nullptr : best;
    divide(*chosen, made);
    garbage old;
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (const auto current = next++; current->staging.block() == chosen) {
        discard(current, old);
      }
    }
    return swap_lease(best, add(made));
  } catch (const std::bad_alloc&) {
    return best;
  }

  /// Sets each block's `in_use`. The caller's own lease of `ignored` does not count.
  [[gnu::cold, gnu::noinline]] void note_blocks_in_use(const entry* ignored = nullptr) noexcept {
    for (const entry& known : entries_) {
      if (staging_block* const block = known.staging.block(); block != nullptr) {
        block->in_use = false;
      }
    }
    for (entry& known : entries_) {
      if (staging_block* const block = known.staging.block(); block != nullptr) {
        block->in_use = block->in_use || (known.leased && &known != ignored) || !is_idle(known);
      }
    }
  }

  static void divide(staging_block& block, std::list<entry>& rings) noexcept {
    std::size_t index = 0;
    for (entry& ring : rings) {
      ring.staging.place(&block, index++, block.capacity / rings.size());
    }
    block.ring_count += rings.size();
  }

  /// Puts new rings where `next_idle` looks first, and returns one.
  entry& add(std::list<entry>& made) noexcept {
    entries_.splice(entries_.begin(), made);
    return entries_.front();
  }

  static entry* swap_lease(entry* old, entry& taken) noexcept {
    if (old != nullptr) {
      old->leased = false;
    }
    taken.leased = true;
    return &taken;
  }

  /// Leases an idle ring of about that size. Hundreds may be in flight and each query costs
  /// microseconds, so a call looks at only a few, and the next starts where it stopped.
  [[gnu::noinline]] entry* next_idle(std::size_t wanted, const cuda_context& gpu) noexcept {
    int queries_left = 4;
    for (std::size_t left = entries_.size(); left > 0 && queries_left > 0; --left) {
      entry& known = entries_.front();
      entries_.splice(entries_.end(), entries_, entries_.begin());
      if (!known.leased && suffices(known, wanted, gpu) &&
          known.staging.capacity() <= std::max(smallest_ring, growth * wanted) &&
          !known.graphs.any()) {
        if (is_idle(known) && known.staging.usable()) {
          return swap_lease(nullptr, known);
        }
        --queries_left;
      }
    }
    return nullptr;
  }

  [[nodiscard]] static bool suffices(const entry& known, std::size_t wanted,
                                     const cuda_context& gpu) noexcept {
    const std::size_t capacity = known.staging.capacity();
    return capacity >= wanted && (capacity == 0) == (wanted == 0) && known.staging.belongs_to(gpu);
  }

  [[nodiscard]] static bool is_own(const entry& known, const ring_user& user) noexcept {
    return user != ring_user{} && known.last_user == user;
  }

  [[nodiscard, gnu::noinline]] std::size_t bytes_in_rings(std::size_t least,
                                                          std::size_t most) const noexcept {
    std::size_t bytes = 0;
    for (const entry& known : entries_) {
      const std::size_t capacity = known.staging.capacity();
      bytes += capacity >= least && capacity <= most ? capacity : 0;
    }
    return bytes;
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
  [[gnu::cold, gnu::noinline]] void drop_unpinned() noexcept {
    garbage dead;
    const cuda_context* alive = nullptr;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      const staging_block* const block = current->staging.block();
      if (block == nullptr || &block->pages.context() == alive) {
        continue;
      }
      if (current->staging.usable()) {
        alive = &block->pages.context();
      } else if (!current->leased && !current->staging.has_relay_slots() && is_idle(*current)) {
        discard(current, dead);
      }
    }
  }

  /// Leases the existing ring that suits best: large enough, near, the stream's own, then small.
  [[gnu::noinline]] entry* best_available(std::size_t wanted, const cuda_context& gpu,
                                          const ring_user& user) noexcept {
    const auto rank = [&](const entry& known) {
      const std::size_t capacity = known.staging.capacity();
      return std::tuple{std::min(capacity, wanted), known.staging.belongs_to(gpu),
                        known.last_user == user, unlimited - capacity};
    };
    entry* best = nullptr;
    for (entry& known : entries_) {
      if (!known.leased && (known.staging.capacity() == 0) == (wanted == 0) &&
          (best == nullptr || rank(known) > rank(*best)) &&
          (is_own(known, user) || is_idle(known)) && known.staging.usable()) {
        best = &known;
      }
    }
    return best != nullptr ? swap_lease(nullptr, *best) : nullptr;
  }

  [[nodiscard]] std::size_t budget_left() const noexcept {
    return budget_ - std::min(budget_, held_);
  }

  [[nodiscard]] static std::size_t ring_size_for(std::size_t wanted) noexcept {
    std::size_t capacity = smallest_ring;
    while (capacity < wanted) {
      capacity *= growth;
    }
    return capacity;
  }

  /// The size of the next new ring, or 0. Taking at most half of what is left of the budget keeps
  /// some for the next stream, so a stalled stream slows others down rather than stopping them.
  [[nodiscard, gnu::noinline]] std::size_t next_ring_size(std::size_t wanted,
                                                          std::size_t limit) const noexcept {
    if (wanted == 0 || staging_block::footprint(smallest_ring, 1) > budget_left() ||
        smallest_ring > limit) {
      return 0;
    }
    std::size_t capacity = ring_size_for(wanted);
    while (capacity > smallest_ring && capacity > std::min(budget_left() / 2, limit)) {
      capacity /= 2;
    }
    return capacity;
  }

  /// The rings of one new block, or none if the system refuses.
  [[nodiscard, gnu::cold, gnu::noinline]] std::list<entry> make(
      std::size_t capacity, std::size_t rings, const cuda_context& gpu) const noexcept try {
    std::list<entry> made(rings);
    if (capacity != 0) {
      divide(*new staging_block{capacity, rings, contexts_->primary(gpu.device), *workers_}, made);
    }
    return made;
  } catch (const std::exception&) {
    return {};
  }

  context_table* contexts_;
  worker_pool* workers_;
  std::mutex mutex_;
  std::list<entry> entries_;
  std::array<entry*, 1024> latest_{};  ///< By stream id: the ring that was last leased to one.
  std::size_t budget_ = 0;
  std::size_t held_ = 0;
  std::size_t pinnable_ = unlimited;  ///< Lowered when pinning fails, to avoid failing each time.
};

}  // namespace GPUFERRY_NAMESPACE::detail
