#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <iterator>
#include <new>
#include <tuple>

#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/memory/staging_ring.hpp>
#include <gpuferry/detail/memory/timeline.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A stream, or one stream's part in one capture.
struct ring_user {
  stream_key stream;
  CUstream captured = nullptr;

  friend bool operator==(const ring_user&, const ring_user&) = default;
};

/// A ring, and who may use it next.
struct ring_entry {
  staging_ring ring;
  std::atomic<bool> leased{false};
  ring_user last_user;
  const owned_event* in_flight_until = nullptr;
  graph_holds graphs;
  std::size_t listed_under = 0;  ///< The only place among the latest rings that may point here.

  /// Whether no stream or graph uses it. No other thread may have leased it.
  [[nodiscard, gnu::noinline]] bool is_idle() noexcept {
    if (in_flight_until != nullptr && has_passed(*in_flight_until)) {
      in_flight_until = nullptr;
    }
    return in_flight_until == nullptr && !graphs.any();
  }
};

/// What a transfer asks for: at least `bytes` near `gpu`, or for 0 bytes a ring with no slots.
struct ring_request {
  static constexpr std::size_t smallest_ring = 64 * kib;
  static constexpr std::size_t growth = 4;

  std::size_t bytes;
  const cuda_context* gpu;
  ring_user user{};

  [[nodiscard]] bool is_met_by(const ring_entry& known) const noexcept {
    const std::size_t capacity = known.ring.capacity();
    return capacity >= bytes && (capacity == 0) == (bytes == 0) && known.ring.belongs_to(*gpu);
  }

  /// Whether the ring may be used again at once, even if it is in flight.
  [[nodiscard]] bool owns(const ring_entry& known) const noexcept {
    return user != ring_user{} && known.last_user == user;
  }

  /// Rings come in few sizes, so that they suit other transfers too.
  [[nodiscard]] std::size_t ring_size() const noexcept {
    std::size_t capacity = smallest_ring;
    while (capacity < bytes) {
      capacity *= growth;
    }
    return capacity;
  }
};

/// The rings that exist, and the ways of finding one. Each `lease_` function returns a ring that it
/// has marked as leased, or null. The staging pool's lock guards every call.
class ring_list {
 public:
  using entries = linked_list<ring_entry>;

  /// What has left the list. Destroying it may block, and frees the blocks whose last ring it has.
  struct discarded {
    entries rings;
    std::forward_list<relay_buffer> relay_slots;

    discarded() = default;
    discarded(const discarded&) = delete;
    discarded& operator=(const discarded&) = delete;
    [[gnu::cold, gnu::noinline]] ~discarded() {
      for (const ring_entry& gone : rings) {
        delete gone.ring.block();
      }
    }
  };

  std::size_t pinned_bytes = 0;  ///< Of all blocks, and of those that are being made.

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// The capacity of all rings of sizes from `least` to `most`.
  [[nodiscard, gnu::noinline]] std::size_t bytes_in_rings(std::size_t least,
                                                          std::size_t most) const noexcept {
    std::size_t bytes = 0;
    for (const ring_entry& known : entries_) {
      const std::size_t capacity = known.ring.capacity();
      bytes += capacity >= least && capacity <= most ? capacity : 0;
    }
    return bytes;
  }

  /// The ring that was last noted for such a request, if it is still the user's own.
  [[nodiscard]] ring_entry* lease_latest(const ring_request& wanted) noexcept {
    ring_entry* const known = latest_[place_of(wanted)];
    return known != nullptr && is_own_and_enough(*known, wanted) ? take(*known) : nullptr;
  }

  void note_latest(ring_entry& leased, const ring_request& wanted) noexcept {
    unlist(leased);
    latest_[leased.listed_under = place_of(wanted)] = &leased;
  }

  [[nodiscard, gnu::noinline]] ring_entry* lease_own(const ring_request& wanted) noexcept {
    for (ring_entry& known : entries_) {
      if (is_own_and_enough(known, wanted)) {
        return take(known);
      }
    }
    return nullptr;
  }

  /// An idle ring of about that size. Hundreds may be in flight and each query costs microseconds,
  /// so a call starts where the last one stopped, at those used longest ago. A search that fails
  /// is followed by a block of new rings, which pays for it; rings with no slots are made singly.
  [[nodiscard, gnu::noinline]] ring_entry* lease_next_idle(const ring_request& wanted) noexcept {
    const std::size_t largest =
        std::max(ring_request::smallest_ring, ring_request::growth * wanted.bytes);
    std::size_t queries_left = wanted.bytes == 0 ? 4 : size_;
    for (std::size_t left = size_; left > 0 && queries_left > 0; --left) {
      ring_entry& known = entries_.front();
      entries_.splice(entries_.end(), entries_, entries_.begin());
      if (!known.leased && wanted.is_met_by(known) && known.ring.capacity() <= largest &&
          !known.graphs.any()) {
        if (known.is_idle() && known.ring.usable()) {
          return take(known);
        }
        --queries_left;
      }
    }
    return nullptr;
  }

  /// The ring that suits best: large enough, near, the stream's own, then small.
  [[nodiscard, gnu::noinline]] ring_entry* lease_best(const ring_request& wanted) noexcept {
    const auto rank = [&](const ring_entry& known) {
      const std::size_t capacity = known.ring.capacity();
      return std::tuple{std::min(capacity, wanted.bytes), known.ring.belongs_to(*wanted.gpu),
                        known.last_user == wanted.user, SIZE_MAX - capacity};
    };
    ring_entry* best = nullptr;
    for (ring_entry& known : entries_) {
      if (!known.leased && (known.ring.capacity() == 0) == (wanted.bytes == 0) &&
          (best == nullptr || rank(known) > rank(*best)) &&
          (wanted.owns(known) || known.is_idle()) && known.ring.usable()) {
        best = &known;
      }
    }
    return best != nullptr ? take(*best) : nullptr;
  }

  /// Adds new rings where `lease_next_idle` looks first, and leases one in place of `old`.
  [[nodiscard]] ring_entry* lease_new(entries& made, ring_entry* old) noexcept {
    size_ += static_cast<std::size_t>(std::distance(made.begin(), made.end()));
    entries_.splice(entries_.begin(), made);
    if (old != nullptr) {
      old->leased = false;
    }
    return take(entries_.front());
  }

  /// `best`, which is leased or null, or a ring from an idle block that is divided afresh: to merge
  /// rings that are too small, or to split `best` so that many small copies can share it.
  [[nodiscard, gnu::noinline, gnu::cold]] ring_entry* lease_redivided(const ring_request& wanted,
                                                                      ring_entry* best) noexcept
      try {
    const std::size_t has = best != nullptr ? best->ring.capacity() : 0;
    note_blocks_in_use(best, true);
    const auto rank = [&](const staging_block* block) {
      return block == nullptr ? 0 : std::min(block->capacity, wanted.bytes);
    };
    staging_block* chosen = has > wanted.bytes ? best->ring.block() : nullptr;
    for (const ring_entry& known : entries_) {
      if (staging_block* const block = known.ring.block();
          rank(block) > std::max(has, rank(chosen)) && !block->in_use &&
          known.ring.belongs_to(*wanted.gpu) && known.ring.usable()) {
        chosen = block;
      }
    }
    if (chosen == nullptr || chosen->in_use) {
      return best;
    }
    const std::size_t rings = std::bit_floor(
        std::clamp<std::size_t>(chosen->capacity / wanted.ring_size(), 1, chosen->max_rings()));
    if (rings == chosen->ring_count) {
      return best;
    }
    entries made(rings);
    divide(*chosen, made);
    best = best != nullptr && best->ring.block() == chosen ? nullptr : best;
    discarded old;
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (const auto current = next++; current->ring.block() == chosen) {
        discard(current, old);
      }
    }
    return lease_new(made, best);
  } catch (const std::bad_alloc&) {
    return best;
  }

  /// Gives each of the new rings an equal part of the block.
  static void divide(staging_block& block, entries& made) noexcept {
    const auto count = static_cast<std::size_t>(std::distance(made.begin(), made.end()));
    std::size_t index = 0;
    for (ring_entry& each : made) {
      each.ring.place(&block, index++, block.capacity / count);
    }
    block.ring_count += count;
  }

  /// Takes out the blocks whose rings are all idle, and every idle ring's relay slots.
  [[gnu::cold, gnu::noinline]] void discard_idle(discarded& into) noexcept {
    note_blocks_in_use(nullptr, false);
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (const auto current = next++; !current->leased && current->is_idle()) {
        current->ring.give_up_relay_slots(into.relay_slots);
        if (current->ring.block() == nullptr || !current->ring.block()->in_use) {
          discard(current, into);
        }
      }
    }
  }

  /// Drops the rings that a device reset has unpinned, which calls no blocking free.
  [[gnu::cold, gnu::noinline]] void drop_unpinned() noexcept {
    discarded dead;
    const cuda_context* alive = nullptr;
    for (auto next = entries_.begin(); next != entries_.end();) {
      const auto current = next++;
      const staging_block* const block = current->ring.block();
      if (block == nullptr || &block->pages.context() == alive) {
        continue;
      }
      if (current->ring.usable()) {
        alive = &block->pages.context();
      } else if (!current->leased && !current->ring.has_relay_slots() && current->is_idle()) {
        discard(current, dead);
      }
    }
  }

 private:
  static constexpr std::size_t latest_places = 1024;

  static ring_entry* take(ring_entry& known) noexcept {
    known.leased = true;
    return &known;
  }

  [[nodiscard]] static bool is_own_and_enough(const ring_entry& known,
                                              const ring_request& wanted) noexcept {
    return !known.leased && wanted.owns(known) && wanted.is_met_by(known) && known.ring.usable();
  }

  [[nodiscard]] static std::size_t place_of(const ring_request& wanted) noexcept {
    return wanted.user.stream.id % latest_places;
  }

  void unlist(const ring_entry& known) noexcept {
    if (latest_[known.listed_under] == &known) {
      latest_[known.listed_under] = nullptr;
    }
  }

  /// Sets each block's `in_use`. The caller's own lease of `ignored` does not count. Relay slots do
  /// if `must_not_free`.
  [[gnu::cold, gnu::noinline]] void note_blocks_in_use(const ring_entry* ignored,
                                                       bool must_not_free) noexcept {
    for (const ring_entry& known : entries_) {
      if (staging_block* const block = known.ring.block(); block != nullptr) {
        block->in_use = false;
      }
    }
    for (ring_entry& known : entries_) {
      if (staging_block* const block = known.ring.block(); block != nullptr) {
        block->in_use = block->in_use || (known.leased && &known != ignored) || !known.is_idle() ||
                        (must_not_free && known.ring.has_relay_slots());
      }
    }
  }

  [[gnu::cold, gnu::noinline]] void discard(entries::iterator gone, discarded& into) noexcept {
    if (staging_block* const block = gone->ring.block(); block != nullptr) {
      if (--block->ring_count == 0) {
        pinned_bytes -= block->pages.size();
      } else {
        gone->ring.place(nullptr, 0, 0);
      }
    }
    unlist(*gone);
    --size_;
    into.rings.splice(into.rings.end(), entries_, gone);
  }

  entries entries_;
  std::size_t size_ = 0;
  std::array<ring_entry*, latest_places> latest_{};  ///< By stream id.
};

}  // namespace GPUFERRY_NAMESPACE::detail
