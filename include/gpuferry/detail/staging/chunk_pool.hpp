#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/lifetime/cleanup_thread.hpp>
#include <gpuferry/detail/staging/slab.hpp>

namespace GPUFERRY_NAMESPACE::detail {

class chunk_pool;

/// Adjacent chunks that a pool has lent, since the copy engine wants long ranges. Destroying it
/// gives them back, so no work may still be using them.
class chunk_run {
 public:
  chunk_run() = default;

  chunk_run(chunk_pool& pool, slab& from, std::size_t offset, std::size_t bytes) noexcept
      : slab_{&from, {&pool, offset, bytes}} {}

  explicit operator bool() const noexcept { return slab_ != nullptr; }
  [[nodiscard]] std::size_t bytes() const noexcept { return slab_ ? place().bytes : 0; }
  [[nodiscard]] std::byte* data() const noexcept { return slab_->data() + place().offset; }
  [[nodiscard]] const cuda_context& context() const noexcept { return slab_->context(); }
  [[nodiscard]] const chunk_pool* pool() const noexcept { return place().pool; }

  // For pinned chunks.

  [[nodiscard]] counter_pair& counters() const noexcept {
    return *slab_->counters_at(place().offset);
  }

  [[nodiscard]] std::shared_ptr<const mapping> keep_mapped() const noexcept {
    return slab_->pages().keep_mapped();
  }

 private:
  struct give_back {
    chunk_pool* pool;
    std::size_t offset;
    std::size_t bytes;
    void operator()(slab* from) const noexcept;
  };

  [[nodiscard]] const give_back& place() const noexcept { return slab_.get_deleter(); }

  std::unique_ptr<slab, give_back> slab_;
};

/// Equal chunks of pinned or device memory, within a budget. It grows by slabs, and frees one only
/// when it is told to, since that blocks.
class chunk_pool {
 public:
  using slabs = std::vector<std::unique_ptr<slab>>;

  /// What a copy asks for.
  struct request {
    std::size_t bytes;
    const cuda_context* gpu;  ///< A primary context.
    bool relays = false;
  };

  /// A part of the budget, for memory that is allocated elsewhere.
  struct unreserve {
    std::size_t bytes;
    void operator()(chunk_pool* pool) const noexcept {
      const std::lock_guard lock{pool->mutex_};
      pool->held_ -= bytes;
      pool->reserved_ -= bytes;
    }
  };
  using reservation = std::unique_ptr<chunk_pool, unreserve>;

  chunk_pool(slab_kind kind, const std::atomic<std::size_t>& budget, worker_pool& workers) noexcept
      : kind_{kind}, budget_{&budget}, workers_{&workers} {}

  [[nodiscard]] static std::size_t run_for(std::size_t bytes) noexcept {
    return std::bit_ceil(std::clamp(bytes, slab::chunk_bytes, slab::max_bytes));
  }

  [[nodiscard]] std::size_t size_bytes() noexcept {
    const std::lock_guard lock{mutex_};
    return held_;
  }

  [[nodiscard, gnu::cold]] std::size_t relay_bytes() noexcept {
    const std::lock_guard lock{mutex_};
    std::size_t bytes = 0;
    for (const auto& each : slabs_) {
      bytes += each->relays ? each->bytes() : 0;
    }
    return bytes;
  }

  [[nodiscard]] bool is_over_budget() noexcept {
    const std::lock_guard lock{mutex_};
    return held_ > *budget_ || reserved_ > *budget_ / 2;
  }

  /// Null if the budget has no room. Half of it is always left to the chunks.
  [[nodiscard]] reservation reserve(std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    if (bytes > left_after(held_) || reserved_ + bytes > *budget_ / 2) {
      return nullptr;
    }
    reserved_ += bytes;
    held_ += bytes;
    return {this, {bytes}};
  }

  /// All that is wanted, from a slab of that GPU's; or nothing.
  [[nodiscard, gnu::noinline]] chunk_run take_free(const request& wanted) {
    const std::lock_guard lock{mutex_};
    const std::size_t size = run_for(wanted.bytes);
    return size <= fair_share() ? lend(size, wanted, true) : chunk_run{};
  }

  /// The longest run that the budget and the system allow, from a new slab or another GPU's if need
  /// be; or nothing, unless that is `longer_than` so many bytes.
  [[nodiscard, gnu::cold, gnu::noinline]] chunk_run take_longest(const request& wanted,
                                                                 std::size_t longer_than) {
    take_idle([](slab& each) { return !each.context().alive(); });  // That does not block.
    std::unique_lock lock{mutex_};
    for (std::size_t size = std::min(run_for(wanted.bytes), fair_share());
         size > longer_than && size >= slab::chunk_bytes; size /= 2) {
      chunk_run found = lend(size, wanted, true);
      // After a failure, only a copy that would get nothing tries as much again.
      if (found || (found = lend_from_new_slab(lock, size, wanted, longer_than == 0)) ||
          (found = lend(size, wanted, false))) {
        return found;
      }
    }
    return {};
  }

  /// Takes out the slabs that have lent nothing, and for which `chosen` holds.
  [[gnu::cold, gnu::noinline]] slabs take_idle(bool (*chosen)(slab&)) {
    slabs idle;
    const std::lock_guard lock{mutex_};
    idle.reserve(slabs_.size());
    erase_where(slabs_, [&](std::unique_ptr<slab>& each) {
      if (chosen(*each) && each->lent_bytes() == 0) {
        held_ -= slab::footprint(kind_, each->bytes());
        idle.push_back(std::move(each));
        allocatable_ = SIZE_MAX;
      }
      return !each;
    });
    return idle;
  }

  /// Frees the slabs that have lent nothing. Blocks behind queued work.
  void trim() {
    take_idle([](slab&) { return true; });
    const std::lock_guard lock{mutex_};
    allocatable_ = SIZE_MAX;
  }

 private:
  friend chunk_run;

  [[nodiscard]] std::size_t left_after(std::size_t bytes) const noexcept {
    const std::size_t budget = *budget_;
    return budget - std::min(budget, bytes);
  }

  /// A run takes at most half of what is not in use, so that a stalled stream slows others down
  /// rather than stopping them.
  [[nodiscard]] std::size_t fair_share() const noexcept {
    return std::max(slab::chunk_bytes, std::bit_floor(left_after(lent_ + reserved_) / 2));
  }

  /// The smallest slab that has room lends it, which keeps the large ones whole.
  [[nodiscard, gnu::noinline]] chunk_run lend(std::size_t size, const request& wanted,
                                              bool near) noexcept {
    slab* best = nullptr;
    std::size_t offset = 0;
    for (const auto& each : slabs_) {
      if ((best == nullptr || each->bytes() < best->bytes()) &&
          (near ? &each->context() == wanted.gpu
                : kind_ == slab_kind::pinned && each->context().alive())) {
        if (const auto found = each->find_free(size)) {
          best = each.get();
          offset = *found;
        }
      }
    }
    if (best == nullptr) {
      return {};
    }
    best->flip(offset, size, true);
    best->recently_lent = true;
    best->relays = wanted.relays;
    lent_ += size;
    return {*this, *best, offset, size};
  }

  /// Slabs grow fourfold with the demand for runs of up to this size. So however small the copies
  /// that have filled the budget, it has a slab for the largest. 0 if there is no room.
  [[nodiscard]] std::size_t next_slab_bytes(std::size_t size, const cuda_context& gpu,
                                            std::size_t most) const noexcept {
    std::size_t demand = 0;
    for (const auto& each : slabs_) {
      demand += &each->context() == &gpu && each->made_for <= size ? each->bytes() : 0;
    }
    std::size_t bytes = slab::chunk_bytes;
    while (bytes < std::min(std::max(size, demand), slab::max_bytes)) {
      bytes *= 4;
    }
    most = std::min(most, std::max(slab::chunk_bytes, *budget_ / 2));
    while (bytes >= size && (bytes > most || slab::footprint(kind_, bytes) > left_after(held_))) {
      bytes /= 2;
    }
    return bytes >= size ? bytes : 0;
  }

  /// Unlocks while it allocates.
  [[nodiscard]] chunk_run lend_from_new_slab(std::unique_lock<std::mutex>& lock, std::size_t size,
                                             const request& wanted, bool retries) {
    std::size_t most = retries ? std::max(size, allocatable_) : allocatable_;
    while (const std::size_t bytes = next_slab_bytes(size, *wanted.gpu, most)) {
      held_ += slab::footprint(kind_, bytes);
      lock.unlock();
      try {
        auto made = std::make_unique<slab>(kind_, bytes, *wanted.gpu, *workers_);
        made->made_for = size;
        cleanup().start_rounds();
        const std::lock_guard adding{mutex_};
        slabs_.push_back(std::move(made));
      } catch (const std::exception&) {
        lock.lock();
        held_ -= slab::footprint(kind_, bytes);
        most = allocatable_ = bytes / 2;
        continue;
      }
      lock.lock();
      if (chunk_run found = lend(size, wanted, true)) {  // Unless another thread was quicker.
        return found;
      }
    }
    return {};
  }

  const slab_kind kind_;
  const std::atomic<std::size_t>* budget_;
  worker_pool* workers_;
  std::mutex mutex_;
  slabs slabs_;
  std::size_t held_ = 0;  ///< Of all slabs, those that are being made, and the reservations.
  std::size_t lent_ = 0;
  std::size_t reserved_ = 0;
  std::size_t allocatable_ = SIZE_MAX;  ///< Lowered when an allocation fails, which is slow.
};

[[gnu::noinline]] inline void chunk_run::give_back::operator()(slab* from) const noexcept {
  const std::lock_guard lock{pool->mutex_};
  from->flip(offset, bytes, false);
  pool->lent_ -= bytes;
}

}  // namespace GPUFERRY_NAMESPACE::detail
