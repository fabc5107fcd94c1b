#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <gpuferry/detail/paths/peer_pair.hpp>

namespace gpuferry::detail {

/// The cached topology: what each pair of GPUs could do, and what it has been seen to do.
class peer_table {
 public:
  struct capability {
    bool capable = false;
    bool native_atomics = false;  ///< Without NVML, the one sign that a link is NVLink.
  };

  peer_table(context_table& contexts, heap& memory) noexcept
      : contexts_{&contexts}, memory_{&memory} {}

  /// Creates no context.
  [[nodiscard]] capability capability_of(int from, int to) {
    const std::lock_guard lock{mutex_};
    if (capabilities_.empty()) {
      capabilities_ = discover();
    }
    return capabilities_[position(from, to)];
  }

  /// The verdict for two different GPUs that are both in use.
  link_verdict prepare(int a, int b, const link_request& request) {
    if (request.mode == peer_mode::off) {
      return link_verdict::switched_off;
    }
    if (!capability_of(a, b).capable || !capability_of(b, a).capable) {
      return link_verdict::not_capable;
    }
    return pair(a, b).prepare(
        *memory_, {&contexts_->primary(std::min(a, b)), &contexts_->primary(std::max(a, b))},
        request);
  }

  [[nodiscard]] peer_pair& pair(int a, int b) {
    const std::lock_guard lock{mutex_};
    if (pairs_.empty()) {
      pairs_ = std::vector<peer_pair>(position(driver().device_count, 0));
    }
    return pairs_[position(std::min(a, b), std::max(a, b))];
  }

  [[gnu::cold, gnu::noinline]] void forget() {
    for_each_pair(&peer_pair::forget);
    const std::lock_guard lock{mutex_};
    capabilities_.clear();
  }

  void trim() { for_each_pair(&peer_pair::trim); }

 private:
  /// The vector never changes once it is filled.
  void for_each_pair(void (peer_pair::*action)()) {
    std::unique_lock lock{mutex_};
    const std::span<peer_pair> made{pairs_};
    lock.unlock();
    for (peer_pair& each : made) {
      (each.*action)();
    }
  }

  static std::size_t position(int from, int to) {
    return static_cast<std::size_t>(from) * static_cast<std::size_t>(driver().device_count) +
           static_cast<std::size_t>(to);
  }

  [[gnu::cold, gnu::noinline]] static std::vector<capability> discover() {
    const int count = driver().device_count;
    std::vector<capability> found(position(count, 0));
    for (int from = 0; from < count; ++from) {
      for (int to = 0; to < count; ++to) {
        int capable = 0;
        int atomics = 0;
        if (from != to) {
          driver().can_access_peer(&capable, from, to);
        }
        if (capable != 0) {
          driver().peer_attribute(&atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, from,
                                  to);
        }
        found[position(from, to)] = {capable != 0, atomics != 0};
      }
    }
    return found;
  }

  context_table* contexts_;
  heap* memory_;
  std::mutex mutex_;
  std::vector<capability> capabilities_;
  std::vector<peer_pair> pairs_;
};

}  // namespace gpuferry::detail
