#pragma once

/// \file
/// What `topology` reports about a GPU and about a link.

#include <gpuferry/version.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace GPUFERRY_NAMESPACE {

/// What joins two GPUs.
enum class link_kind {
  none,         ///< No direct link: CUDA offers no peer access.
  same_device,  ///< The two are the same GPU.
  pcie,         ///< Peer access over PCIe.
  nvlink,       ///< NVLinks directly between the two.
  nvswitch      ///< NVLinks through an NVSwitch.
};

/// The enumerator's name, such as `"nvlink"`.
[[nodiscard]] constexpr const char* to_string(link_kind kind) noexcept {
  constexpr std::array names{"none", "same_device", "pcie", "nvlink", "nvswitch"};
  return names[static_cast<std::size_t>(kind)];
}

/// The direct connection from one GPU to another.
struct link_info {
  bool capable = false;   ///< CUDA advertises peer access.
  bool enabled = false;   ///< The library has turned it on, or found it on, and has not undone it.
  bool verified = false;  ///< Test data has crossed it intact, both ways.
  link_kind kind = link_kind::none;  ///< What joins the two GPUs.
  double bandwidth = 0;           ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int links = 0;                  ///< NVLinks that serve the pair; 0 for PCIe, or without NVML.
  double measured_bandwidth = 0;  ///< In bytes a second, as `calibrate` found it; 0 until then.
};

/// One GPU, and its link to the host.
struct gpu_info {
  std::string name;    ///< The product name.
  std::string uuid;    ///< The GPU's UUID, as text.
  int numa_node = -1;  ///< The host's nearest NUMA node; -1 where it is not known.
  /// The nominal one-way bandwidth to the host, in bytes a second; 0 where it is not known.
  ///
  /// It is that of NVLink-C2C if the GPU has that, and otherwise of the widest and fastest PCIe
  /// link that the card and its slot allow.
  double host_bandwidth = 0;
  int host_link = 0;  ///< GPUs with the same number share one link to the host.
};

}  // namespace GPUFERRY_NAMESPACE
