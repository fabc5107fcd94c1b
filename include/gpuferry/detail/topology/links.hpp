#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One value for each ordered pair of GPUs.
template <class T>
class pair_matrix {
 public:
  pair_matrix() = default;
  explicit pair_matrix(int gpus) : gpus_{gpus}, values_(position(gpus, 0)) {}

  [[nodiscard]] int gpus() const noexcept { return gpus_; }

  [[nodiscard]] std::size_t position(int from, int to) const noexcept {
    return static_cast<std::size_t>(from) * static_cast<std::size_t>(gpus_) +
           static_cast<std::size_t>(to);
  }

  T& operator()(int from, int to) noexcept { return values_[position(from, to)]; }
  const T& operator()(int from, int to) const noexcept { return values_[position(from, to)]; }

  friend bool operator==(const pair_matrix& a, const pair_matrix& b) {
    return a.values_ == b.values_;
  }

 private:
  int gpus_ = 0;
  std::vector<T> values_;
};

/// A GPU's ordinal as an index.
[[nodiscard]] constexpr std::size_t index_of(int gpu) noexcept {
  return static_cast<std::size_t>(gpu);
}

/// What is known about reaching one GPU's memory from another.
enum class link_status {
  unknown,
  verified,
  trusted,
  switched_off,
  not_capable,
  too_many_peers,
  corrupt,
  pool_corrupt,
  kernel_corrupt,
  check_delayed,
  check_failed,
  not_granted,
  not_enabled,
  enabled_by_others,
  imported,
};

[[nodiscard]] constexpr bool is_direct(link_status status) noexcept {
  return status == link_status::verified || status == link_status::trusted;
}

/// The status as a clause, with its remedy where there is one.
[[nodiscard]] constexpr const char* to_string(link_status status) noexcept {
  switch (status) {
    case link_status::unknown:
      return "the pair has not been used yet";
    case link_status::verified:
      return "peer access is enabled and has carried test data intact";
    case link_status::trusted:
      return "peer access is enabled, and trusted without a check (GPUFERRY_P2P=trust)";
    case link_status::switched_off:
      return "peer access is switched off (GPUFERRY_P2P=off)";
    case link_status::not_capable:
      return "these GPUs are not capable of peer access";
    case link_status::too_many_peers:
      return "CUDA refused peer access because one of the GPUs has too many peers";
    case link_status::corrupt:
      return "CUDA advertises peer access, but it failed verification: test data did not arrive "
             "intact. The usual remedy is to turn off the IOMMU (or boot with iommu=pt) and PCIe "
             "ACS, or to update the driver";
    case link_status::pool_corrupt:
      return "peer access to pool memory failed verification: test data did not arrive intact. "
             "Use a plain device_buffer, or update the driver";
    case link_status::kernel_corrupt:
      return "kernels' access to the peer failed verification: test data did not arrive intact";
    case link_status::check_delayed:
      return "the verification of peer access has not finished; a later copy will use its result";
    case link_status::check_failed:
      return "a CUDA call failed while peer access was being enabled and verified; the next copy "
             "will try again";
    case link_status::not_granted:
      return "the memory comes from a pool or mapping that has not granted the other GPU access "
             "(see cudaMemPoolSetAccess and cuMemSetAccess)";
    case link_status::not_enabled:
      return "peer access is not enabled, so the driver stages the data through the host";
    case link_status::enabled_by_others:
      return "peer access is enabled, but has not been verified";
    case link_status::imported:
      return "imported memory is mapped only for the GPU that opened it; open it on the other one";
  }
  return "";
}

/// What the timing of a link found for one direction, in bytes a second; 0 until it has.
struct link_rates {
  double direct = 0;
  double through_host = 0;  ///< The slower of the source's download and the destination's upload.
};

/// The paths between two GPUs that calibration times. `uva` stands for the driver's own staging.
inline constexpr std::array calibrated_paths{path::peer, path::uva, path::host_staged, path::relay};

/// One value for each of `calibrated_paths`.
template <class T>
struct per_path {
  std::array<T, calibrated_paths.size()> values{};

  T& operator[](path which) noexcept { return values[position(which)]; }
  const T& operator[](path which) const noexcept { return values[position(which)]; }

 private:
  static constexpr std::size_t position(path which) noexcept {
    return static_cast<std::size_t>(which) - static_cast<std::size_t>(path::peer);
  }
};

/// What calibration found for one ordered pair.
struct measurements {
  struct sample {
    gpuferry::path path;
    std::size_t bytes;
    double seconds;
  };

  std::vector<sample> samples;

  /// Seconds at the nearest size measured; 0 for a path that was not measured.
  [[nodiscard]] per_path<double> near(std::size_t bytes) const noexcept {
    const auto distance = [&](const sample& s) {
      return static_cast<double>(std::max(s.bytes, bytes)) /
             static_cast<double>(std::min(s.bytes, bytes));
    };
    const auto nearest = std::min_element(samples.begin(), samples.end(), [&](auto& a, auto& b) {
      return distance(a) < distance(b);
    });
    per_path<double> found;
    for (const sample& each : samples) {
      if (each.bytes == nearest->bytes) {
        found[each.path] = each.seconds;
      }
    }
    return found;
  }

  /// The direct link's best rate in bytes a second, or 0.
  [[nodiscard]] double direct_rate() const noexcept {
    double rate = 0;
    for (const sample& each : samples) {
      if (each.path == gpuferry::path::peer) {
        rate = std::max(rate, static_cast<double>(each.bytes) / each.seconds);
      }
    }
    return rate;
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
