#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <forward_list>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/staging/stream_state.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A busy stream wants ever more of each, so each stops at a share of the budget.
enum class fill_kind {
  table,  ///< Up to a quarter.
  data,   ///< Up to a half.
};

/// Pinned chunks that the host fills during a call, for work that reads them later: a kernel's
/// table, or a snapshot of pageable memory.
struct filled_chunks {
  chunk_run run;
  pending_work work;
  fill_kind kind = fill_kind::table;
};

/// The pools of pinned staging and of each GPU's scratch, and the streams that have borrowed from
/// them. Nothing here waits for a chunk, and only the `trim_` functions free one.
class staging_pool {
 public:
  using filled_list = linked_list<filled_chunks>;

  staging_pool(context_table& contexts, worker_pool& workers) noexcept
      : contexts_{&contexts}, workers_{&workers} {}

  std::atomic<std::size_t> pinned_budget{0};
  std::atomic<std::size_t> scratch_budget{0};  ///< For each GPU.

  [[nodiscard]] const cuda_context& primary_of(const cuda_context& gpu) const {
    return contexts_->primary(gpu.device);
  }

  [[nodiscard]] chunk_pool& pinned() noexcept { return pinned_; }

  [[nodiscard, gnu::noinline]] chunk_pool& scratch_on(int device) {
    const std::lock_guard lock{scratch_mutex_};
    for (gpu_scratch& known : scratch_) {
      if (known.device == device) {
        return known.pool;
      }
    }
    return scratch_.emplace_front(device, scratch_budget, *workers_).pool;
  }

  /// Gives the caller sole use of the stream's state, until it clears `leased`. A stream that has
  /// none gets an idle one.
  [[nodiscard, gnu::noinline]] stream_state& lease(const stream_user& user) {
    const std::lock_guard lock{mutex_};
    auto found = unleased_of(user);
    if (found == states_.end()) {
      found = unleased_of({});
      found = found != states_.end() ? found : next_idle();
      found = found != states_.end()
                  ? rebind(found, user)
                  : states_.emplace(std::piecewise_construct, std::tuple{user}, std::tuple{});
    }
    found->second.leased = found->second.recently_leased = true;
    return found->second;
  }

  /// As `chunk_pool::take_longest`, after taking back what is idle.
  [[nodiscard, gnu::noinline]] chunk_run borrow(chunk_pool& from, const chunk_pool::request& wanted,
                                                std::size_t longer_than) {
    chunk_run found = from.take_free(wanted);
    if (!found) {
      take_back_idle(true);
      found = from.take_longest(wanted, longer_than);
    }
    return found;
  }

  /// A list of one element with chunks that the host may write at once, or an empty list.
  [[nodiscard, gnu::noinline]] filled_list borrow_to_fill(std::size_t bytes,
                                                          const cuda_context& gpu, fill_kind kind) {
    take_back_filled(false);
    const auto has_room = [&] {
      return filled_bytes(kind) < pinned_budget / (kind == fill_kind::table ? 4 : 2);
    };
    filled_list made;
    if (has_room() || (take_back_filled(true), has_room())) {
      if (chunk_run found = borrow(pinned_, {bytes, &primary_of(gpu)}, 0)) {
        made.emplace_back().run = std::move(found);
        made.front().kind = kind;
      }
    }
    return made;
  }

  /// Takes the chunks back once their work is over.
  void give_back(filled_list& filled) noexcept {
    filled_bytes(filled.front().kind) += filled.front().run.bytes();
    const std::lock_guard lock{mutex_};
    filled_.splice(filled_.end(), filled);
  }

  [[nodiscard]] std::size_t pinned_bytes() noexcept { return pinned_.size_bytes(); }

  [[nodiscard, gnu::noinline]] std::size_t scratch_bytes(bool only_relays = false) noexcept {
    std::size_t bytes = 0;
    for (gpu_scratch& each : all_scratch()) {
      bytes += only_relays ? each.pool.relay_bytes() : each.pool.size_bytes();
    }
    return bytes;
  }

  [[nodiscard]] bool is_scratch_over_budget() noexcept {
    auto all = all_scratch();
    return find_where(all, [](gpu_scratch& each) { return each.pool.is_over_budget(); }) !=
           all.end();
  }

  /// Takes out the scratch that has not been used since the last call.
  [[nodiscard, gnu::cold, gnu::noinline]] chunk_pool::slabs take_unused_scratch() {
    chunk_pool::slabs unused;
    if (scratch_bytes() != 0) {
      take_back_idle(false);
      for (gpu_scratch& each : all_scratch()) {
        for (auto& idle : each.pool.take_idle([](slab& own) {
               return !std::exchange(own.recently_lent, false) && !own.context().lacks_pools;
             })) {
          unused.push_back(std::move(idle));
        }
      }
    }
    return unused;
  }

  // These free what is idle, and block behind queued work.

  [[gnu::cold, gnu::noinline]] void trim_pinned() {
    take_back_idle(true);
    pinned_.trim();
    state_table idle;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    for (auto found = unleased_of({}); found != states_.end(); found = unleased_of({})) {
      idle.insert(states_.extract(found));
    }
  }

  [[gnu::cold, gnu::noinline]] void trim_scratch(int only_device = -1) {
    if (scratch_bytes() != 0) {
      take_back_idle(true);
    }
    for (gpu_scratch& each : all_scratch()) {
      if (only_device < 0 || only_device == each.device) {
        each.pool.trim();
      }
    }
  }

 private:
  /// Threads that share a stream each have a state for it.
  using state_table = std::multimap<stream_user, stream_state>;

  struct gpu_scratch {
    gpu_scratch(int gpu, const std::atomic<std::size_t>& budget, worker_pool& workers) noexcept
        : device{gpu}, pool{slab_kind::device, budget, workers} {}

    int device;
    chunk_pool pool;
  };

  /// Pools are only added, at the front, so this stays valid without the lock.
  struct scratch_range {
    using iterator = std::forward_list<gpu_scratch>::iterator;
    iterator first;
    iterator last;
    [[nodiscard]] iterator begin() const noexcept { return first; }
    [[nodiscard]] iterator end() const noexcept { return last; }
  };

  [[nodiscard]] scratch_range all_scratch() noexcept {
    const std::lock_guard lock{scratch_mutex_};
    return {scratch_.begin(), scratch_.end()};
  }

  [[nodiscard]] std::atomic<std::size_t>& filled_bytes(fill_kind kind) noexcept {
    return filled_bytes_[static_cast<std::size_t>(kind)];
  }

  // These need the lock.

  [[nodiscard, gnu::noinline]] state_table::iterator unleased_of(const stream_user& user) noexcept {
    for (auto known = states_.lower_bound(user); known != states_.end() && known->first == user;
         ++known) {
      if (!known->second.leased) {
        return known;
      }
    }
    return states_.end();
  }

  /// Hundreds may be in flight and each query costs microseconds, so a call tries a few, from where
  /// the last one stopped.
  [[nodiscard, gnu::noinline]] state_table::iterator next_idle() noexcept {
    constexpr std::size_t tries = 4;
    auto next = states_.upper_bound(last_tried_);
    for (std::size_t left = std::min(tries, states_.size()); left != 0; --left, ++next) {
      next = next != states_.end() ? next : states_.begin();
      last_tried_ = next->first;
      if (!next->second.leased && next->second.work.is_over()) {
        return next;
      }
    }
    return states_.end();
  }

  /// Gives an idle state to another stream, or to none, and its chunks back to their pools.
  [[gnu::noinline]] state_table::iterator rebind(state_table::iterator idle,
                                                 const stream_user& user) noexcept {
    auto node = states_.extract(idle);
    node.key() = user;
    node.mapped().work.until = nullptr;
    node.mapped().work.failed_in = nullptr;
    node.mapped().loans.clear();
    return states_.insert(std::move(node));
  }

  // These take it.

  /// Takes back the chunks of the streams whose work is over: all, or only of those that have made
  /// no copy since the last such call.
  [[gnu::cold, gnu::noinline]] void take_back_idle(bool all) noexcept {
    take_back_filled(true);
    const std::lock_guard lock{mutex_};
    for (auto next = states_.upper_bound({}); next != states_.end();) {
      const auto current = next++;
      if (stream_state& state = current->second;
          !state.leased && (all || !std::exchange(state.recently_leased, false)) &&
          state.work.is_over()) {
        rebind(current, {});
      }
    }
  }

  /// Stops at the first that is still in use, unless it is to look at `all`.
  [[gnu::noinline]] void take_back_filled(bool all) noexcept {
    filled_list done;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    for (auto next = filled_.begin(); next != filled_.end();) {
      if (const auto current = next++; current->work.is_over()) {
        filled_bytes(current->kind) -= current->run.bytes();
        done.splice(done.end(), filled_, current);
      } else if (!all) {
        break;
      }
    }
  }

  context_table* contexts_;
  worker_pool* workers_;
  chunk_pool pinned_{slab_kind::pinned, pinned_budget, *workers_};
  std::array<std::atomic<std::size_t>, 2> filled_bytes_{};

  std::mutex scratch_mutex_;  // Never held in a CUDA call, so a host callback may take it.
  std::forward_list<gpu_scratch> scratch_;

  std::mutex mutex_;
  state_table states_;
  stream_user last_tried_;
  filled_list filled_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
