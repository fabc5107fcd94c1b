#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/topology/discovery.hpp>
#include <gpuferry/detail/topology/link_timing.hpp>
#include <gpuferry/detail/topology/peer_pair.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The cached topology: what each pair of GPUs could do, and what it has been seen to do.
class peer_table {
 public:
  peer_table(context_table& contexts, heap& memory) noexcept
      : timer{contexts, memory}, contexts_{&contexts}, memory_{&memory} {}

  link_timer timer;

  /// Creates no context.
  [[nodiscard]] peer_capability capability_of(int from, int to) {
    const std::lock_guard lock{mutex_};
    return capabilities()(from, to);
  }

  /// Whether a third GPU is capable of peer access with both.
  [[nodiscard, gnu::noinline, gnu::cold]] bool have_common_neighbour(int a, int b) {
    const std::lock_guard lock{mutex_};
    const pair_matrix<peer_capability>& all = capabilities();
    for (int third = 0; third < all.gpus(); ++third) {
      if (all(a, third).capable && all(third, b).capable) {
        return true;
      }
    }
    return false;
  }

  /// Starting NVML is slow, so this is found only for those who ask, and outside the lock.
  [[nodiscard, gnu::noinline, gnu::cold]] std::shared_ptr<const machine_topology> map() {
    std::unique_lock lock{mutex_};
    if (!map_) {
      const pair_matrix<peer_capability> peers = capabilities();
      lock.unlock();
      auto found = std::make_shared<const machine_topology>(peers);
      lock.lock();
      map_ = std::move(found);
    }
    return map_;
  }

  /// Null before any calibration.
  [[nodiscard, gnu::noinline]] std::shared_ptr<const pair_matrix<measurements>> calibration() {
    const std::lock_guard lock{mutex_};
    return calibration_;
  }

  void set_calibration(const pair_matrix<measurements>& measured) {
    auto copied = std::make_shared<const pair_matrix<measurements>>(measured);
    const std::lock_guard lock{mutex_};
    calibration_ = std::move(copied);
  }

  /// The status for two different GPUs that are both in use.
  link_status prepare(int a, int b, const link_request& request) {
    if (request.mode == peer_mode::off) {
      return link_status::switched_off;
    }
    if (!capability_of(a, b).capable || !capability_of(b, a).capable) {
      return link_status::not_capable;
    }
    return pair(a, b).prepare(
        *memory_, {&contexts_->primary(std::min(a, b)), &contexts_->primary(std::max(a, b))},
        request);
  }

  [[nodiscard]] peer_pair& pair(int a, int b) {
    const std::lock_guard lock{mutex_};
    if (pairs_.gpus() == 0) {
      pairs_ = pair_matrix<peer_pair>{driver().device_count};
    }
    return pairs_(std::min(a, b), std::max(a, b));
  }

  [[gnu::cold, gnu::noinline]] void forget() {
    for_each_pair(&peer_pair::forget);
    timer.forget();
    const std::lock_guard lock{mutex_};
    capabilities_ = {};
    map_ = nullptr;
    calibration_ = nullptr;
  }

  void trim() {
    for_each_pair(&peer_pair::trim);
    timer.trim();
  }

 private:
  /// The matrix never changes once it is filled.
  void for_each_pair(void (peer_pair::*action)()) {
    std::unique_lock lock{mutex_};
    const int gpus = pairs_.gpus();
    lock.unlock();
    for (int higher = 0; higher < gpus; ++higher) {
      for (int lower = 0; lower < higher; ++lower) {
        (pairs_(lower, higher).*action)();
      }
    }
  }

  [[gnu::noinline]] const pair_matrix<peer_capability>& capabilities() {
    if (capabilities_.gpus() == 0) {
      capabilities_ = find_capabilities();
    }
    return capabilities_;
  }

  context_table* contexts_;
  heap* memory_;
  std::mutex mutex_;
  pair_matrix<peer_capability> capabilities_;
  pair_matrix<peer_pair> pairs_;
  std::shared_ptr<const machine_topology> map_;
  std::shared_ptr<const pair_matrix<measurements>> calibration_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
