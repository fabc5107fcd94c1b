#pragma once

#include <string>

#include <gpuferry/device.hpp>
#include <gpuferry/link_kind.hpp>

namespace gpuferry {

/// The direct connection from one GPU to another.
struct link_info {
  bool capable = false;   ///< CUDA advertises peer access.
  bool enabled = false;   ///< The library has turned it on, or found it on, and has not undone it.
  bool verified = false;  ///< Test data has crossed it intact, both ways.
  link_kind kind = link_kind::none;
  double bandwidth = 0;           ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int links = 0;                  ///< NVLinks that serve the pair; 0 for PCIe, or without NVML.
  double measured_bandwidth = 0;  ///< The same by `calibrate`; 0 until then.
};

struct gpu_info {
  std::string name;
  std::string uuid;
  int numa_node = -1;         ///< The nearest on the host; -1 where it is not known.
  double host_bandwidth = 0;  ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int host_link = 0;          ///< GPUs with the same number share one link to the host.
};

/// A live view of the links between the GPUs. Reading it creates no context and enables nothing.
class topology {
 public:
  [[nodiscard]] static const topology& get() {
    static constexpr topology view;
    static_cast<void>(gpuferry::device_count());
    return view;
  }

  /// Forgets what was found or measured, so that each pair is enabled and verified again at its
  /// next use. Call it after other code has disabled peer access.
  static void refresh();

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is asked of the view.
  [[nodiscard]] int device_count() const { return gpuferry::device_count(); }

  [[nodiscard]] link_info link(int from, int to) const;
  [[nodiscard]] gpu_info gpu(int id) const;

  [[nodiscard]] link_info link(device from, device to) const { return link(from.id(), to.id()); }

  [[nodiscard]] gpu_info gpu(device which) const { return gpu(which.id()); }

 private:
  constexpr topology() = default;
};

/// Lets relays and multipath copies use a GPU that the program does not otherwise use, by making
/// its context. GPUs in use are helpers already.
void add_helper(device helper);

/// Enables and verifies peer access both ways, for plain and pool buffers, so that kernels on
/// either GPU can use the other's memory. False if they must not: copy the data instead.
[[nodiscard]] bool enable_peer_access(device a, device b);

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/topology.hpp>
#endif
