#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace gpuferry_sim {

inline constexpr std::size_t max_devices = 10;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30;

/// One value for each GPU, indexed by ordinal.
template <class T>
struct per_device {
  std::array<T, max_devices> values{};

  T& operator[](int device) { return values[static_cast<std::size_t>(device)]; }
  const T& operator[](int device) const { return values[static_cast<std::size_t>(device)]; }
};

/// `nvlink_pair` joins GPUs 0 and 1, 2 and 3, and so on.
enum class fabric { none, pcie, nvlink_pair, nvlink_cube, nvswitch };

/// A rate that was published in GB/s, in GiB/s.
constexpr double from_gb(double rate) { return rate * 1e9 / gibibyte; }

/// A simulated machine. Rates are one way, in GiB/s.
struct machine {
  std::string_view name;
  int devices = 0;
  fabric between = fabric::none;
  double link_rate = 0;  ///< The payload of all the links of a pair; in a cube, of one link.
  int nvlinks = 12;      ///< Of a GPU, except in a cube.
  double host_rate = 24;
  double download_share = 1;       ///< Of `host_rate`.
  double pageable_rate = 11.8;     ///< When the driver stages pageable memory.
  double staging_latency = 17e-6;  ///< Of each chunk, when the driver stages between GPUs.
  int copy_engines = 3;
  bool shares_host_links = false;  ///< Each two GPUs are behind one PCIe switch.
  /// If not 0, the second half of the GPUs is on another socket, and this is the link to it.
  double socket_rate = 0;
  bool coherent = false;  ///< The GPUs use the host's page tables, over NVLink-C2C.
  std::size_t memory = 80 * gibibyte;
  bool loses_writes_from_0_to_1 = false;
  int startup_error = 0;  ///< What every call returns, on a machine that cannot run CUDA.
  int hidden = 0;  ///< GPUs that the process cannot see. They take the ordinals from `devices` on.
  per_device<int> slots{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}};  ///< Each ordinal's place in the machine.

  /// The machine that GPUFERRY_SIM names when this is first called, or "nvlink2".
  static const machine& from_environment();
  /// The machine of that name; aborts, listing the names, if there is none.
  static const machine& named(std::string_view name);

  /// The machine as a process sees it whose CUDA_VISIBLE_DEVICES is that list of ordinals.
  [[nodiscard]] machine seen_through(std::string_view visible) const;
  [[nodiscard]] int installed() const { return devices + hidden; }
  [[nodiscard]] int ordinal_in(int slot) const;

  /// How many links join two GPUs; 0 if they are not capable of peer access.
  [[nodiscard]] int links(int from, int to) const;
  [[nodiscard]] bool capable(int from, int to) const { return links(from, to) > 0; }
  [[nodiscard]] bool has_nvlink() const {
    return between != fabric::none && between != fabric::pcie;
  }
  /// Whether all of a GPU's peer traffic shares one port, rather than a link for each pair.
  [[nodiscard]] bool switched() const {
    return between == fabric::pcie || between == fabric::nvswitch;
  }
  [[nodiscard]] int max_peers() const { return between == fabric::nvswitch ? installed() : 8; }
  /// Which link joins a GPU to the host.
  [[nodiscard]] int host_link(int device) const {
    return shares_host_links ? slots[device] / 2 : device;
  }
  [[nodiscard]] int socket(int device) const {
    return socket_rate != 0 && slots[device] >= installed() / 2 ? 1 : 0;
  }
};

}  // namespace gpuferry_sim
