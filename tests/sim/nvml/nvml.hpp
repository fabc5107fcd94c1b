#pragma once

// The part of NVML's binary interface that is simulated. Not every toolkit installs nvml.h.

#include <array>

namespace gpuferry_sim::nvml {

enum class status : int {
  success = 0,
  uninitialized = 1,
  invalid_argument = 2,
  not_supported = 3,
  not_found = 6,
  driver_not_loaded = 9,
};

enum class far_end : int { gpu = 0, nvswitch = 2 };

/// The nearest thing that two GPUs have in common on the way to the host.
enum class ancestor : int { internal = 0, single_switch = 10, numa_node = 40 };

struct pci_info {
  std::array<char, 16> legacy_bus_id;  ///< With a domain of four digits.
  unsigned domain, bus, device, device_id, subsystem_id;
  std::array<char, 32> bus_id;  ///< With a domain of eight.
};

enum class field : unsigned {
  common_nvlink_speed = 90,
  nvlink_speed = 164,
  c2c_links = 170,
  c2c_speed = 172
};

inline constexpr int unsigned_int = 1;

struct field_value {
  field id;
  unsigned scope;
  long long timestamp, latency;
  int type;
  status result;
  unsigned value;
  unsigned rest_of_union;
};

struct gpu;

}  // namespace gpuferry_sim::nvml

/// Not part of NVML: how the simulator's controls make nvmlInit fail.
extern "C" void gpuferry_sim_fail_nvml(bool fails);
