#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace gpuferry::detail {

/// The ways from one GPU to another, the simplest first.
enum class way { peer, host_staged, driver, relay };

[[nodiscard]] constexpr const char* to_string(way measured) noexcept {
  constexpr std::array names{"peer", "host_staged", "driver", "relay"};
  return names[static_cast<std::size_t>(measured)];
}

/// What calibration found for one ordered pair.
struct measurements {
  struct sample {
    detail::way way;
    std::size_t bytes;
    double seconds;
  };

  std::vector<sample> samples;  ///< In the order of `way`.

  /// The quickest way at the nearest size measured. A later way has to win by more than noise.
  [[nodiscard]] std::optional<way> fastest(std::size_t bytes) const noexcept {
    constexpr double margin = 0.95;
    const auto distance = [&](const sample& s) {
      return static_cast<double>(std::max(s.bytes, bytes)) /
             static_cast<double>(std::min(s.bytes, bytes));
    };
    const sample* best = nullptr;
    for (const sample& each : samples) {
      if (best == nullptr || distance(each) < distance(*best) ||
          (each.bytes == best->bytes && each.seconds < margin * best->seconds)) {
        best = &each;
      }
    }
    return best != nullptr ? std::optional{best->way} : std::nullopt;
  }

  /// The direct link's best rate in bytes a second, or 0.
  [[nodiscard]] double direct_rate() const noexcept {
    double rate = 0;
    for (const sample& each : samples) {
      if (each.way == way::peer) {
        rate = std::max(rate, static_cast<double>(each.bytes) / each.seconds);
      }
    }
    return rate;
  }
};

}  // namespace gpuferry::detail
