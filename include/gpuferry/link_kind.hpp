#pragma once

#include <gpuferry/version.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace GPUFERRY_NAMESPACE {

/// What joins two GPUs.
enum class link_kind { none, same_device, pcie, nvlink, nvswitch };

[[nodiscard]] constexpr const char* to_string(link_kind kind) noexcept {
  constexpr std::array names{"none", "same_device", "pcie", "nvlink", "nvswitch"};
  return names[static_cast<std::size_t>(kind)];
}

/// The direct connection from one GPU to another.
struct link_info {
  bool capable = false;   ///< CUDA advertises peer access.
  bool enabled = false;   ///< The library has turned it on, or found it on, and has not undone it.
  bool verified = false;  ///< Test data has crossed it intact, both ways.
  link_kind kind = link_kind::none;
  double bandwidth = 0;           ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int links = 0;                  ///< NVLinks that serve the pair; 0 for PCIe, or without NVML.
  double measured_bandwidth = 0;  ///< In bytes a second, as `calibrate` found it; 0 until then.
};

/// One GPU, and its link to the host.
struct gpu_info {
  std::string name;
  std::string uuid;
  int numa_node = -1;         ///< The nearest on the host; -1 where it is not known.
  double host_bandwidth = 0;  ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int host_link = 0;          ///< GPUs with the same number share one link to the host.
};

}  // namespace GPUFERRY_NAMESPACE
