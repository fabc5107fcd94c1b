#include "core/machine.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>

#include "core/identity.hpp"

#include "core/status.hpp"

namespace gpuferry_sim {
namespace {

// What a copy engine gets from one link.
constexpr double nvlink_3 = from_gb(22.8), nvlink_4 = from_gb(20.8);

constexpr auto machines = std::to_array<machine>({
    {.name = "nvlink2", .devices = 2, .between = fabric::nvlink_pair, .link_rate = 243},
    {.name = "no_p2p", .devices = 2},
    {.name = "cube8",
     .devices = 8,
     .between = fabric::nvlink_cube,
     .link_rate = 22.5,
     .host_rate = 12,
     .copy_engines = 6,
     .shares_host_links = true,
     .memory = 16 * gibibyte},
    {.name = "broken_p2p",
     .devices = 2,
     .between = fabric::pcie,
     .link_rate = 24,
     .loses_writes_from_0_to_1 = true},
    {.name = "nvswitch8",
     .devices = 8,
     .between = fabric::nvswitch,
     .link_rate = 243,
     .shares_host_links = true},
    {.name = "pcie10",
     .devices = 10,
     .between = fabric::pcie,
     .link_rate = 24,
     .copy_engines = 2,
     .shares_host_links = true},
    {.name = "single", .devices = 1, .host_rate = 50},
    {.name = "a100_switch8",
     .devices = 8,
     .between = fabric::nvswitch,
     .link_rate = 12 * nvlink_3,
     .staging_latency = 24e-6,
     .shares_host_links = true,
     .socket_rate = from_gb(22)},
    {.name = "a100_bridged4",
     .devices = 4,
     .between = fabric::nvlink_pair,
     .link_rate = 12 * nvlink_3},
    {.name = "slow_peer6",
     .devices = 6,
     .between = fabric::pcie,
     .link_rate = from_gb(10),
     .staging_latency = 16e-6,
     .copy_engines = 2,
     .memory = 24 * gibibyte},
    {.name = "h100_switch8",
     .devices = 8,
     .between = fabric::nvswitch,
     .link_rate = 18 * nvlink_4,
     .nvlinks = 18,
     .host_rate = 50},
    {.name = "gh200",
     .devices = 2,
     .host_rate = from_gb(378),
     .download_share = 0.79,
     .socket_rate = from_gb(133),
     .coherent = true,
     .memory = 96 * gibibyte},
    {.name = "no_driver", .startup_error = 35},
    {.name = "no_gpu", .startup_error = 100},
});

constexpr auto cube_links = std::to_array<std::array<int, 8>>({
    {0, 1, 0, 0, 1, 2, 2, 0},  //
    {1, 0, 2, 1, 0, 0, 0, 2},  //
    {0, 2, 0, 1, 0, 2, 0, 1},  //
    {0, 1, 1, 0, 2, 0, 0, 2},  //
    {1, 0, 0, 2, 0, 1, 2, 0},  //
    {2, 0, 2, 0, 1, 0, 1, 0},  //
    {2, 0, 0, 0, 2, 1, 0, 1},  //
    {0, 2, 1, 2, 0, 0, 1, 0},
});

}  // namespace

const machine& machine::named(std::string_view name) {
  std::string message{'"'};
  message.append(name).append("\" is not one of");
  for (const machine& candidate : machines) {
    if (candidate.name == name) return candidate;
    message.append(" ").append(candidate.name);
  }
  abort_with("GPUFERRY_SIM", message);
}

const machine& machine::from_environment() {
  static const machine* const chosen = [] {
    const char* const set = std::getenv("GPUFERRY_SIM");
    return &named(set != nullptr && *set != '\0' ? set : "nvlink2");
  }();
  return *chosen;
}

// As in CUDA, the list ends at its first entry that names no further GPU.
machine machine::seen_through(std::string_view visible) const {
  machine seen = *this;
  seen.devices = 0;
  for (const char *next = visible.data(), *end = next + visible.size(); next < end; ++next) {
    int slot = -1;
    const std::string_view entry{next, std::find(next, end, ',')};
    if (entry.starts_with("GPU-")) {  // A UUID, or the start of one.
      for (int each = 0; each < devices; ++each) {
        if (uuid_text(each).starts_with(entry)) slot = each;
      }
      next += entry.size();
    } else {
      next = std::from_chars(next, end, slot).ptr;
    }
    if (slot < 0 || slot >= devices || seen.ordinal_in(slot) < seen.devices) break;
    const auto first = seen.slots.values.begin(), found = first + seen.ordinal_in(slot);
    std::rotate(first + seen.devices++, found, found + 1);
    if (next == end || *next != ',') break;
  }
  seen.hidden = devices - seen.devices;
  if (seen.devices == 0 && startup_error == 0) seen.startup_error = CUDA_ERROR_NO_DEVICE;
  return seen;
}

int machine::ordinal_in(int slot) const {
  return static_cast<int>(std::find(slots.values.begin(), slots.values.end(), slot) -
                          slots.values.begin());
}

int machine::links(int from, int to) const {
  if (from == to || between == fabric::none) return 0;
  if (between == fabric::nvlink_pair) return slots[from] / 2 == slots[to] / 2 ? 1 : 0;
  if (between != fabric::nvlink_cube) return 1;
  return cube_links[static_cast<std::size_t>(slots[from])][static_cast<std::size_t>(slots[to])];
}

}  // namespace gpuferry_sim
