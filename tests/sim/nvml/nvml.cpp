// The simulated libnvidia-ml.so.1. It describes the machine that GPUFERRY_SIM names.

#include "nvml/nvml.hpp"

#include <atomic>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "core/identity.hpp"
#include "core/machine.hpp"

namespace gpuferry_sim::nvml {

/// A handle is the address of one of these, at the GPU's CUDA ordinal.
struct gpu {};

namespace {

constexpr unsigned link_numbers = 19;
constexpr int to_switch = -1, unplugged = -2;
constexpr unsigned switch_count = 6, first_switch_bus = 0xC0;

per_device<gpu> gpus;
std::atomic<int> initialisations{0};
std::atomic<bool> init_fails{false};

const machine& hardware() { return machine::from_environment(); }

/// What each of a GPU's NVLink ports leads to: an ordinal, `to_switch` or `unplugged`. The second
/// port is unplugged, so a program must look past an inactive link.
std::vector<int> ports_of(int device) {
  if (!hardware().has_nvlink()) return {};
  std::vector<int> ports;
  if (hardware().between == fabric::nvlink_cube) {
    for (int round = 0; round < 2; ++round) {
      for (int peer = 0; peer < hardware().devices; ++peer) {
        if (hardware().links(device, peer) > round) ports.push_back(peer);
      }
    }
  } else {
    ports.assign(static_cast<std::size_t>(hardware().nvlinks),
                 hardware().between == fabric::nvswitch ? to_switch : device ^ 1);
  }
  ports.insert(ports.begin() + 1, unplugged);
  return ports;
}

pci_info pci_at(unsigned bus, unsigned device_id) {
  pci_info info{};
  info.bus = bus & 0xFFU;
  info.device_id = device_id;
  std::snprintf(info.legacy_bus_id.data(), info.legacy_bus_id.size(), "0000:%02X:00.0", info.bus);
  std::snprintf(info.bus_id.data(), info.bus_id.size(), "00000000:%02X:00.0", info.bus);
  return info;
}

pci_info pci_of(int device) { return pci_at(static_cast<unsigned>(pci_bus(device)), 0x20B010DE); }

/// The CUDA ordinal behind a handle, or -1.
int ordinal_of(const gpu* handle) {
  for (int device = 0; device < hardware().devices; ++device) {
    if (handle == &gpus[device]) return device;
  }
  return -1;
}

/// Stores `value` if NVML is initialised and the arguments were `valid`.
template <class T>
status answer(T* result, T value, bool valid = true) {
  if (initialisations == 0) return status::uninitialized;
  if (!valid || result == nullptr) return status::invalid_argument;
  *result = value;
  return status::success;
}

/// Answers with what `describe` says of a port's far end.
template <class T, class Describe>
status about_port(const gpu* handle, unsigned link, T* result, bool needs_far_end,
                  Describe describe) {
  const int device = ordinal_of(handle);
  if (initialisations == 0) return status::uninitialized;
  if (device < 0 || link >= link_numbers) return status::invalid_argument;
  const std::vector<int> ports = ports_of(device);
  if (ports.empty()) return status::not_supported;
  if (link >= ports.size()) return status::invalid_argument;
  if (needs_far_end && ports[link] == unplugged) return status::not_supported;
  return answer(result, describe(ports[link]));
}

/// Speeds are in MB/s, as real GPUs report them; 0 stands for a field that this one lacks. Older
/// GPUs have only the speed that all links have in common.
unsigned value_of(field asked) {
  const bool older = hardware().between == fabric::nvlink_cube;
  switch (asked) {
    case field::common_nvlink_speed:
      return older ? 25'781 : 0;
    case field::nvlink_speed:
      if (older || !hardware().has_nvlink()) return 0;
      return hardware().nvlinks > 12 ? 26'562 : 25'000;
    case field::c2c_links:
      return hardware().coherent ? 10 : 0;
    case field::c2c_speed:
      return hardware().coherent ? 44'712 : 0;
  }
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are NVML's names.
extern "C" {

void gpuferry_sim_fail_nvml(bool fails) { init_fails = fails; }

status nvmlInit_v2() {
  if (init_fails || hardware().startup_error != 0) return status::driver_not_loaded;
  ++initialisations;
  return status::success;
}

status nvmlShutdown() {
  for (int count = initialisations; count > 0;) {
    if (initialisations.compare_exchange_weak(count, count - 1)) return status::success;
  }
  return status::uninitialized;
}

status nvmlDeviceGetCount_v2(unsigned* count) {
  return answer(count, static_cast<unsigned>(hardware().devices));
}

// NVML's order is the reverse of CUDA's.
status nvmlDeviceGetHandleByIndex_v2(unsigned index, gpu** handle) {
  const auto count = static_cast<unsigned>(hardware().devices);
  const bool valid = index < count;
  return answer(handle, valid ? &gpus[static_cast<int>(count - 1 - index)] : nullptr, valid);
}

status nvmlDeviceGetHandleByUUID(const char* uuid, gpu** handle) {
  if (initialisations == 0) return status::uninitialized;
  if (uuid == nullptr || handle == nullptr) return status::invalid_argument;
  for (int device = 0; device < hardware().devices; ++device) {
    if (uuid_text(device) == uuid) return answer(handle, &gpus[device]);
  }
  return status::not_found;
}

status nvmlDeviceGetPciInfo_v3(gpu* handle, pci_info* info) {
  const int device = ordinal_of(handle);
  return answer(info, pci_of(device), device >= 0);
}

status nvmlDeviceGetNvLinkState(gpu* handle, unsigned link, int* active) {
  return about_port(handle, link, active, false, [](int end) { return end != unplugged ? 1 : 0; });
}

status nvmlDeviceGetNvLinkVersion(gpu* handle, unsigned link, unsigned* version) {
  return about_port(handle, link, version, false,
                    [](int) { return hardware().between == fabric::nvlink_cube ? 2U : 3U; });
}

status nvmlDeviceGetNvLinkRemoteDeviceType(gpu* handle, unsigned link, far_end* type) {
  return about_port(handle, link, type, true,
                    [](int end) { return end == to_switch ? far_end::nvswitch : far_end::gpu; });
}

status nvmlDeviceGetNvLinkRemotePciInfo_v2(gpu* handle, unsigned link, pci_info* info) {
  return about_port(handle, link, info, true, [link](int end) {
    return end == to_switch ? pci_at(first_switch_bus + link % switch_count, 0x1AF110DE)
                            : pci_of(end);
  });
}

// Beside NVLink-C2C, a GPU has a PCIe port of one lane that carries no data.
status nvmlDeviceGetMaxPcieLinkGeneration(gpu* handle, unsigned* generation) {
  // Sixteen lanes of the third generation carry under 15 GiB/s, and each later one doubles that.
  unsigned needed = 3;
  for (int rate = 15; rate < hardware().host_rate; rate *= 2) ++needed;
  return answer(generation, hardware().coherent ? 4 : needed, ordinal_of(handle) >= 0);
}

status nvmlDeviceGetMaxPcieLinkWidth(gpu* handle, unsigned* width) {
  return answer(width, hardware().coherent ? 1U : 16U, ordinal_of(handle) >= 0);
}

// An idle GPU may narrow its link.
status nvmlDeviceGetCurrPcieLinkWidth(gpu* handle, unsigned* width) {
  return answer(width, hardware().coherent ? 1U : 8U, ordinal_of(handle) >= 0);
}

status nvmlDeviceGetFieldValues(gpu* handle, int count, field_value* values) {
  if (initialisations == 0) return status::uninitialized;
  if (ordinal_of(handle) < 0 || values == nullptr) return status::invalid_argument;
  for (field_value& each : std::span{values, static_cast<std::size_t>(count)}) {
    const unsigned found = value_of(each.id);
    each.type = unsigned_int;
    each.result = found != 0 ? status::success : status::not_supported;
    each.value = found;
  }
  return status::success;
}

status nvmlDeviceGetTopologyCommonAncestor(gpu* first, gpu* second, ancestor* level) {
  const int a = ordinal_of(first), b = ordinal_of(second);
  const bool shared = hardware().host_link(a) == hardware().host_link(b);
  const ancestor apart = shared ? ancestor::single_switch : ancestor::numa_node;
  return answer(level, a == b ? ancestor::internal : apart, a >= 0 && b >= 0);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace gpuferry_sim::nvml
