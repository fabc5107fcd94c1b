#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace gpuferry::detail {

/// The ways from one GPU to another.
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

  std::vector<sample> samples;

  /// Seconds for each `way`, and 0 for one that was not measured.
  using times = std::array<double, 4>;

  /// At the nearest size measured.
  [[nodiscard]] times near(std::size_t bytes) const noexcept {
    const auto distance = [&](const sample& s) {
      return static_cast<double>(std::max(s.bytes, bytes)) /
             static_cast<double>(std::min(s.bytes, bytes));
    };
    const auto nearest = std::min_element(samples.begin(), samples.end(), [&](auto& a, auto& b) {
      return distance(a) < distance(b);
    });
    times found{};
    for (const sample& each : samples) {
      if (each.bytes == nearest->bytes) {
        found[static_cast<std::size_t>(each.way)] = each.seconds;
      }
    }
    return found;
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
