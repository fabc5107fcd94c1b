#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/paths/peer_check.hpp>
#include <gpuferry/detail/planning/link_verdict.hpp>
#include <gpuferry/settings.hpp>

namespace gpuferry::detail {

struct link_request {
  peer_mode mode = peer_mode::verify;
  bool for_pool_memory = false;
  bool insist = false;  ///< Wait again for a check that was delayed, as there is no fallback.
  std::array<const kernel_module*, 2> kernels{};  ///< If set, asks about their access to the peer.
};

/// Peer access between two GPUs. CUDA does not say which direction a copy needs, and undoing one
/// would break the other, so both are enabled, verified and undone together.
class peer_pair {
 public:
  struct status {
    std::array<bool, 2> enabled;  ///< From the lower ordinal, and from the higher.
    link_verdict plain;
    link_verdict pool;
  };

  /// Enables and verifies on first use; afterwards it only reads the verdict.
  [[gnu::noinline]] link_verdict prepare(heap& memory, const std::array<const context*, 2>& gpus,
                                         const link_request& request) {
    const std::lock_guard lock{mutex_};
    if (gpus != gpus_) {  // First use, or a reset has ended all access.
      gpus_ = gpus;
      enabled_ = enabled_here_ = {};
      for (access* state : all()) {
        state->restart(false);
      }
    }
    settle(plain_, memory, request);
    if (!is_direct(plain_.verdict)) {
      return plain_.verdict;
    }
    if (request.for_pool_memory || pool_.verdict == link_verdict::unknown) {
      settle(pool_, memory, request);
    }
    const link_verdict for_copies = request.for_pool_memory ? pool_.verdict : plain_.verdict;
    if (request.kernels[0] == nullptr || !is_direct(for_copies)) {
      return for_copies;
    }
    settle(plain_kernels_, memory, request);
    if (!request.for_pool_memory || !is_direct(plain_kernels_.verdict)) {
      return plain_kernels_.verdict;
    }
    settle(pool_kernels_, memory, request);
    return pool_kernels_.verdict;
  }

  [[nodiscard]] status current() {
    const std::lock_guard lock{mutex_};
    if (gpus_[0] == nullptr || !gpus_[0]->alive() || !gpus_[1]->alive()) {
      return {{}, link_verdict::unknown, link_verdict::unknown};
    }
    return {enabled_, plain_.verdict, pool_.verdict};
  }

  void forget() {
    const std::lock_guard lock{mutex_};
    enabled_ = {};
    for (access* state : all()) {
      state->restart(state->promised);
    }
  }

  /// Drops the memory that failed checks keep for their next try.
  void trim() {
    const std::lock_guard lock{mutex_};
    for (access* state : all()) {
      if (!state->check_is_running) {
        state->check.reset();
      }
    }
  }

 private:
  /// Access to one kind of memory: pools ignore peer access, and have failed on their own.
  struct access {
    origin kind;
    bool by_kernels = false;  ///< Needs nothing opened beyond what copies need, only its own check.
    link_verdict verdict = link_verdict::unknown;
    std::unique_ptr<peer_check> check = nullptr;
    bool check_is_running = false;
    bool check_is_stale = false;
    bool promised = false;  ///< Kernels may rely on it, so only proof of corruption takes it back.

    void restart(bool still_promised) noexcept {
      verdict = link_verdict::unknown;
      check_is_stale = true;
      promised = still_promised;
    }
  };

  static constexpr std::chrono::milliseconds patience{2000};

  std::array<access*, 4> all() noexcept {
    return {&plain_, &pool_, &plain_kernels_, &pool_kernels_};
  }

  void settle(access& state, heap& memory, const link_request& request) {
    const bool unsettled =
        state.verdict == link_verdict::unknown || state.verdict == link_verdict::check_failed ||
        state.verdict == link_verdict::check_delayed ||
        (state.verdict == link_verdict::trusted && request.mode != peer_mode::trust);
    if (unsettled) {
      const relaxed_capture relaxed;
      state.verdict = establish(state, memory, request);
      const bool corrupt =
          state.verdict == link_verdict::corrupt || state.verdict == link_verdict::pool_corrupt;
      state.promised = is_direct(state.verdict) || (state.promised && !corrupt);
      if (!state.by_kernels && !state.promised && state.verdict != link_verdict::check_delayed) {
        undo(state.kind, memory);
      }
    }
  }

  [[gnu::cold, gnu::noinline]] link_verdict establish(access& state, heap& memory,
                                                      const link_request& request) {
    if (state.check_is_running) {
      const link_verdict late =
          conclude(state, request.insist ? patience : std::chrono::milliseconds{0});
      if (state.check_is_running || !state.check_is_stale) {
        return late;
      }
    }
    if (std::exchange(state.check_is_stale, false)) {
      state.check.reset();
    }
    if (request.mode != peer_mode::trust) {
      if (!state.check) {
        state.check = std::make_unique<peer_check>(
            memory, gpus_, state.kind,
            state.by_kernels ? request.kernels : decltype(request.kernels){});
      }
      if (!state.check->reserve()) {
        return link_verdict::check_failed;
      }
    }
    const link_verdict opened = open(state, memory);
    if (opened != link_verdict::trusted || request.mode == peer_mode::trust) {
      if (opened != link_verdict::check_failed) {
        state.check.reset();
      }
      return opened;
    }
    state.check->start();
    return conclude(state, patience);
  }

  static link_verdict conclude(access& state, std::chrono::milliseconds longest_wait) {
    using result = peer_check::result;
    const result outcome = state.check->wait(longest_wait);
    state.check_is_running = outcome == result::pending;
    if (outcome == result::pending || outcome == result::failed) {
      return state.check_is_running ? link_verdict::check_delayed : link_verdict::check_failed;
    }
    state.check.reset();
    if (outcome == result::intact) {
      return link_verdict::verified;
    }
    if (state.by_kernels) {
      return link_verdict::kernel_corrupt;
    }
    return state.kind == origin::pool ? link_verdict::pool_corrupt : link_verdict::corrupt;
  }

  /// `trusted` stands for open but unchecked.
  link_verdict open(const access& state, heap& memory) {
    if (state.by_kernels) {
      return link_verdict::trusted;
    }
    return state.kind == origin::pool ? grant_pools(memory) : enable();
  }

  link_verdict enable() noexcept {
    for (std::size_t from = 0; from < 2; ++from) {
      const context_guard guard{*gpus_[from]};
      switch (driver().enable_peer.attempt(gpus_[1 - from]->handle, 0)) {
        case CUDA_SUCCESS:
          enabled_here_[from] = true;
          [[fallthrough]];
        case CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED:
          enabled_[from] = true;
          break;
        case CUDA_ERROR_TOO_MANY_PEERS:
          return link_verdict::too_many_peers;
        case CUDA_ERROR_PEER_ACCESS_UNSUPPORTED:
        case CUDA_ERROR_INVALID_DEVICE:
          return link_verdict::not_capable;
        default:
          return link_verdict::check_failed;
      }
    }
    return link_verdict::trusted;
  }

  link_verdict grant_pools(heap& memory) try {
    for (std::size_t owner = 0; owner < 2; ++owner) {
      memory.pools.of(*gpus_[owner]).set_access(gpus_[1 - owner]->device, true);
      granted_[owner] = true;
    }
    return link_verdict::trusted;
  } catch (const error&) {
    return link_verdict::check_failed;
  }

  /// Takes back what the library opened, and only that, so the application's own copies arrive.
  [[gnu::cold, gnu::noinline]] void undo(origin kind, heap& memory) noexcept {
    for (std::size_t side = 0; side < 2; ++side) {
      try {
        if (granted_[side]) {
          memory.pools.of(*gpus_[side]).set_access(gpus_[1 - side]->device, false);
          granted_[side] = false;
        }
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // The grant stays, and is still not used.
      }
      const context_guard guard{*gpus_[side]};
      if (kind != origin::pool && enabled_here_[side] &&
          driver().disable_peer.succeeds(gpus_[1 - side]->handle)) {
        enabled_[side] = enabled_here_[side] = false;
      }
    }
    if (kind != origin::pool) {
      pool_.restart(false);
    }
  }

  std::mutex mutex_;
  std::array<const context*, 2> gpus_{};
  std::array<bool, 2> enabled_{};
  std::array<bool, 2> enabled_here_{};
  std::array<bool, 2> granted_{};
  access plain_{origin::device};
  access pool_{origin::pool};
  access plain_kernels_{origin::device, true};
  access pool_kernels_{origin::pool, true};
};

}  // namespace gpuferry::detail
