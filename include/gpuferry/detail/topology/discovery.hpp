#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/context.hpp>
#include <gpuferry/detail/host/cpus.hpp>
#include <gpuferry/detail/topology/links.hpp>
#include <gpuferry/detail/topology/nvml.hpp>
#include <gpuferry/link_kind.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// What CUDA says of a pair of GPUs.
struct peer_capability {
  bool capable = false;
  bool native_atomics = false;  ///< Without NVML, the one sign that a link is NVLink.
};

[[nodiscard, gnu::cold, gnu::noinline]] inline pair_matrix<peer_capability> find_capabilities() {
  pair_matrix<peer_capability> found{driver().device_count};
  for (int from = 0; from < found.gpus(); ++from) {
    for (int to = 0; to < found.gpus(); ++to) {
      int capable = 0;
      int atomics = 0;
      if (from != to) {
        driver().can_access_peer(&capable, from, to);
      }
      if (capable != 0) {
        driver().peer_attribute(&atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, from,
                                to);
      }
      found(from, to) = {capable != 0, atomics != 0};
    }
  }
  return found;
}

/// The UUID as NVML spells it. It names a GPU whatever CUDA_VISIBLE_DEVICES says; for a MIG
/// instance it is the parent's.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::string uuid_of(int device) {
  CUuuid uuid{};
  driver().device_uuid(&uuid, device);
  std::string text = "GPU";
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) {
    const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    text += format(starts_group ? "-%02x" : "%02x", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

[[nodiscard]] inline int attribute_of(int device, CUdevice_attribute which) {
  int value = 0;
  driver().device_attribute(&value, which, device);
  return value;
}

[[nodiscard]] inline bool uses_host_page_tables(int device) {
  return attribute_of(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES) !=
         0;
}

[[nodiscard]] inline double pcie_rate(const std::array<double, 2>& port) noexcept {
  const auto [gigatransfers, lanes] = port;
  return gigatransfers * 1e9 * lanes * (gigatransfers < 8 ? 8.0 / 10 : 128.0 / 130) / 8;
}

[[gnu::cold, gnu::noinline]] inline std::array<double, 2> pcie_port_in_sysfs(int device) {
  std::array<char, 32> bus_id{};
  driver().device_bus_id(bus_id.data(), static_cast<int>(bus_id.size()), device);
  const auto read = [port = normalised(bus_id.data())](const char* name) {
    return std::strtod(
        read_system_file(format("/sys/bus/pci/devices/%s/%s", port.c_str(), name)).c_str(),
        nullptr);
  };
  // The port that the card is plugged into may allow less. A virtual machine may not show it.
  const auto within = [](double card, double slot) {
    return slot > 0 ? std::min(card, slot) : card;
  };
  return {within(read("max_link_speed"), read("../max_link_speed")),
          within(read("max_link_width"), read("../max_link_width"))};
}

/// The nominal rate of a GPU's link to the host, in bytes a second, or 0. `own` may be null. Beside
/// NVLink-C2C a GPU has a PCIe port too, which carries no data.
[[nodiscard, gnu::cold, gnu::noinline]] inline double find_host_link_rate(const nvml& library,
                                                                          nvml::gpu own,
                                                                          int device) {
  if (const double c2c = own != nullptr ? library.c2c_rate(own) : 0; c2c > 0) {
    return c2c;
  }
  if (uses_host_page_tables(device)) {
    return tuning::coherent_link_rate;
  }
  return pcie_rate(own != nullptr ? library.pcie_port(own) : pcie_port_in_sysfs(device));
}

/// The same, cached, and never 0. The first call loads NVML.
[[nodiscard, gnu::noinline]] inline double host_link_rate(const cuda_context& gpu) {
  if (gpu.host_link_rate == 0) [[unlikely]] {
    const nvml library;
    const double rate =
        find_host_link_rate(library, library.find(uuid_of(gpu.device).c_str()), gpu.device);
    gpu.host_link_rate = rate > 0 ? rate : tuning::pcie_5_rate;
  }
  return gpu.host_link_rate;
}

/// The machine's wiring, with nominal rates in bytes a second one way, 0 where unknown. Finding
/// it creates no context.
struct machine_topology {
  struct host_port {
    double rate = 0;
    int host_link = 0;  ///< The lowest ordinal among the GPUs that share its link to the host.
    int copy_engines = 0;
  };
  struct link_properties {
    link_kind kind = link_kind::none;
    int links = 0;
    double rate = 0;
  };

  std::vector<host_port> host_ports;
  pair_matrix<link_properties> links;
  bool from_nvml = true;

  [[gnu::cold, gnu::noinline]] explicit machine_topology(const pair_matrix<peer_capability>& peers)
      : host_ports(index_of(peers.gpus())), links{peers.gpus()} {
    const nvml library;
    std::vector<nvml::gpu> handles(host_ports.size());
    for (int gpu = 0; gpu < peers.gpus(); ++gpu) {
      handles[index_of(gpu)] = library.find(uuid_of(gpu).c_str());
      from_nvml = from_nvml && handles[index_of(gpu)] != nullptr;
    }
    for (int gpu = 0; gpu < peers.gpus(); ++gpu) {
      const nvml::gpu own = handles[index_of(gpu)];
      host_port& mine = host_ports[index_of(gpu)];
      mine.rate = find_host_link_rate(library, from_nvml ? own : nullptr, gpu);
      mine.copy_engines = attribute_of(gpu, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT);
      while (mine.host_link < gpu &&
             !(from_nvml && library.share_host_link(own, handles[index_of(mine.host_link)]))) {
        ++mine.host_link;
      }
    }
    for (int from = 0; from < peers.gpus(); ++from) {
      const auto nvlinks =
          from_nvml ? library.nvlinks(handles[index_of(from)]) : std::vector<nvml::nvlink>{};
      for (int to = 0; to < peers.gpus(); ++to) {
        if (peers(from, to).capable) {
          links(from, to) = over_nvlink(library, nvlinks, handles[index_of(to)]);
          fall_back(from, to, peers(from, to));
        }
      }
    }
  }

  /// How many GPUs use the more crowded of these two GPUs' links to the host. Without NVML it takes
  /// two, as in most servers.
  [[nodiscard, gnu::cold, gnu::noinline]] int host_sharers(int a, int b) const noexcept {
    int with_a = 0;
    int with_b = 0;
    for (const host_port& each : host_ports) {
      with_a += each.host_link == host_ports[index_of(a)].host_link ? 1 : 0;
      with_b += each.host_link == host_ports[index_of(b)].host_link ? 1 : 0;
    }
    return from_nvml ? std::max(with_a, with_b) : 2;
  }

 private:
  /// Behind NVSwitch no link ends at a GPU, and all of them serve any peer.
  [[gnu::cold, gnu::noinline]] static link_properties over_nvlink(
      const nvml& library, const std::vector<nvml::nvlink>& nvlinks, nvml::gpu peer) noexcept {
    link_properties found;
    for (const nvml::nvlink& link : nvlinks) {
      if (link.to_switch || library.is_at(peer, link.far_end)) {
        found = {link.to_switch ? link_kind::nvswitch : link_kind::nvlink, found.links + 1,
                 found.rate + link.rate};
      }
    }
    return found;
  }

  /// For a capable pair in which NVML saw no NVLink, as it may not in a virtual machine.
  void fall_back(int from, int to, const peer_capability& peer) noexcept {
    if (link_properties& found = links(from, to); found.links == 0) {
      found = peer.native_atomics ? link_properties{link_kind::nvlink}
                                  : link_properties{link_kind::pcie, 0,
                                                    std::min(host_ports[index_of(from)].rate,
                                                             host_ports[index_of(to)].rate)};
    }
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
