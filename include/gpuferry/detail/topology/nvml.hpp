#pragma once

#include <gpuferry/version.hpp>

#include <dlfcn.h>

#include <array>
#include <vector>

namespace GPUFERRY_NAMESPACE::detail {

/// The few NVML queries that describe links. NVML is loaded at run time, and its types are
/// declared here, so it is never needed to build. A query that fails gives an empty answer.
class nvml {
 public:
  using gpu = struct nvml_device*;

  struct pci_address {
    std::array<char, 16> legacy_text;
    unsigned domain, bus, device, device_id, subsystem_id;
    std::array<char, 32> text;

    [[nodiscard]] bool is(const pci_address& other) const noexcept {
      return domain == other.domain && bus == other.bus && device == other.device;
    }
  };

  struct field_value {
    unsigned id, scope;
    long long timestamp, latency;
    int type, result;
    unsigned long long bits;  ///< A union, of the member that `type` names.
  };

  static constexpr unsigned common_nvlink_speed = 90, nvlink_speed = 164, c2c_links = 170,
                            c2c_speed = 172;
  static constexpr int unsigned_int_type = 1, unsigned_long_long_type = 3;
  static constexpr int switch_type = 2;
  static constexpr int several_switches = 20;

  struct nvlink {
    double rate;  ///< One way, in bytes a second; 0 if unknown.
    bool to_switch;
    pci_address far_end;
  };

  // The library stays loaded, since it may have started threads.
  nvml() noexcept
      : library_{dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_NODELETE)},
        ready_{library_ != nullptr && call("nvmlInit_v2")} {}

  nvml(const nvml&) = delete;
  nvml& operator=(const nvml&) = delete;

  ~nvml() {
    if (ready_) {
      static_cast<void>(call("nvmlShutdown"));
    }
  }

  /// Null if NVML is missing or does not know the GPU.
  [[nodiscard]] gpu find(const char* uuid) const noexcept {
    gpu found = nullptr;
    return ready_ && call("nvmlDeviceGetHandleByUUID", uuid, &found) ? found : nullptr;
  }

  [[nodiscard]] bool is_at(gpu which, const pci_address& where) const noexcept {
    pci_address own{};
    return call("nvmlDeviceGetPciInfo_v3", which, &own) && own.is(where);
  }

  /// The active links.
  [[nodiscard, gnu::cold]] std::vector<nvlink> nvlinks(gpu which) const {
    constexpr unsigned max_links = 36;
    std::vector<nvlink> found;
    for (unsigned link = 0; link < max_links; ++link) {
      int active = 0;
      if (!call("nvmlDeviceGetNvLinkState", which, link, &active) || active == 0) {
        continue;
      }
      int far_type = 0;
      pci_address far_end{};
      static_cast<void>(call("nvmlDeviceGetNvLinkRemoteDeviceType", which, link, &far_type));
      static_cast<void>(call("nvmlDeviceGetNvLinkRemotePciInfo_v2", which, link, &far_end));
      found.push_back({nvlink_rate(which, link), far_type == switch_type, far_end});
    }
    return found;
  }

  /// Of the NVLink-C2C links to the host together, in bytes a second; 0 if there are none.
  [[nodiscard]] double c2c_rate(gpu which) const noexcept {
    return 1e6 * field(which, c2c_speed, 0) * field(which, c2c_links, 0);
  }

  /// In gigatransfers a second and lanes; either is 0 if unknown. Both are the most that the GPU
  /// and its slot allow, since an idle GPU lowers them.
  [[nodiscard]] std::array<double, 2> pcie_port(gpu which) const noexcept {
    constexpr std::array gigatransfers{0.0, 2.5, 5.0, 8.0, 16.0, 32.0, 64.0};
    unsigned generation = 0;
    unsigned lanes = 0;
    const bool known = call("nvmlDeviceGetMaxPcieLinkGeneration", which, &generation) &&
                       call("nvmlDeviceGetMaxPcieLinkWidth", which, &lanes) &&
                       generation < gigatransfers.size();
    return {known ? gigatransfers[generation] : 0, static_cast<double>(lanes)};
  }

  /// Whether the two are behind one PCIe switch, and so share its link to the host.
  [[nodiscard]] bool share_host_link(gpu a, gpu b) const noexcept {
    int level = 0;
    return call("nvmlDeviceGetTopologyCommonAncestor", a, b, &level) && level <= several_switches;
  }

 private:
  /// 0 if the GPU or the driver lacks it.
  [[nodiscard, gnu::cold, gnu::noinline]] double field(gpu which, unsigned id,
                                                       unsigned scope) const noexcept {
    field_value asked{id, scope, 0, 0, 0, 0, 0};
    if (!call("nvmlDeviceGetFieldValues", which, 1, &asked) || asked.result != 0 ||
        asked.type < unsigned_int_type || asked.type > unsigned_long_long_type) {
      return 0;
    }
    return static_cast<double>(asked.type == unsigned_int_type ? asked.bits & 0xFFFF'FFFFU
                                                               : asked.bits);
  }

  /// A link's version does not tell its rate: cards of one generation differ, as do drivers'
  /// numbers.
  [[nodiscard]] double nvlink_rate(gpu which, unsigned link) const noexcept {
    const double own = field(which, nvlink_speed, link);
    return 1e6 * (own > 0 ? own : field(which, common_nvlink_speed, 0));
  }

  template <class... Arguments>
  [[nodiscard]] bool call(const char* name, Arguments... arguments) const noexcept {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    return function != nullptr && function(arguments...) == 0;
  }

  void* library_;
  bool ready_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
