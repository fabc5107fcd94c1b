#pragma once

// Times a call that goes to the driver unchanged, and works out what could be saved.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "pinned_memory.hpp"
#include "recorder.hpp"
#include "take_copy.hpp"

namespace gpuferry_run {

[[nodiscard]] inline std::uint64_t now_ns() noexcept {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
}

[[nodiscard]] inline std::uint64_t nanoseconds_in(double seconds) noexcept {
  return static_cast<std::uint64_t>(std::max(seconds, 0.0) * 1e9);
}

/// Runs `before(seen)`, the program's call and then, if that has succeeded, `after(seen, seconds)`.
/// `before` says whether it has waited for the stream. Neither can fail the call.
template <class Before, class Call, class After>
CUresult observe(Before before, Call call, After after) {
  observation seen;
  seen.start = now_ns();
  bool has_waited = false;
  const bool is_known = with_engine([&] {
    has_waited = before(seen);
    return true;
  });
  if (!is_known) {
    return call();
  }
  const std::uint64_t began = now_ns();
  const CUresult result = [&] {
    const engine_scope once;  // Another preloaded library may pass it to a second hook.
    return call();
  }();
  seen.sums.time = now_ns() - began;
  seen.sums.waiting = has_waited ? began - seen.start : 0;
  seen.start = began - seen.sums.waiting;
  seen.sums.calls = 1;
  if (result == CUDA_SUCCESS) {
    with_engine([&] {
      after(seen, static_cast<double>(seen.sums.time) * 1e-9);
      recorder::record(seen);
      return true;
    });
  }
  return result;
}

/// What gpuferry-run would spend before its kernels are loaded is not saved.
[[nodiscard]] inline std::uint64_t saved_by_kernel(double seconds) noexcept {
  static constinit std::atomic<std::uint64_t> lost{0};
  const std::uint64_t saved = nanoseconds_in(seconds);
  return lost.fetch_add(saved) >= 2 * nanoseconds_in(kernel_loading::seconds_worth_loading) ? saved
                                                                                            : 0;
}

class copy_profile {
 public:
  explicit copy_profile(const copy_call& call) noexcept : call_{call} {}

  /// A large call that would wait for the stream does so here, to be timed apart.
  bool prepare(observation& seen) {
    dst_ = call_.dst.look_up();
    src_ = call_.src.look_up();
    const operation flat = crosses_gpus(dst_, src_) ? operation::peer_copy : operation::copy;
    seen.kind = {call_.rows() > 1 && flat == operation::copy ? operation::rows : flat, dst_.kind,
                 src_.kind};
    seen.sums.bytes = call_.bytes();
    if (!could_gain(call_) && !(blocks() && call_.bytes() >= timed_apart_from)) {
      return false;
    }
    gpu_ = context_of_plain(call_.stream);
    if (gpu_ == nullptr || !blocks() || (gpu_->uses_host_page_tables && !call_.is_synchronous)) {
      return false;
    }
    const detail::resolved_stream stream{call_.stream, gpu_};
    const bool surely_waits = driver_waits(call_, src_.kind == memory::pageable);
    const bool is_next = has_nothing_ahead(stream);
    is_timed_alone_ = surely_waits || is_next;
    if (!surely_waits || is_next) {
      return false;
    }
    stream.wait_for_turn();
    return true;
  }

  void finish(observation& seen, double seconds) const {
    constexpr double quickest_call = 2e-6;
    constexpr double slowest_small_call = 15e-6;
    constexpr double slowest_rate = 6e9;
    const auto bytes = static_cast<double>(call_.bytes());
    // Otherwise the call's time may include a wait for earlier work.
    const double own =
        is_timed_alone_ ? seconds : std::min(seconds, slowest_small_call + bytes / slowest_rate);
    totals& sums = seen.sums;
    sums.blocking_bytes = blocks() ? sums.bytes : 0;
    sums.blocking_time = blocks() ? sums.time : 0;
    if (call_.bytes() < tuning::kernel_against_batch_call.piece_bytes) {
      sums.saved_by_batch = nanoseconds_in(0.9 * own - bytes / slowest_rate);
    }
    const bool up = src_.kind == memory::pageable && dst_.kind == memory::device;
    const bool down = dst_.kind == memory::pageable && src_.kind == memory::device;
    if ((up || down) && call_.rows() == 1 && call_.bytes() >= worth_pinning_from) {
      seen.host_address = up ? call_.src.address : call_.dst.address;
      sums.saved_by_pinning = nanoseconds_in(
          own - 4 * quickest_call - bytes / (host_link_rate() * estimate::link_efficiency));
    }
    if (gpu_ != nullptr && dst_.is_ordinary() && src_.is_ordinary()) {
      add_saving_of_run(sums, own);
    }
  }

 private:
  static constexpr std::size_t timed_apart_from = 256 * detail::kib;
  static constexpr std::size_t worth_pinning_from = 64 * detail::kib;

  /// Whether the call itself takes about as long as its copy.
  [[nodiscard]] bool blocks() const noexcept {
    return dst_.kind == memory::pageable || src_.kind == memory::pageable ||
           (call_.is_synchronous && (dst_.kind == memory::pinned || src_.kind == memory::pinned));
  }

  [[nodiscard]] double host_link_rate() const {
    return detail::host_link_rate(detail::process().contexts.primary(gpu_of(dst_, src_)));
  }

  void add_saving_of_run(totals& sums, double seconds) const {
    detail::process_state& state = detail::process();
    const gain found = gain_of(call_, dst_, src_);
    if (found == gain::staging && !gpu_->uses_host_page_tables &&
        detail::repays_setup(weight_of(call_)) && !state.workers.lack_cpus()) {
      static const unsigned cpus = detail::usable_cpus(detail::cpus_for_threads());
      sums.saved_by_run =
          nanoseconds_in(seconds - estimate::staged_copy(call_, host_link_rate(), cpus));
    } else if (found == gain::kernel) {
      sums.saved_by_run = saved_by_kernel(estimate::saved_on_rows(call_, direction_of(dst_, src_)));
    } else if (found == gain::peer_access && dst_.context != nullptr && src_.context != nullptr &&
               state.peers.capability_of(src_.device, dst_.device).capable &&
               !detail::is_mapped_in(state.contexts.primary(src_.device),
                                     detail::as_pointer(call_.dst.address)) &&
               !detail::is_mapped_in(state.contexts.primary(dst_.device),
                                     detail::as_pointer(call_.src.address))) {
      const double nominal = state.peers.map()->links(src_.device, dst_.device).rate;
      sums.calls_without_peer_access = 1;
      sums.saved_by_run = nanoseconds_in(estimate::saved_by_peer_access(
          call_.bytes(), nominal > 0 ? nominal : tuning::typical_pcie_rate));
    }
  }

  const copy_call& call_;
  place dst_;
  place src_;
  const detail::cuda_context* gpu_ = nullptr;  ///< Only looked up for large calls.
  bool is_timed_alone_ = false;
};

template <class Call>
[[gnu::noinline]] CUresult profile(const copy_call& described, Call call) {
  copy_profile copy{described};
  return observe([&](observation& seen) { return copy.prepare(seen); }, call,
                 [&](observation& seen, double seconds) { copy.finish(seen, seconds); });
}

/// A batch is counted under the memory of its first piece.
template <class Call>
[[gnu::noinline]] CUresult profile(const batch_call& described, Call call) {
  return observe(
      [](observation& /*seen*/) { return false; }, call,
      [&](observation& seen, double /*seconds*/) {
        const place dst = described.has_pieces() ? place::of(described.dsts[0]) : place{};
        const place src = described.has_pieces() ? place::of(described.srcs[0]) : place{};
        seen.kind = {operation::batch, dst.kind, src.kind};
        seen.sums.bytes = described.has_pieces() ? described.bytes() : 0;
        if (gain_of(described, dst, src) == gain::kernel) {
          seen.sums.saved_by_run =
              saved_by_kernel(estimate::saved_on_batch(described, direction_of(dst, src)));
        }
      });
}

template <class Call>
[[gnu::noinline]] CUresult profile_allocation(std::size_t bytes, unsigned flags, Call call) {
  return observe([](observation& /*seen*/) { return false; }, call,
                 [&](observation& seen, double seconds) {
                   seen.kind = {operation::pinned_allocation, memory::pinned, memory::other};
                   seen.sums.bytes = seen.sums.blocking_bytes = bytes;
                   seen.sums.blocking_time = seen.sums.time;
                   if (pinned_allocations::suits(bytes, flags) &&
                       pinned_allocations::suitable_context() != nullptr) {
                     seen.sums.saved_by_run =
                         nanoseconds_in(seconds - estimate::pinned_allocation(bytes));
                   }
                 });
}

}  // namespace gpuferry_run
