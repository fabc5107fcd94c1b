#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/cuda/kernels.hpp>
#include <gpuferry/detail/topology/link_check.hpp>
#include <gpuferry/detail/topology/links.hpp>
#include <gpuferry/settings.hpp>

namespace GPUFERRY_NAMESPACE::detail {

struct link_request {
  peer_mode mode = peer_mode::verify;
  bool for_pool_memory = false;
  bool wait_for_check = false;  ///< Also for one that was delayed, as there is no fallback.
  std::array<const kernel_module*, 2> kernels{};  ///< If set, asks about their access to the peer.
};

/// Peer access between two GPUs. CUDA does not say which direction a copy needs, and undoing one
/// would break the other, so both are enabled, verified and undone together.
class peer_pair {
 public:
  struct snapshot {
    std::array<bool, 2> enabled;  ///< From the lower ordinal, and from the higher.
    link_status plain;
    link_status pool;
  };

  /// Enables and verifies on first use; afterwards it only reads the status.
  [[gnu::noinline]] link_status prepare(heap& memory,
                                        const std::array<const cuda_context*, 2>& gpus,
                                        const link_request& request) {
    const std::lock_guard lock{mutex_};
    if (gpus != gpus_) {  // First use, or a reset has ended all access.
      gpus_ = gpus;
      enabled_ = enabled_here_ = {};
      for (access_state* state : all()) {
        state->restart(false);
      }
    }
    ensure_checked(plain_, memory, request);
    if (!is_direct(plain_.status)) {
      return plain_.status;
    }
    if (request.for_pool_memory || pool_.status == link_status::unknown) {
      ensure_checked(pool_, memory, request);
    }
    const link_status for_copies = request.for_pool_memory ? pool_.status : plain_.status;
    if (request.kernels[0] == nullptr || !is_direct(for_copies)) {
      return for_copies;
    }
    ensure_checked(plain_kernels_, memory, request);
    if (!request.for_pool_memory || !is_direct(plain_kernels_.status)) {
      return plain_kernels_.status;
    }
    ensure_checked(pool_kernels_, memory, request);
    return pool_kernels_.status;
  }

  [[nodiscard]] snapshot current() {
    const std::lock_guard lock{mutex_};
    if (gpus_[0] == nullptr || !gpus_[0]->alive() || !gpus_[1]->alive()) {
      return {{}, link_status::unknown, link_status::unknown};
    }
    return {enabled_, plain_.status, pool_.status};
  }

  void forget() {
    const std::lock_guard lock{mutex_};
    enabled_ = {};
    for (access_state* state : all()) {
      state->restart(state->handed_out);
    }
  }

  /// Drops the memory that failed checks keep for their next try.
  void trim() {
    const std::lock_guard lock{mutex_};
    for (access_state* state : all()) {
      if (!state->check_is_running) {
        state->check.reset();
      }
    }
  }

 private:
  /// Access to one kind of memory: pools ignore peer access, and have failed on their own.
  struct access_state {
    origin kind;
    bool by_kernels = false;  ///< Needs nothing opened beyond what copies need, only its own check.
    link_status status = link_status::unknown;
    std::unique_ptr<link_check> check = nullptr;
    bool check_is_running = false;
    bool check_is_stale = false;
    bool handed_out = false;  ///< Kernels may rely on it, so only corruption disables it again.

    void restart(bool still_handed_out) noexcept {
      status = link_status::unknown;
      check_is_stale = true;
      handed_out = still_handed_out;
    }
  };

  static constexpr std::chrono::milliseconds timeout{2000};

  std::array<access_state*, 4> all() noexcept {
    return {&plain_, &pool_, &plain_kernels_, &pool_kernels_};
  }

  [[gnu::noinline]] void ensure_checked(access_state& state, heap& memory,
                                        const link_request& request) {
    const bool unsettled =
        state.status == link_status::unknown || state.status == link_status::check_failed ||
        state.status == link_status::check_delayed ||
        (state.status == link_status::trusted && request.mode != peer_mode::trust);
    if (unsettled) {
      const relaxed_capture relaxed;
      state.status = enable_and_check(state, memory, request);
      const bool corrupt =
          state.status == link_status::corrupt || state.status == link_status::pool_corrupt;
      state.handed_out = is_direct(state.status) || (state.handed_out && !corrupt);
      if (!state.by_kernels && !state.handed_out && state.status != link_status::check_delayed) {
        undo(state.kind, memory);
      }
    }
  }

  [[gnu::cold, gnu::noinline]] link_status enable_and_check(access_state& state, heap& memory,
                                                            const link_request& request) {
    if (state.check_is_running) {
      const link_status late =
          finish_check(state, request.wait_for_check ? timeout : std::chrono::milliseconds{0});
      if (state.check_is_running || !state.check_is_stale) {
        return late;
      }
    }
    if (std::exchange(state.check_is_stale, false)) {
      state.check.reset();
    }
    if (request.mode != peer_mode::trust && !reserve_check(state, memory)) {
      return link_status::check_failed;
    }
    const link_status opened = open(state, memory);
    if (opened != link_status::trusted || request.mode == peer_mode::trust) {
      if (opened != link_status::check_failed) {
        state.check.reset();
      }
      return opened;
    }
    start_check(*state.check, state.by_kernels ? &request : nullptr);
    return finish_check(state, timeout);
  }

  [[gnu::cold, gnu::noinline]] bool reserve_check(access_state& state, heap& memory) const try {
    if (!state.check) {
      state.check = std::make_unique<link_check>(memory);
    }
    state.check->reserve(0, *gpus_[0], state.kind);
    state.check->reserve(1, *gpus_[1], state.kind);
    return true;
  } catch (const error&) {
    return false;
  }

  /// Sends test data both ways, once driven by each GPU: by its copy engine, or by the request's
  /// kernels if there is a request.
  [[gnu::cold, gnu::noinline]] void start_check(link_check& test,
                                                const link_request* by_kernels) const {
    constexpr std::uint64_t seed = 1;
    constexpr std::size_t bytes = link_check::sample_bytes;
    test.start(seed, nullptr, [&] {
      for (std::size_t sender = 0; sender < 2; ++sender) {
        for (std::size_t from = 0; from < 2; ++from) {
          std::byte* const dst = test.expect(1 - from, seed + from, bytes);
          if (by_kernels != nullptr) {
            by_kernels->kernels[sender]->launch(contiguous_copy{dst, test.sample(from), bytes},
                                                test.stream(sender), {.max_sms = 1});
          } else {
            copy_peer(dst, *gpus_[1 - from], test.sample(from), *gpus_[from], bytes,
                      test.stream(sender));
          }
        }
      }
    });
  }

  [[gnu::cold, gnu::noinline]] static link_status finish_check(
      access_state& state, std::chrono::milliseconds longest_wait) {
    using result = link_check::result;
    const result outcome = state.check->wait(longest_wait);
    state.check_is_running = outcome == result::pending;
    if (outcome == result::pending || outcome == result::failed) {
      return state.check_is_running ? link_status::check_delayed : link_status::check_failed;
    }
    state.check.reset();
    if (outcome == result::intact) {
      return link_status::verified;
    }
    if (state.by_kernels) {
      return link_status::kernel_corrupt;
    }
    return state.kind == origin::pool ? link_status::pool_corrupt : link_status::corrupt;
  }

  /// `trusted` stands for open but unchecked.
  link_status open(const access_state& state, heap& memory) {
    if (state.by_kernels) {
      return link_status::trusted;
    }
    return state.kind == origin::pool ? grant_pools(memory) : enable();
  }

  [[gnu::cold, gnu::noinline]] link_status enable() noexcept {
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
          return link_status::too_many_peers;
        case CUDA_ERROR_PEER_ACCESS_UNSUPPORTED:
        case CUDA_ERROR_INVALID_DEVICE:
          return link_status::not_capable;
        default:
          return link_status::check_failed;
      }
    }
    return link_status::trusted;
  }

  [[gnu::cold, gnu::noinline]] link_status grant_pools(heap& memory) try {
    for (std::size_t owner = 0; owner < 2; ++owner) {
      memory.pools.of(*gpus_[owner]).set_access(gpus_[1 - owner]->device, true);
      granted_[owner] = true;
    }
    return link_status::trusted;
  } catch (const error&) {
    return link_status::check_failed;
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
  std::array<const cuda_context*, 2> gpus_{};
  std::array<bool, 2> enabled_{};
  std::array<bool, 2> enabled_here_{};
  std::array<bool, 2> granted_{};
  access_state plain_{origin::device};
  access_state pool_{origin::pool};
  access_state plain_kernels_{origin::device, true};
  access_state pool_kernels_{origin::pool, true};
};

}  // namespace GPUFERRY_NAMESPACE::detail
